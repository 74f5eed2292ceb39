// Shows frames: their pictures, times and checksums, and how the engines differ.

import { find, make, setText } from "./dom.js";
import { titles } from "./engine.js";
import { bands, paintDifference } from "./paint.js";

/** @import { Kind } from "./engine.js" */
/** @import { Exhibit } from "./exhibit.js" */
/** @import { Pixels, Show } from "./paint.js" */
/** @import { Frame } from "./playback.js" */
/** @import { Shot } from "./worker.js" */

/** @type {Kind[]} */
const allKinds = ["webgpu", "wasm"];

/** A picture no larger than this is enlarged without smoothing. */
const coarseSide = 256;

/** @type {Pixels} */
let difference = new Uint8ClampedArray();

for (const { label, colour } of [{ label: "same", colour: [48, 48, 48] }, ...bands]) {
  const entry = make("span", {}, label);
  entry.style.setProperty("--colour", `rgb(${colour})`);
  find("#key", HTMLElement).append(entry);
}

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
  showWait("");
}

/** @param {string} text why no frame comes, or nothing */
export function showWait(text) {
  setText(find("#wait", HTMLElement), text);
}

/**
 * @param {number} number
 * @param {number} sought
 */
export function showReplay(number, sought) {
  showWait("");
  setText(find("#range", HTMLElement), `Replaying frame ${number} of ${sought}…`);
}

/**
 * @param {string} selector
 * @param {boolean} shown
 */
function reveal(selector, shown) {
  Object.assign(find(selector, HTMLElement), { hidden: !shown, ariaBusy: "true" });
}

/** @param {Frame} frame */
export function present(frame) {
  const { demo, shots } = frame;
  showWait("");
  for (const kind of allKinds) {
    const shot = shots[kind];
    if (!shot) continue;
    if (demo.show && shot.pixels) draw(kind, demo.show, shot.pixels);
    const row = find(`#${kind}-reading`, HTMLTableRowElement);
    row.ariaBusy = null;
    setText(row.cells[1], `${shot.ms.toFixed(1)} ms`);
    setText(row.cells[2], shot.checksums.map((sum, i) => (demo.show ? sum : `${demo.buffers[i].name}=${sum}`)).join(" "));
  }
  if (shots.webgpu && shots.wasm) compare(demo, shots.webgpu, shots.wasm);
  describe(frame);
}

const provenance = {
  planned: "from fresh buffers",
  edited: "from fresh buffers, with edited uniforms",
  changed: "with uniforms changed on the way",
};

/**
 * Says what the checksums are of, and which commands print them.
 * @param {Frame} frame
 */
function describe({ first, number, uniforms, shots }) {
  const frames = first === number ? `Frame ${number}` : `Frames ${first} to ${number}`;
  setText(find("#range", HTMLElement), `${frames}, ${provenance[uniforms]}.`);
  const run = `run -frames ${first}:${number}`;
  const lines = allKinds.filter((kind) => shots[kind]).map((kind) => `${titles[kind]}: ${kind === "webgpu" ? `${run} -on chrome` : run}`);
  setText(find("#commands", HTMLElement), uniforms === "planned" ? lines.join("\n") : "");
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
  // Such a canvas is not kept on the GPU, which a kernel may hold up.
  const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  // A reset of the GPU clears it all the same. By then the pixels may have gone back to the engine, for a frame that is coming.
  const put = () => pixels.length > 0 && context?.putImageData(new ImageData(pixels, width, height), 0, 0);
  canvas.oncontextrestored = put;
  put();
  find(`#${figure}`, HTMLElement).ariaBusy = null;
}

/**
 * @param {Exhibit} demo
 * @param {Shot} a
 * @param {Shot} b
 */
function compare({ show, buffers }, a, b) {
  const differing = (show ? [buffers[show.buffer]] : buffers).filter((_, i) => a.checksums[i] !== b.checksums[i]);
  let [verdict, detail] = [differing.length > 0 ? "Different checksums" : "Same checksums", explain(differing)];
  if (show && a.pixels && b.pixels) {
    if (difference.length !== a.pixels.length) difference = new Uint8ClampedArray(a.pixels.length);
    const { count, most } = paintDifference(difference, a.pixels, b.pixels);
    draw("difference", show, difference);
    if (count > 0) {
      verdict = `${count.toLocaleString("en")} ${count === 1 ? "pixel differs" : "pixels differ"}`;
      detail = `By at most ${most} of 255 levels. ${explain([buffers[show.buffer]])}`;
    } else if (differing.length > 0) {
      detail = `Every pixel agrees, though. ${detail}`;
    } else {
      [verdict, detail] = ["Identical", "Every pixel agrees, and so do the checksums."];
    }
  }
  find("#verdict", HTMLElement).ariaBusy = null;
  setText(find("#verdict strong", HTMLElement), verdict);
  setText(find("#verdict span", HTMLElement), detail);
}

/** @param {Exhibit["buffers"]} differing */
function explain(differing) {
  const exact = differing.filter(({ reals }) => !reals).map(({ name }) => name);
  if (exact.length > 0) return `No Real reaches ${exact.join(" or ")}, so the two should agree. Threads may race: run codexgen vet.`;
  return differing.length > 0 ? "With Reals, a GPU is close but not exact, and it takes atomics in another order: codexgen verify tells whether that is all." : "";
}
