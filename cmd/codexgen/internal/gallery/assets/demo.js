// A demo's page: chooses the engines, follows the server, and wires up the controls.

import { find, setText } from "./dom.js";
import { download } from "./download.js";
import { Engine } from "./engine.js";
import { follow, showFaults } from "./live.js";
import { Playback } from "./playback.js";
import { showSources } from "./sources.js";
import { arrange, present } from "./stage.js";
import { showUniforms } from "./uniforms.js";

/** @import { Kind } from "./engine.js" */
/** @import { Exhibit } from "./worker.js" */

/** @type {Record<string, Kind[]>} */
const views = { webgpu: ["webgpu"], wasm: ["wasm"], compare: ["webgpu", "wasm"] };

const query = new URLSearchParams(location.search);
const playButton = find("#play", HTMLButtonElement);
const frameInput = find("#frame", HTMLInputElement);
const notice = find("#notice", HTMLElement);

/** @type {Exhibit | undefined} */
let demo;
/** What the server finds wrong with the sources, and what has failed here. */
const faults = { server: "", page: "" };
/** @type {{engine: Engine, ready: boolean} | undefined} the demo's wasm, once it is wanted */
let wasm;

const playback = new Playback({
  show(frame) {
    present(frame);
    if (document.activeElement !== frameInput) frameInput.valueAsNumber = frame.number;
  },
  pass: (number) => setText(find("#range", HTMLElement), `Replaying frame ${number} of ${playback.frame}…`),
  fail,
});

const gpu = new Engine("webgpu");
const adapter = await gpu.call("openWebGPU", []).catch(() => null);
let view = adapter ? (Object.keys(views).find((name) => name === query.get("engine")) ?? "webgpu") : "wasm";

/** @param {Partial<typeof faults>} change */
function report(change) {
  Object.assign(faults, change);
  showFaults(faults.server || faults.page);
}

/** @param {unknown} error */
function fail(error) {
  report({ page: error instanceof Error ? error.message : String(error) });
}

async function reload() {
  /** @type {Exhibit} */
  const fetched = await (await download(`${document.body.dataset.name}.json`)).json();
  if (fetched.version === demo?.version && !faults.page) return;
  demo = fetched;
  wasm?.engine.close();
  wasm = undefined;
  setText(find("#about", HTMLElement), demo.about);
  showUniforms(demo, (...change) => playback.setUniform(...change));
  engage();
  showSources(demo.name).catch(fail);
}

/** Plays the view on those of its engines that are ready. */
function engage() {
  if (!demo) return;
  const kinds = views[view];
  if (kinds.includes("wasm")) wasm ??= openWasm(demo);
  report({ page: "" });
  arrange(demo, kinds);
  const engines = [gpu, ...(wasm?.ready ? [wasm.engine] : [])].filter(({ kind }) => kinds.includes(kind));
  setText(notice, [describeWebGPU(), engines.length < kinds.length ? "Waiting for the wasm…" : ""].join(" ").trim());
  playback.use(demo, engines);
}

/** @param {Exhibit} exhibit */
function openWasm({ program }) {
  const opening = { engine: new Engine("wasm"), ready: false };
  opening.engine.call("openWasm", [program]).then(() => {
    opening.ready = true;
    if (views[view].includes("wasm")) engage();
  }, fail);
  return opening;
}

function describeWebGPU() {
  if (adapter) return view === "wasm" ? "Go runs on one core." : `WebGPU runs on ${adapter}.`;
  const reason = isSecureContext ? "This browser has no WebGPU" : "WebGPU needs https or localhost";
  return `${reason}, so this is Go on WebAssembly.`;
}

/** @param {boolean} playing */
function setPlaying(playing) {
  playback.playing = playing;
  setText(playButton, playing ? "Pause" : "Play");
}

function step() {
  setPlaying(false);
  playback.step();
}

function seek() {
  if (frameInput.validity.valid) playback.seek(frameInput.valueAsNumber);
}

playButton.onclick = () => setPlaying(!playback.playing);
find("#step", HTMLButtonElement).onclick = step;
frameInput.onfocus = () => setPlaying(false);
frameInput.onchange = seek;
find("#seek", HTMLFormElement).onsubmit = (event) => event.preventDefault();

document.onkeydown = (event) => {
  const action = { " ": () => setPlaying(!playback.playing), ArrowRight: step }[event.key];
  if (!action || event.target !== document.body || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};

for (const radio of find("#engines", HTMLElement).querySelectorAll("input")) {
  radio.checked = radio.value === view;
  radio.disabled = !adapter && radio.value !== "wasm";
  radio.onchange = () => {
    view = radio.value;
    history.replaceState(null, "", `?engine=${view}`);
    engage();
  };
}

setPlaying(!query.has("frame") && !matchMedia("(prefers-reduced-motion: reduce)").matches);
frameInput.value = query.get("frame") ?? "0";
seek();

let reloading = reload().catch(fail);
if ("live" in document.body.dataset) {
  follow((news) => {
    report({ server: news.faults });
    reloading = reloading.then(reload).catch(fail);
  });
}
