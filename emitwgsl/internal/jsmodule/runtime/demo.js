// Demos: buffers that last from frame to frame, and the passes that make a frame of them.

import { mistyped, wholeNumber, wordBytes } from "./arguments.js";
import { openDevice, Watch } from "./device.js";
import { Picture } from "./picture.js";

/** @import { Show, Target } from "./picture.js" */

/**
 * @typedef {object} DemoSource
 * @property {string} name of its class
 * @property {Record<string, {words: number, seed?: URL}>} buffers
 * @property {Record<string, Pass>} passes in order
 * @property {[string, string][]} [swaps] buffers that are exchanged between frames
 * @property {number} [first] the frame uniform at frame 0
 * @property {number} [period] after how many frames it starts again
 * @property {Show} [show]
 */

/**
 * @typedef {object} Pass
 * @property {{create(device: GPUDevice): Promise<Kernels>}} chapter
 * @property {string} entry
 * @property {boolean} [once]
 * @property {number | number[]} threads
 * @property {object} [options] as the entry's method takes them
 * @property {Record<string, string>} [buffers] for each argument, which of the demo's
 * @property {string[]} [frame] the arguments that are the frame uniform
 * @property {Record<string, number | boolean>} [uniforms] the others
 */

/** @typedef {{warnings: readonly string[], destroy(): void}} Kernels an instance of a chapter's class */

/**
 * Returns the class of a demo.
 * @param {DemoSource} source
 */
export function defineDemo(source) {
  return class Defined extends Demo {
    /** @param {GPUDevice} [given] */
    static async create(given) {
      const device = given ?? (await openDevice());
      if (!device) throw new Error(`${source.name}.create: there is no WebGPU adapter; a page needs HTTPS or localhost`);
      if (!(device instanceof GPUDevice)) throw mistyped(`${source.name}.create: device`, "a GPUDevice", device);
      return Demo.start(new Defined(source, device, device !== given));
    }
  };
}

/** @param {{words: number, seed: URL}} buffer */
async function fetchSeed({ words, seed }) {
  const response = await fetch(seed).catch((cause) => {
    throw new Error(`the seed ${seed} did not load: ${cause.message}`, { cause });
  });
  const bytes = await response.arrayBuffer();
  if (!response.ok) throw new Error(`the seed ${seed} did not load: status ${response.status}`);
  if (bytes.byteLength !== words * wordBytes) throw new Error(`the seed ${seed} has ${bytes.byteLength} bytes, not ${words * wordBytes}`);
  return bytes;
}

/** A demo's .d.ts file documents the public members. */
export class Demo {
  frame = 0;
  /** @type {Record<string, GPUBuffer>} */
  buffers = {};
  /** @type {Record<string, Record<string, number | boolean>>} */
  uniforms = {};
  /** @type {string[]} */
  warnings = [];

  #source;
  #ownsDevice;
  #watch;
  #picture;
  /** @type {Map<Pass["chapter"], Kernels>} */
  #chapters = new Map();
  /** @type {Map<string, ArrayBuffer>} */
  #seeds = new Map();
  /** @type {Map<number, GPUBuffer>} By size, a buffer to read through that is not in use. */
  #spares = new Map();
  #started = false;
  /** @type {Promise<unknown>} It settles once the device has taken or refused all the work so far. */
  #answered = Promise.resolve();
  /** @type {unknown} Why the demo cannot go on. */
  #fault;

  /**
   * @param {DemoSource} source
   * @param {GPUDevice} device
   * @param {boolean} ownsDevice
   */
  constructor(source, device, ownsDevice) {
    if (!source?.passes) throw new TypeError("a demo is made with await create(), not with new");
    this.device = device;
    this.width = source.show?.width;
    this.height = source.show?.height;
    this.#source = source;
    this.#ownsDevice = ownsDevice;
    this.#watch = Watch.of(device);
    this.#picture = source.show && new Picture(device, source.show);
    for (const [name, { uniforms }] of Object.entries(source.passes)) if (uniforms) this.uniforms[name] = { ...uniforms };
  }

  /**
   * Readies a new demo for its first frame.
   * @param {Demo} demo
   */
  static async start(demo) {
    try {
      await demo.#load();
      return demo;
    } catch (error) {
      demo.destroy();
      throw error;
    }
  }

  async #load() {
    const { device } = this, buffers = Object.entries(this.#source.buffers);
    await Promise.all(buffers.map(async ([name, { words, seed }]) => seed && this.#seeds.set(name, await fetchSeed({ words, seed }))));
    for (const chapter of new Set(Object.values(this.#source.passes).map((pass) => pass.chapter))) {
      const kernels = await chapter.create(device);
      this.#chapters.set(chapter, kernels);
      this.warnings.push(...kernels.warnings);
    }
    await this.#watch.check(() => {
      const { STORAGE, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage, usage = STORAGE | VERTEX | COPY_SRC | COPY_DST;
      for (const [name, { words }] of buffers) this.buffers[name] = device.createBuffer({ size: words * wordBytes, usage });
      for (const [name, seed] of this.#seeds) device.queue.writeBuffer(this.buffers[name], 0, seed);
    });
    // A frame that is never submitted makes the pipelines, and finds any limit that the device lacks.
    await this.#watch.check(() => this.#recordFrame(device.createCommandEncoder()));
  }

  step() {
    this.#submit((encoder) => Object.assign(this.buffers, this.#recordFrame(encoder)));
    this.#started = true;
    this.frame++;
  }

  /**
   * Returns the buffers as the frame leaves them. They are swapped as it starts,
   * so that between steps each holds what its passes wrote.
   * @param {GPUCommandEncoder} encoder
   */
  #recordFrame(encoder) {
    const { name, passes, swaps = [], first = 0, period = Infinity } = this.#source;
    const frame = (first + (wholeNumber(`${name}: frame`, this.frame, 0, Number.MAX_SAFE_INTEGER) % period)) | 0;
    const buffers = { ...this.buffers };
    /** @param {boolean} once */
    const recordPasses = (once) => {
      for (const [name, pass] of Object.entries(passes)) {
        if (Boolean(pass.once) !== once) continue;
        /** @type {Record<string, unknown>} */
        const args = pass.uniforms ? { ...this.uniforms[name] } : {};
        for (const [arg, buffer] of Object.entries(pass.buffers ?? {})) args[arg] = buffers[buffer];
        for (const arg of pass.frame ?? []) args[arg] = frame;
        Reflect.get(Object(this.#chapters.get(pass.chapter)), pass.entry)(encoder, pass.threads, args, pass.options);
      }
    };
    if (this.#started) for (const [a, b] of swaps) [buffers[a], buffers[b]] = [buffers[b], buffers[a]];
    else recordPasses(true);
    recordPasses(false);
    return buffers;
  }

  reset() {
    this.#submit((encoder) => {
      for (const [name, buffer] of Object.entries(this.buffers)) {
        const seed = this.#seeds.get(name);
        if (seed) this.device.queue.writeBuffer(buffer, 0, seed);
        else encoder.clearBuffer(buffer);
      }
    });
    this.#started = false;
    this.frame = 0;
  }

  /** @param {Target} target */
  draw(target) {
    const { name, show } = this.#source, picture = this.#picture;
    if (!show || !picture) throw new TypeError(`${name}.draw: the plan shows no picture`);
    this.#submit((encoder) => picture.record(`${name}.draw`, encoder, this.buffers[show.buffer], target));
  }

  /**
   * @param {string} name
   * @param {Int32Array<ArrayBuffer> | Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer>} words
   */
  write(name, words) {
    const buffer = this.#buffer("write", name), what = `${this.#source.name}.write: words`;
    if (words?.BYTES_PER_ELEMENT !== wordBytes) throw mistyped(what, "an Int32Array, Uint32Array or Float32Array", words);
    if (words.byteLength > buffer.size) throw new RangeError(`${what} has ${words.length}, but ${name} holds ${buffer.size / wordBytes}`);
    this.#submit(() => this.device.queue.writeBuffer(buffer, 0, words));
  }

  /** @param {string} name */
  async read(name) {
    const source = this.#buffer("read", name), { size } = source;
    const copy = this.#spares.get(size) ?? this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    this.#spares.delete(size);
    try {
      this.#submit((encoder) => encoder.copyBufferToBuffer(source, 0, copy, 0, size));
      await this.#wait(copy.mapAsync(GPUMapMode.READ));
    } catch (error) {
      copy.destroy();
      throw error;
    }
    const words = new Int32Array(copy.getMappedRange().slice(0));
    copy.unmap();
    this.#spares.get(size)?.destroy();
    this.#spares.set(size, copy);
    return words;
  }

  finished() {
    return this.#wait(this.device.queue.onSubmittedWorkDone());
  }

  destroy() {
    this.#fault = new Error(`${this.#source.name}: used after destroy`);
    for (const owned of [...Object.values(this.buffers), ...this.#spares.values(), ...this.#chapters.values()]) owned.destroy();
    if (this.#ownsDevice) this.device.destroy();
  }

  /**
   * @param {string} method
   * @param {string} name
   */
  #buffer(method, name) {
    if (Object.hasOwn(this.buffers, name)) return this.buffers[name];
    throw mistyped(`${this.#source.name}.${method}: the buffer`, `one of ${Object.keys(this.buffers).join(", ")}`, name);
  }

  /**
   * Submits what is recorded. Should the device refuse it, later calls throw the reason.
   * @param {(encoder: GPUCommandEncoder) => void} record
   */
  #submit(record) {
    if (this.#fault) throw this.#fault;
    const answer = this.#watch.check(() => {
      const encoder = this.device.createCommandEncoder();
      record(encoder);
      this.device.queue.submit([encoder.finish()]);
    }).catch((error) => (this.#fault ??= error));
    this.#answered = this.#answered.then(() => answer);
  }

  /**
   * Waits for one of the device's promises, and throws the first thing that went wrong.
   * @param {Promise<unknown>} promise
   */
  async #wait(promise) {
    const [outcome] = await Promise.allSettled([this.#watch.wait(promise), this.#answered]);
    if (this.#fault) throw this.#fault;
    this.#watch.throwIfLost();
    if (outcome.status === "rejected") throw outcome.reason;
  }
}
