// What a page is told of its demo. exhibit.go writes it, and names files from the data folder.

import { download } from "./download.js";

/** @import { Show } from "./paint.js" */

/**
 * @typedef {object} Exhibit
 * @property {string} name
 * @property {string} about
 * @property {string} version it changes with anything that the demo is made from
 * @property {Show | null} show
 * @property {boolean} simulation a frame depends on those before it
 * @property {Buffer[]} buffers in the plan's order, by which they are known
 * @property {Setting[]} settings likewise, counting through all passes
 * @property {string} module the file of its JavaScript
 * @property {string} program the file of its wasm
 * @property {string} listings the file of its sources
 */

/**
 * @typedef {object} Buffer
 * @property {string} name
 * @property {number} words
 * @property {boolean} reals its words can depend on a Real, or on the order of atomics
 * @property {string} [seed] the file of those that it starts with
 */

/**
 * @typedef {object} Setting a uniform to which the plan gives a value
 * @property {number} pass
 * @property {string} entry as the plan names it
 * @property {boolean} once its pass runs before the first frame only
 * @property {string} name as in the chapter
 * @property {"i32" | "f32" | "bool"} type
 * @property {number} value a Boolean is 0 or 1
 */

/**
 * @param {string} stem
 * @returns {Promise<Exhibit>}
 */
export async function fetchExhibit(stem) {
  return (await download(`${stem}.json`)).json();
}
