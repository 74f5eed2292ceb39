// A demo's page: wires the controls and the server's news to the engines.

import { Crew } from "./crew.js";
import { find, setText } from "./dom.js";
import { titles } from "./engine.js";
import { fetchExhibit } from "./exhibit.js";
import { NumberField } from "./field.js";
import { bindKeys } from "./keys.js";
import { follow, messageOf, showFaults } from "./live.js";
import { showAddress, showNeighbours } from "./navigation.js";
import { readFrame } from "./numbers.js";
import { Playback } from "./playback.js";
import { showSources } from "./sources.js";
import { arrange, present, showReplay, showWait } from "./stage.js";
import { Uniforms } from "./uniforms.js";

/** @import { Lineup, View } from "./crew.js" */
/** @import { Exhibit, Setting } from "./exhibit.js" */

const { stem = "", live } = document.body.dataset;
const query = new URLSearchParams(location.search);
const playButton = find("#play", HTMLButtonElement);
const frameInput = find("#frame", HTMLInputElement);
const radios = [...find("#engines", HTMLElement).querySelectorAll("input")];

let view = /** @type {View} */ (radios.find(({ value }) => value === query.get("engine"))?.value ?? "webgpu");
/** @type {Exhibit | undefined} */
let demo;
/** @type {Lineup | undefined} what is playing; none after a failure */
let lineup;
/** A lost device has been replaced since the user last asked for something. */
let recovered = false;
/** What the server finds wrong with the sources, and what has failed here. */
const faults = { server: "", page: "" };

const crew = new Crew(regroup, fail);
const uniforms = new Uniforms(changeUniform);
const frameField = new NumberField(frameInput, find("#frame-reason", HTMLElement), { read: readFrame, spell: String, apply: restart });
const playback = new Playback({
  show(frame) {
    present(frame);
    frameField.follow(String(frame.number));
    showTransport();
  },
  pass: (number) => showReplay(number, playback.frame),
  wait(kind, number) {
    if (playback.steering) return restart();
    showWait(`Frame ${number} is taking long on ${titles[kind]}, and its kernel may never end. Save a mend or change a uniform to start again.`);
  },
  interrupt() {
    crew.renew();
    regroup();
  },
  fail: stop,
});

/** @param {Partial<typeof faults>} change */
function report(change) {
  Object.assign(faults, change);
  showFaults(faults.server || faults.page);
}

/** @param {unknown} error */
function fail(error) {
  report({ page: messageOf(error) });
}

/**
 * A lost device is replaced at once, unless the kernel may be the cause: browsers shut out a page that keeps losing them.
 * @param {unknown} error
 * @param {boolean} stalled
 */
function stop(error, stalled) {
  const lost = error instanceof Error && error.name === "DeviceLostError";
  if (lost && !stalled && !recovered) {
    recovered = true;
    crew.renew();
    return engage();
  }
  lineup = undefined;
  showWait("");
  showTransport();
  if (!lost) return fail(error);
  fail(`At frame ${playback.frame}, ${error.message}\n    fix: look for a loop that never ends. A save, a change of uniform or Play takes a new device.`);
}

/** A simulation that is playing starts over, since catching up could take long. */
function frameToResume() {
  return playback.playing && demo?.simulation ? 0 : playback.frame;
}

/** Starts from fresh buffers, and gives whatever has failed another chance. */
function restart(frame = frameToResume()) {
  recovered = false;
  report({ page: "" });
  crew.renew();
  engage(frame);
}

/** Plays the view on those of its engines that are ready. */
function engage(frame = frameToResume()) {
  playback.frame = frame;
  if (!demo) return;
  lineup = crew.lineup(demo, view);
  arrange(demo, lineup.kinds);
  playback.start(demo, uniforms.values, lineup.ready, frame);
  showEngines(lineup);
  showTransport();
}

/** Follows an engine that has come or gone, without starting over for one that is not in view. */
function regroup() {
  if (!demo) return;
  const next = crew.lineup(demo, view);
  const same = lineup?.kinds.join() === next.kinds.join() && lineup.ready.length === next.ready.length;
  if (same && next.ready.every((engine) => lineup?.ready.includes(engine))) showEngines(next);
  else engage();
}

/**
 * A simulation that is playing goes on from where it is, if it can feel the change.
 * @param {Setting} [setting]
 */
function changeUniform(setting) {
  if (!(demo?.simulation && setting && !setting.once && playback.steer(uniforms.values))) restart();
}

async function reload() {
  const fetched = await fetchExhibit(stem);
  if (fetched.version === demo?.version && !faults.page) return;
  demo = fetched;
  setText(find("#about", HTMLElement), demo.about);
  uniforms.show(demo);
  restart();
  showSources(demo.listings).catch(fail);
}

/** @param {Lineup} shown */
function showEngines({ notice }) {
  setText(find("#notice", HTMLElement), notice);
  for (const radio of radios) {
    radio.checked = radio.value === (crew.wasmOnly ? "wasm" : view);
    radio.disabled = crew.wasmOnly && radio.value !== "wasm";
  }
}

function isMoving() {
  return lineup !== undefined && (playback.playing || playback.replaying);
}

function showTransport() {
  setText(playButton, isMoving() ? "Pause" : "Play");
  showAddress(view, playback.playing ? undefined : playback.frame);
}

function pause() {
  playback.pause();
  showTransport();
}

/** @param {boolean} moving as it was before a box was left, which may have started a replay */
function toggle(moving) {
  if (moving) return pause();
  playback.play();
  if (lineup) showTransport();
  else restart();
}

function step() {
  playback.step();
  if (lineup) showTransport();
  else restart();
}

let movingWhenPressed = false;
playButton.addEventListener("pointerdown", () => (movingWhenPressed = isMoving()));
playButton.addEventListener("click", ({ detail: clicks }) => toggle(clicks > 0 ? movingWhenPressed : isMoving()));
find("#step", HTMLButtonElement).onclick = step;
frameInput.onfocus = frameInput.onpointerdown = pause;
bindKeys({
  " "() {
    const moving = isMoving(), box = document.activeElement;
    if (box instanceof HTMLInputElement && box.type === "text") box.blur();
    toggle(moving);
  },
  ArrowRight: step,
});

for (const radio of radios) {
  radio.onchange = () => {
    view = /** @type {View} */ (radio.value);
    restart();
  };
}

const asked = readFrame(query.get("frame") ?? "0");
playback.frame = typeof asked === "number" ? asked : 0;
frameField.set(String(playback.frame));
if (!query.has("frame") && !matchMedia("(prefers-reduced-motion: reduce)").matches) playback.play();

let reloading = reload().catch(fail);
if (live !== undefined) {
  follow((news) => {
    // The server has a page for a demo that is gone.
    if (!showNeighbours(stem, news.demos)) return location.reload();
    report({ server: news.faults });
    reloading = reloading.then(reload).catch(fail);
  }, (why) => report({ server: why }));
}
