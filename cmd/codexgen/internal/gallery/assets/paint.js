// Turns words into pictures and checksums, by the rules of internal/raster and cmd/codexgen/internal/runner.

/**
 * @typedef {object} Show
 * @property {number} buffer
 * @property {boolean} sprites it holds sprites, not a word for each pixel
 * @property {number} width
 * @property {number} height
 * @property {number} background 0xRRGGBB, to which sprites add
 */

/** @typedef {Uint8ClampedArray<ArrayBuffer>} Pixels red, green, blue and alpha */

const spriteWords = 4;

/**
 * Returns the sum of the words, each read as unsigned.
 * @param {Int32Array} words
 */
export function checksum(words) {
  let [high, low] = [0, 0]; // apart, since the whole may pass 2^53
  for (let i = 0; i < words.length; i++) {
    high += words[i] >>> 16;
    low += words[i] & 0xffff;
  }
  return (BigInt(high) << 16n) + BigInt(low);
}

/**
 * @param {Pixels} pixels
 * @param {Show} show
 * @param {Int32Array} words
 */
export function paint(pixels, show, words) {
  const whole = new Int32Array(pixels.buffer);
  if (!show.sprites) {
    for (let i = 0; i < whole.length; i++) whole[i] = opaque(words[i]);
    return;
  }
  whole.fill(opaque(show.background));
  for (let i = 0; i + spriteWords <= words.length; i += spriteWords) {
    addSprite(pixels, show, words[i], words[i + 1], words[i + 2], words[i + 3]);
  }
}

/**
 * Returns the four bytes of a pixel as a little-endian word.
 * @param {number} colour 0xRRGGBB
 */
function opaque(colour) {
  return 0xff000000 | ((colour & 0xff) << 16) | (colour & 0xff00) | ((colour >> 16) & 0xff);
}

/**
 * Lengths are in sixteenths of a pixel, and weights are out of 2^24.
 * @param {Pixels} pixels
 * @param {Show} show
 * @param {number} centreX
 * @param {number} centreY
 * @param {number} shape
 * @param {number} colour
 */
function addSprite(pixels, { width, height }, centreX, centreY, shape, colour) {
  const radius = shape & 0xffff, glow = (shape & 0x10000) !== 0, reach = radius * radius;
  const left = firstPixel(centreX - radius, width), right = firstPixel(centreX + radius, width);
  const top = firstPixel(centreY - radius, height), bottom = firstPixel(centreY + radius, height);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const dx = x * 16 + 8 - centreX, dy = y * 16 + 8 - centreY;
      const inside = glow ? Math.floor((Math.max(reach - dx * dx - dy * dy, 0) * 4096) / reach) : 4096;
      for (let channel = 0; channel < 3; channel++) {
        const level = (colour >> (16 - 8 * channel)) & 0xff;
        pixels[4 * (y * width + x) + channel] += (level * inside * inside + 2 ** 23) >>> 24;
      }
    }
  }
}

/**
 * Returns the first pixel, from 0 to limit, whose centre is at or after an edge.
 * @param {number} edge
 * @param {number} limit
 */
function firstPixel(edge, limit) {
  return Math.min(Math.max(Math.floor((edge + 7) / 16), 0), limit);
}

/** The colours of a difference, each for so many levels or more. */
export const bands = [
  { least: 1, label: "1 or 2 levels", colour: [86, 156, 240] },
  { least: 3, label: "3 to 15", colour: [240, 190, 70] },
  { least: 16, label: "more", colour: [255, 80, 70] },
];

/**
 * Marks where two pictures differ, over a grey ghost of the first.
 * @param {Pixels} pixels
 * @param {Pixels} a
 * @param {Pixels} b
 * @returns {{count: number, most: number}} how many pixels differ, and by how many levels at most
 */
export function paintDifference(pixels, a, b) {
  let [count, most] = [0, 0];
  for (let i = 0; i < pixels.length; i += 4) {
    const levels = Math.max(Math.abs(a[i] - b[i]), Math.abs(a[i + 1] - b[i + 1]), Math.abs(a[i + 2] - b[i + 2]));
    pixels[i] = pixels[i + 1] = pixels[i + 2] = (a[i] + a[i + 1] + a[i + 2]) >> 4;
    pixels[i + 3] = 255;
    if (levels === 0) continue;
    for (const { least, colour } of bands) if (levels >= least) pixels.set(colour, i);
    count++;
    most = Math.max(most, levels);
  }
  return { count, most };
}
