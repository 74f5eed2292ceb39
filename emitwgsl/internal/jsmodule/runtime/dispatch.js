// Dispatches: the workgroups and overrides that run exactly the threads of a call.

import { checkKeys, extent, wholeNumber, wordBytes } from "./arguments.js";
import { requireLimit } from "./device.js";

/**
 * @typedef {object} Entry
 * @property {string} point its name in the shader
 * @property {string[]} buffers by binding number
 * @property {Record<string, string>} uniforms the type of each, in the order of their struct, which has the next binding
 * @property {number} workgroup threads in a workgroup, unless a call chooses
 * @property {number} [sharedWords] its shared memory, unless a call states another size
 * @property {Overrides} overrides
 */

/**
 * @typedef {object} Overrides the shader's names; a list has one for x, or one for each axis
 * @property {string[]} workgroup
 * @property {string[]} [threads] an entry with a barrier has none, and runs whole workgroups
 * @property {string} [groups] it stops the workgroups that folding adds to such an entry
 * @property {string} [shared] an entry that provably needs no more than its own size has none
 */

const mostSharedWords = 65536;

const workgroupLimits = /** @type {const} */ (["maxComputeWorkgroupSizeX", "maxComputeWorkgroupSizeY", "maxComputeWorkgroupSizeZ"]);

/**
 * @param {GPUDevice} device
 * @param {string} call
 * @param {Entry} entry
 * @param {unknown} givenThreads
 * @param {unknown} options
 */
export function shapeDispatch(device, call, entry, givenThreads, options) {
  const { overrides } = entry, axes = overrides.workgroup.length > 1;
  checkKeys(`${call}: options`, options, entry.sharedWords ? ["workgroup", "sharedWords"] : ["workgroup"]);
  const threads = extent(`${call}: threads`, givenThreads, 0, axes);
  const workgroup = extent(`${call}: workgroup`, options.workgroup ?? entry.workgroup, 1, axes);
  workgroupLimits.forEach((limit, axis) => requireLimit(device, limit, workgroup[axis], `${call}: workgroup`));
  requireLimit(device, "maxComputeInvocationsPerWorkgroup", workgroup[0] * workgroup[1] * workgroup[2], `${call}: workgroup`);

  const groups = threads.map((count, axis) => Math.ceil(count / workgroup[axis]));
  const [wanted] = groups, most = device.limits.maxComputeWorkgroupsPerDimension, folded = !axes && wanted > most;
  if (folded) {
    groups[1] = Math.ceil(wanted / most);
    groups[0] = Math.ceil(wanted / groups[1]);
  }
  requireLimit(device, "maxComputeWorkgroupsPerDimension", Math.max(...groups), `${call}: threads`);

  /** @type {Record<string, number>} */
  const constants = {};
  overrides.workgroup.forEach((name, axis) => (constants[name] = workgroup[axis]));
  overrides.threads?.forEach((name, axis) => {
    // A limit that stops no thread would still cost a branch, and a pipeline of its own.
    if (folded || threads[axis] % workgroup[axis] !== 0) constants[name] = threads[axis];
  });
  if (folded && overrides.groups) constants[overrides.groups] = wanted;

  if (entry.sharedWords) {
    const stated = wholeNumber(`${call}: sharedWords`, options.sharedWords ?? entry.sharedWords, 1, mostSharedWords);
    const words = overrides.shared ? stated : entry.sharedWords;
    if (overrides.shared) constants[overrides.shared] = words;
    const bytes = Math.ceil((words * wordBytes) / 16) * 16; // as WebGPU counts them
    requireLimit(device, "maxComputeWorkgroupStorageSize", bytes, `${call}: shared memory of ${words} words`);
  }
  return { groups, constants };
}
