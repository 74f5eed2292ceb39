// Reads what is typed as a plan would read it. Each reader gives the number, or else the reason why not.

/** @typedef {(text: string) => number | string} Reader */

const digits = String.raw`\d(?:_?\d)*`;
const whole = new RegExp(`^(?:[+-]?${digits}|0x[\\da-f](?:_?[\\da-f])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*)$`, "i");
const decimal = new RegExp(`^[+-]?(?:${digits}(?:\\.(?:${digits})?)?|\\.${digits})(?:e[+-]?${digits})?$`, "i");

/** @param {string} text */
const valueOf = (text) => Number(text.replaceAll("_", ""));

/**
 * @param {string} what
 * @param {string} examples
 * @param {number} least
 * @param {number} most
 * @returns {Reader}
 */
function wholeReader(what, examples, least, most) {
  return (text) => {
    if (!whole.test(text)) return `${what} is a whole number, such as ${examples}.`;
    const value = valueOf(text);
    // From 2^31 up, a number is a bit pattern.
    return value < least || value > most ? `${what} is from ${least} to ${most}.` : value | 0;
  };
}

export const readInteger = wholeReader("An Integer", "12 or 0xFF00FF", -(2 ** 31), 2 ** 32 - 1);
export const readFrame = wholeReader("A frame", "60", 0, 2 ** 31 - 1);

/** @type {Reader} */
export function readReal(text) {
  if (!whole.test(text) && !decimal.test(text)) return "A Real is a number, such as 2.5 or 1e-3.";
  const value = Math.fround(valueOf(text));
  return Number.isFinite(value) ? value : "A Real has 32 bits: keep within ±3.4e38.";
}

/**
 * Spells a binary32 in the fewest digits that give it back.
 * @param {number} real
 */
export function spellReal(real) {
  let count = 1;
  while (Math.fround(Number(real.toPrecision(count))) !== Math.fround(real)) count++;
  return String(Number(real.toPrecision(count)));
}
