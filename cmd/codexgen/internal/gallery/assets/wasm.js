// Plays a demo's generated Go.

import { download } from "./download.js";

/** @import { Exhibit } from "./exhibit.js" */
/** @import { Driver, Player } from "./worker.js" */

/**
 * What the program offers. cmd/codexgen/internal/runner/wasmharness documents it.
 * @typedef {object} GoDemo
 * @property {(name: string) => void} start
 * @property {(buffer: number, bytes: Uint8Array) => void} write
 * @property {(buffer: number, bytes: Uint8Array) => void} read
 * @property {(index: number, value: number) => void} set
 * @property {(frame: number) => string | null} step
 */

/** @typedef {{importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} GoRuntime */

const scope = /** @type {{Go: new () => GoRuntime, goDemo: GoDemo}} */ (/** @type {unknown} */ (globalThis));

/**
 * @param {string} program
 * @returns {Promise<Driver>}
 */
export async function openWasm(program) {
  // The program comes first, since an import cannot say why it failed. It is
  // not streamed, since a plain file server may not know the type of wasm.
  const code = await bytesOf(program);
  await import(new URL("wasm_exec.js", import.meta.url).href);
  const go = new scope.Go();
  const { instance } = await WebAssembly.instantiate(code, go.importObject);
  void go.run(instance); // it sets goDemo before it first waits, and never ends
  return { name: "one core", load: (exhibit) => load(scope.goDemo, exhibit) };
}

/** @param {string} file */
async function bytesOf(file) {
  return new Uint8Array(await (await download(file)).arrayBuffer());
}

/**
 * @param {GoDemo} go
 * @param {Exhibit} exhibit
 * @returns {Promise<Player>}
 */
async function load(go, { name, buffers }) {
  const seeds = await Promise.all(buffers.map(({ seed }) => (seed ? bytesOf(seed) : undefined)));
  /** @type {Int32Array<ArrayBuffer>[]} */
  const copies = [];
  return {
    reset() {
      go.start(name);
      seeds.forEach((seed, buffer) => seed && go.write(buffer, seed));
    },
    set: (setting, value) => go.set(setting, value),
    step(frame) {
      const failure = go.step(frame);
      if (failure) throw new Error(`Frame ${frame} failed in Go: ${failure}`);
    },
    read(buffer) {
      const words = (copies[buffer] ??= new Int32Array(buffers[buffer].words));
      go.read(buffer, new Uint8Array(words.buffer));
      return words;
    },
  };
}
