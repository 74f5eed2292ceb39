// Shows frames: their pictures, times and checksums, and how the engines differ.

import { find, setText } from "./dom.js";
import { paintDifference } from "./paint.js";

/** @import { Kind } from "./engine.js" */
/** @import { Pixels, Show } from "./paint.js" */
/** @import { Frame } from "./playback.js" */
/** @import { Exhibit, Shot } from "./worker.js" */

/** @type {Kind[]} */
const allKinds = ["webgpu", "wasm"];

/** A picture no larger than this is enlarged without smoothing. */
const coarseSide = 256;

/** @type {Pixels} */
let difference = new Uint8ClampedArray();

/**
 * Makes room for the engines that are wanted. What is out of date is dimmed until its next frame.
 * @param {Exhibit} demo
 * @param {Kind[]} kinds
 */
export function arrange({ show }, kinds) {
  const comparing = kinds.length > 1;
  const stage = find("#stage", HTMLElement);
  stage.classList.toggle("comparing", comparing);
  stage.classList.toggle("blank", !show);
  stage.style.setProperty("--aspect", String(show ? show.width / show.height : 4 / 3));
  for (const kind of allKinds) {
    reveal(`#${kind}`, kinds.includes(kind) && show !== null);
    reveal(`#${kind}-reading`, kinds.includes(kind));
  }
  reveal("#difference", comparing && show !== null);
  reveal("#verdict", comparing);
}

/**
 * @param {string} selector
 * @param {boolean} shown
 */
function reveal(selector, shown) {
  Object.assign(find(selector, HTMLElement), { hidden: !shown, ariaBusy: "true" });
}

/** @param {Frame} frame */
export function present({ demo, first, number, shots }) {
  for (const kind of allKinds) {
    const shot = shots[kind];
    if (!shot) continue;
    if (demo.show && shot.pixels) draw(kind, demo.show, shot.pixels);
    const row = find(`#${kind}-reading`, HTMLTableRowElement);
    row.ariaBusy = null;
    setText(row.cells[1], `${shot.ms.toFixed(1)} ms`);
    setText(row.cells[2], shot.checksum);
  }
  if (shots.webgpu && shots.wasm) compare(demo.show, shots.webgpu, shots.wasm);
  const frames = first === number ? `Frame ${number}` : `Frames ${first} to ${number}`;
  setText(find("#range", HTMLElement), `${frames}, from fresh buffers.`);
}

/**
 * @param {string} figure
 * @param {Show} show
 * @param {Pixels} pixels
 */
function draw(figure, { width, height }, pixels) {
  const canvas = find(`#${figure} canvas`, HTMLCanvasElement);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.classList.toggle("coarse", Math.max(width, height) <= coarseSide);
  canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(pixels, width, height), 0, 0);
  find(`#${figure}`, HTMLElement).ariaBusy = null;
}

/**
 * @param {Show | null} show
 * @param {Shot} a
 * @param {Shot} b
 */
function compare(show, a, b) {
  const same = a.checksum === b.checksum;
  let [verdict, detail] = [same ? "Same checksums" : "Different checksums", ""];
  if (show && a.pixels && b.pixels) {
    if (difference.length !== a.pixels.length) difference = new Uint8ClampedArray(a.pixels.length);
    const { count, most } = paintDifference(difference, a.pixels, b.pixels);
    draw("difference", show, difference);
    verdict = count === 0 ? "Identical" : `${count.toLocaleString("en")} ${count === 1 ? "pixel differs" : "pixels differ"}`;
    detail = count === 0
      ? `Every pixel agrees${same ? ", and so do the checksums" : ", though the checksums do not"}.`
      : `By at most ${most} of 255 levels. With Reals, a GPU is close but not exact.`;
  }
  find("#verdict", HTMLElement).ariaBusy = null;
  setText(find("#verdict strong", HTMLElement), verdict);
  setText(find("#verdict span", HTMLElement), detail);
}
