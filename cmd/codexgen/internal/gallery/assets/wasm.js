// Plays a demo's generated Go, through the methods that host.js gives a player of WGSL.

import { download } from "./download.js";

/** @import { Demo, Uniform } from "./host.js" */

/**
 * What the program offers. cmd/codexgen/internal/runner/wasmharness documents it.
 * @typedef {object} GoDemo
 * @property {(name: string) => void} start
 * @property {(buffer: number, bytes: Uint8Array) => void} write
 * @property {(buffer: number, bytes: Uint8Array) => void} read
 * @property {(index: number, value: number) => void} set
 * @property {(frame: number) => void} step
 */

/** @typedef {{importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} GoRuntime */

const scope = /** @type {{Go: new () => GoRuntime, goDemo: GoDemo}} */ (/** @type {unknown} */ (globalThis));

export class WasmHost {
  /** @param {string} program */
  static async open(program) {
    // Not streamed, since a plain file server may not know the type of wasm.
    const [code] = await Promise.all([
      download(program).then((response) => response.arrayBuffer()),
      import(new URL("wasm_exec.js", import.meta.url).href),
    ]);
    const go = new scope.Go();
    const { instance } = await WebAssembly.instantiate(code, go.importObject);
    void go.run(instance); // it sets goDemo before it first waits, and never ends
    return new WasmHost();
  }

  /** @param {Demo} demo */
  load(demo) {
    return new WasmPlayer(scope.goDemo, demo);
  }
}

export class WasmPlayer {
  #go;
  #demo;
  /** @type {Uniform[]} those that the plan gives a number, as the program counts them */
  #settings;
  /** @type {Int32Array<ArrayBuffer>[]} */
  #copies = [];

  /**
   * @param {GoDemo} go
   * @param {Demo} demo
   */
  constructor(go, demo) {
    this.#go = go;
    this.#demo = demo;
    this.#settings = demo.passes.flatMap((pass) => pass.uniforms).filter((uniform) => !uniform.frame);
    go.start(demo.name);
    this.#settings.forEach(({ value }, i) => go.set(i, value));
  }

  /**
   * @param {number} pass
   * @param {number} uniform
   * @param {number} value
   */
  setUniform(pass, uniform, value) {
    this.#go.set(this.#settings.indexOf(this.#demo.passes[pass].uniforms[uniform]), value);
  }

  /**
   * @param {number} buffer
   * @param {Int32Array<ArrayBuffer>} words
   */
  write(buffer, words) {
    this.#go.write(buffer, new Uint8Array(words.buffer));
  }

  /**
   * The result is overwritten when the buffer is next read.
   * @param {number} buffer
   */
  read(buffer) {
    const words = (this.#copies[buffer] ??= new Int32Array(this.#demo.buffers[buffer].words));
    this.#go.read(buffer, new Uint8Array(words.buffer));
    return words;
  }

  /** @param {number} frame */
  step(frame) {
    this.#go.step(frame);
  }

  /** A step has always finished. */
  finished() {}

  /** The garbage collectors free the buffers. */
  destroy() {}
}
