// Keeps the engines that a view needs, replaces those that have been closed, and lets wasm stand in for WebGPU.

import { Engine } from "./engine.js";

/** @import { Kind } from "./engine.js" */
/** @import { Exhibit } from "./exhibit.js" */

/** @typedef {Kind | "compare"} View */

/**
 * @typedef {object} Lineup
 * @property {Kind[]} kinds those that the page is to show
 * @property {Engine[]} ready those of them that can play
 * @property {string} notice
 */

/** How many milliseconds WebGPU may take to open before wasm stands in. */
const patience = 4000;

export class Crew {
  /** The browser has shown that it has no WebGPU. */
  wasmOnly = false;
  /** @type {Partial<Record<Kind, Engine>>} */
  #engines = {};
  /** The version of the demo whose program the wasm engine runs. */
  #version = "";
  /** Why wasm stands in, if it does. */
  #excuse = "";
  #devices = 0;
  #change;
  #fail;

  /**
   * @param {() => void} change is told when the lineup may be another
   * @param {(error: unknown) => void} fail
   */
  constructor(change, fail) {
    this.#change = change;
    this.#fail = fail;
    this.#openWebGPU();
  }

  /** Lets the next lineup open engines in place of those that are closed. */
  renew() {
    for (const engine of Object.values(this.#engines)) if (engine.closed) delete this.#engines[engine.kind];
  }

  /**
   * Opens what the view lacks, and says what there is.
   * @param {Exhibit} demo
   * @param {View} view
   * @returns {Lineup}
   */
  lineup(demo, view) {
    if (view !== "wasm" && !this.#engines.webgpu && !this.wasmOnly) this.#openWebGPU();
    /** @type {Kind[]} */
    const kinds = this.#excuse ? ["wasm"] : view === "compare" ? ["webgpu", "wasm"] : [view];
    if (this.#version !== demo.version) {
      this.#engines.wasm?.close();
      delete this.#engines.wasm;
      this.#version = demo.version;
    }
    if (kinds.includes("wasm") && !this.#engines.wasm) this.#openWasm(demo.program);
    const engines = kinds.flatMap((kind) => this.#engines[kind] ?? []).filter(({ closed }) => !closed);
    const excused = this.#excuse && (view !== "wasm" || this.wasmOnly);
    const notes = [excused ? `${this.#excuse}, so this is Go on WebAssembly.` : "", ...engines.map((engine) => this.#describe(engine))];
    return { kinds, ready: engines.filter(({ driver }) => driver), notice: notes.join(" ").trim() };
  }

  /** @param {Engine} engine */
  #describe({ kind, driver }) {
    if (kind === "wasm") return driver ? `Go runs on ${driver}.` : "Waiting for the wasm…";
    if (!driver) return "Waiting for WebGPU…";
    return `WebGPU runs on ${driver}${this.#devices > 1 ? ", with a new device" : ""}.`;
  }

  async #openWebGPU() {
    const renewing = this.#devices > 0;
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      this.#standIn(renewing ? "WebGPU is still busy with an earlier kernel" : "WebGPU has not answered yet");
    }, patience);
    try {
      await this.#open("webgpu");
      this.#devices++;
      this.#standIn("");
    } catch {
      if (late) return void this.#openWebGPU(); // A driver that has been caught fails its callers when it is reset.
      this.wasmOnly = !renewing;
      if (renewing) this.#standIn("The browser gives no new WebGPU device");
      else this.#standIn(isSecureContext ? "This browser has no WebGPU" : "WebGPU needs https or localhost");
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {string} excuse why wasm is to stand in, or nothing */
  #standIn(excuse) {
    this.#excuse = excuse;
    this.#change();
  }

  /** @param {string} program */
  #openWasm(program) {
    this.#open("wasm", program).then(this.#change, (error) => {
      if (error.name === "AbortError") return;
      this.#change();
      this.#fail(error);
    });
  }

  /**
   * @param {Kind} kind
   * @param {string} [program]
   */
  async #open(kind, program) {
    const engine = (this.#engines[kind] = new Engine(kind));
    engine.driver = await engine.call("open", [program]);
  }
}
