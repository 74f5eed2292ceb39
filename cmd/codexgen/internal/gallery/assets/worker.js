// Runs one engine off the page's thread. A message calls a method, and each is answered in turn.

import { download } from "./download.js";
import { Host } from "./host.js";
import { checksum, paint } from "./paint.js";
import { WasmHost } from "./wasm.js";

/** @import { Demo, Player } from "./host.js" */
/** @import { Pixels, Show } from "./paint.js" */
/** @import { WasmPlayer } from "./wasm.js" */

/**
 * @typedef {object} Extras what exhibit.go adds to the host's description
 * @property {string} about
 * @property {string} version it changes with anything that the demo is made from
 * @property {Show | null} show
 * @property {boolean} simulation a frame depends on those before it
 * @property {Record<number, string>} seeds the file of each buffer that has a seed
 * @property {string} program the file of its wasm
 */

/** @typedef {Demo & Extras} Exhibit */

/**
 * @typedef {object} Shot a frame that is to be seen
 * @property {number} ms how long its passes took
 * @property {string} checksum as the run command prints it
 * @property {Pixels} [pixels]
 */

/** @type {Host | WasmHost} */
let host;
/** @type {Player | WasmPlayer | undefined} */
let player;
/** @type {Exhibit} */
let demo;

const methods = {
  /** Returns the adapter in words, or null if there is none. */
  async openWebGPU() {
    const opened = await Host.open();
    if (opened) host = opened;
    return opened?.adapter ?? null;
  },

  /** @param {string} program */
  async openWasm(program) {
    host = await WasmHost.open(program);
  },

  /**
   * Starts a demo from freshly seeded buffers.
   * @param {Exhibit} exhibit
   */
  async start(exhibit) {
    player?.destroy();
    demo = exhibit;
    player = await host.load(demo);
    for (const [buffer, seed] of Object.entries(demo.seeds)) {
      player.write(Number(buffer), new Int32Array(await (await download(seed)).arrayBuffer()));
    }
  },

  /** @param {Parameters<Player["setUniform"]>} args */
  setUniform(...args) {
    player?.setUniform(...args);
  },

  /**
   * Computes a frame, and returns how many milliseconds that took.
   * @param {number} frame
   */
  async step(frame) {
    const start = performance.now();
    await Promise.all([player?.step(frame), player?.finished()]);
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
    if (!show) {
      const sums = await Promise.all(buffers.map(async ({ name }, i) => `${name}=${checksum(await read(i))}`));
      return { ms, checksum: sums.join(" ") };
    }
    const words = await read(show.buffer);
    const bytes = 4 * show.width * show.height;
    const pixels = spare?.length === bytes ? spare : new Uint8ClampedArray(bytes);
    paint(pixels, show, words);
    return { ms, checksum: String(checksum(words)), pixels };
  },
};

/** @typedef {typeof methods} Methods */

/** @param {number} buffer */
function read(buffer) {
  if (!player) throw new Error("no demo has been started");
  return player.read(buffer);
}

/** @param {{method: keyof Methods, args: unknown[]}} call */
async function answer({ method, args }) {
  try {
    const value = await Reflect.apply(methods[method], methods, args);
    postMessage({ value }, { transfer: value?.pixels ? [value.pixels.buffer] : [] });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
}

let queue = Promise.resolve();
onmessage = ({ data }) => {
  queue = queue.then(() => answer(data));
};
