// Runs one engine off the page's thread. A message calls a method, and each is answered in turn.

import { openWebGPU } from "./gpu.js";
import { checksum, paint } from "./paint.js";
import { openWasm } from "./wasm.js";

/** @import { Exhibit } from "./exhibit.js" */
/** @import { Pixels } from "./paint.js" */

/**
 * @typedef {object} Driver
 * @property {string} name what it runs on
 * @property {(exhibit: Exhibit) => Promise<Player>} load
 */

/**
 * @typedef {object} Player one demo on a driver
 * @property {() => void} reset gives it freshly seeded buffers
 * @property {(setting: number, value: number) => void} set
 * @property {(frame: number) => unknown} step may return a promise of the frame's end
 * @property {(buffer: number) => Int32Array | Promise<Int32Array>} read the words last until the next read
 * @property {() => void} [destroy]
 */

/**
 * @typedef {object} Shot a frame that is to be seen
 * @property {number} ms how long its passes took
 * @property {bigint[]} checksums of the shown buffer, or else of each
 * @property {Pixels} [pixels]
 */

/** @type {Driver} */
let driver;
/** @type {Player} */
let player;
/** @type {Exhibit} */
let demo;

const methods = {
  /**
   * Returns what the engine runs on.
   * @param {string} [program] the wasm to run, in place of WebGPU
   */
  async open(program) {
    driver = await (program ? openWasm(program) : openWebGPU());
    return driver.name;
  },

  /**
   * Starts a demo from freshly seeded buffers.
   * @param {Exhibit} exhibit
   * @param {number[]} values one for each setting
   */
  async start(exhibit, values) {
    if (exhibit.version !== demo?.version) {
      player?.destroy?.();
      [demo, player] = [exhibit, await driver.load(exhibit)];
    }
    player.reset();
    methods.set(values);
  },

  /** @param {number[]} values */
  set(values) {
    values.forEach((value, setting) => player.set(setting, value));
  },

  /**
   * Computes a frame, and returns how many milliseconds that took.
   * @param {number} frame
   */
  async step(frame) {
    const start = performance.now();
    await player.step(frame);
    return performance.now() - start;
  },

  /**
   * Computes a frame and paints it.
   * @param {number} frame
   * @param {Pixels} [spare] the pixels of an earlier shot, to be used again
   * @returns {Promise<Shot>}
   */
  async shoot(frame, spare) {
    const ms = await methods.step(frame);
    const { show, buffers } = demo;
    if (!show) return { ms, checksums: await Promise.all(buffers.map(async (_, i) => checksum(await player.read(i)))) };
    const words = await player.read(show.buffer);
    const bytes = 4 * show.width * show.height;
    const pixels = spare?.length === bytes ? spare : new Uint8ClampedArray(bytes);
    paint(pixels, show, words);
    return { ms, checksums: [checksum(words)], pixels };
  },
};

/** @typedef {typeof methods} Methods */

/** @param {{method: keyof Methods, args: unknown[]}} call */
async function answer({ method, args }) {
  try {
    const value = await Reflect.apply(methods[method], methods, args);
    postMessage({ value }, { transfer: value?.pixels ? [value.pixels.buffer] : [] });
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    postMessage({ failure: { name, message } });
  }
}

let queue = Promise.resolve();
onmessage = ({ data }) => {
  queue = queue.then(() => answer(data));
};
