// Arguments: checking what a caller gives. Each `what` names a value in the caller's own terms.

import { requireLimit } from "./device.js";

export const wordBytes = 4;

/**
 * Returns the error for a value that is not what was wanted.
 * @param {string} what
 * @param {string} wanted
 * @param {unknown} value
 */
export function mistyped(what, wanted, value) {
  if (value === undefined) return new TypeError(`${what} is missing; it must be ${wanted}`);
  let given = Object.prototype.toString.call(value);
  if (typeof value === "string") given = JSON.stringify(value);
  else if (typeof value === "bigint") given = `${value}n`;
  else if (Array.isArray(value)) given = `[${value.join(", ")}]`;
  else if (Object(value) !== value) given = String(value);
  return new TypeError(`${what} must be ${wanted}, not ${given}`);
}

/**
 * Throws unless value is an object with no keys but those named.
 * @param {string} what
 * @param {unknown} value
 * @param {string[]} names
 * @returns {asserts value is Record<string, unknown>}
 */
export function checkKeys(what, value, names) {
  if (typeof value !== "object" || value === null) throw mistyped(what, `an object, { ${names.join(", ")} }`, value);
  const surplus = Object.keys(value).find((key) => !names.includes(key));
  if (surplus !== undefined) throw new TypeError(`${what} has no place for ${surplus}; it takes { ${names.join(", ")} }`);
}

/**
 * @param {string} what
 * @param {unknown} value
 * @param {number} least
 * @param {number} most
 */
export function wholeNumber(what, value, least, most) {
  if (typeof value === "number" && Number.isInteger(value) && least <= value && value <= most) return value;
  throw mistyped(what, `a whole number from ${least} to ${most}`, value);
}

/**
 * Returns a number of threads along x, y and z.
 * @param {string} what
 * @param {unknown} value
 * @param {number} least on each axis
 * @param {boolean} axes it may have more than x
 */
export function extent(what, value, least, axes) {
  const most = 2 ** 31 - 1; // since a thread's number is an Integer
  const given = axes && Array.isArray(value) ? value : [value];
  if (given.length < 1 || given.length > 3) throw mistyped(what, "a number, [x, y] or [x, y, z]", value);
  const [x, y = 1, z = 1] = Array.from(given, (size) => wholeNumber(what, size, least, most));
  if (x * y * z > most) throw mistyped(what, `at most ${most} in all`, value);
  return [x, y, z];
}

/**
 * Returns uniforms as the shader reads them.
 * @param {string} call
 * @param {Record<string, string>} types each "Integer", "Real" or "Boolean"
 * @param {Record<string, unknown>} args
 */
export function packUniforms(call, types, args) {
  const words = new Int32Array(Object.keys(types).length);
  const reals = new Float32Array(words.buffer);
  Object.entries(types).forEach(([name, type], i) => {
    const what = `${call}: ${name}`, value = args[name];
    if (type === "Integer") {
      words[i] = wholeNumber(what, value, -(2 ** 31), 2 ** 32 - 1); // from 2^31 it is a bit pattern
    } else if (type === "Real") {
      if (typeof value !== "number") throw mistyped(what, "a number", value);
      reals[i] = value;
      if (Number.isFinite(value) && !Number.isFinite(reals[i])) throw mistyped(what, "a number that fits 32 bits", value);
    } else {
      if (typeof value !== "boolean") throw mistyped(what, "true or false", value);
      words[i] = Number(value);
    }
  });
  return words;
}

/**
 * Returns the ranges that are given for the buffers of those names.
 * @param {GPUDevice} device
 * @param {string} call
 * @param {string[]} names
 * @param {Record<string, unknown>} args
 */
export function bufferRanges(device, call, names, args) {
  requireLimit(device, "maxStorageBuffersPerShaderStage", names.length, call);
  const ranges = names.map((name) => bufferRange(device, `${call}: ${name}`, args[name]));
  ranges.forEach((a, i) => {
    const first = ranges.findIndex((b) => a.buffer === b.buffer && a.offset < b.offset + b.size && b.offset < a.offset + a.size);
    if (first < i) throw new TypeError(`${call}: ${names[first]} and ${names[i]} overlap in one buffer`);
  });
  return ranges;
}

/**
 * @param {GPUDevice} device
 * @param {string} what
 * @param {any} value
 */
function bufferRange(device, what, value) {
  const range = value instanceof GPUBuffer ? { buffer: value } : value;
  const buffer = range?.buffer;
  if (!(buffer instanceof GPUBuffer)) throw mistyped(what, "a GPUBuffer or { buffer, offset, size }", value);
  checkKeys(what, range, ["buffer", "offset", "size"]);
  if (!(buffer.usage & GPUBufferUsage.STORAGE)) throw new TypeError(`${what} must be made with GPUBufferUsage.STORAGE`);

  const offset = wholeNumber(`${what}.offset`, range.offset ?? 0, 0, buffer.size);
  const alignment = device.limits.minStorageBufferOffsetAlignment;
  if (offset % alignment !== 0) {
    throw mistyped(`${what}.offset`, `a multiple of the device's minStorageBufferOffsetAlignment, ${alignment}`, offset);
  }
  const size = wholeNumber(`${what}.size`, range.size ?? buffer.size - offset, 0, buffer.size - offset);
  if (size === 0 || size % wordBytes !== 0) throw mistyped(`${what}.size`, `one or more words of ${wordBytes} bytes`, size);
  requireLimit(device, "maxStorageBufferBindingSize", size, what);
  return { buffer, offset, size };
}
