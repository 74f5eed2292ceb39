// Chapters: a compiled shader, with a method that records a pass of each entry.

import { bufferRanges, checkKeys, mistyped, packUniforms, wordBytes } from "./arguments.js";
import { Watch } from "./device.js";
import { shapeDispatch } from "./dispatch.js";
import { UniformLanes } from "./uniforms.js";

/** @import { Entry } from "./dispatch.js" */

/**
 * @typedef {object} ChapterSource
 * @property {string} name of its class
 * @property {Record<string, number | boolean>} [constants]
 * @property {Record<string, Entry>} entries by the name of the method
 * @property {string} file the name under which the shader is written alone
 * @property {string} code
 */

/**
 * @typedef {object} Shader
 * @property {GPUShaderModule} module
 * @property {string[]} warnings
 * @property {Map<string, {pipeline: GPUComputePipeline, layout?: GPUBindGroupLayout}>} pipelines the most recently used is last
 */

/** A number of threads may need a pipeline of its own, and callers may go on finding new numbers. */
const pipelinesKept = 1024;

/**
 * Returns the class of a chapter.
 * @param {ChapterSource} source
 */
export function defineChapter(source) {
  /** @type {WeakMap<GPUDevice, Shader>} */
  const shaders = new WeakMap();

  return class Chapter {
    static constants = Object.freeze(source.constants ?? {});

    #recorder;

    /** @param {GPUDevice} device */
    static async create(device) {
      if (!(device instanceof GPUDevice)) throw mistyped(`${source.name}.create: device`, "a GPUDevice", device);
      Watch.of(device).throwIfLost();
      const shader = shaders.get(device) ?? (await compile(device, source));
      shaders.set(device, shader);
      return new Chapter(new Recorder(device, source, shader), shader.warnings);
    }

    /**
     * @param {Recorder} recorder
     * @param {string[]} warnings
     */
    constructor(recorder, warnings) {
      if (!(recorder instanceof Recorder)) throw new TypeError(`${source.name} is made with await ${source.name}.create(device)`);
      this.#recorder = recorder;
      this.warnings = warnings;
      for (const method of Object.keys(source.entries)) Reflect.set(this, method, recorder.record.bind(recorder, method));
    }

    destroy() {
      this.#recorder.destroy();
    }
  };
}

/**
 * @param {GPUDevice} device
 * @param {ChapterSource} source
 * @returns {Promise<Shader>}
 */
async function compile(device, { file, code }) {
  const watch = Watch.of(device);
  const module = await watch.check(() => device.createShaderModule({ label: file, code }));
  const { messages } = await watch.wait(module.getCompilationInfo());
  const warnings = messages.map((m) => `${file}:${m.lineNum}:${m.linePos}: ${m.type}: ${m.message}`);
  return { module, warnings, pipelines: new Map() };
}

/** Does the work of a chapter's methods. It stands apart so that its names cannot meet theirs. */
class Recorder {
  #device;
  #source;
  #shader;
  #uniforms;
  #destroyed = false;

  /**
   * @param {GPUDevice} device
   * @param {ChapterSource} source
   * @param {Shader} shader
   */
  constructor(device, source, shader) {
    this.#device = device;
    this.#source = source;
    this.#shader = shader;
    const words = Math.max(1, ...Object.values(source.entries).map((entry) => Object.keys(entry.uniforms).length));
    this.#uniforms = new UniformLanes(device, `${source.name} uniforms`, words * wordBytes);
  }

  /**
   * Records a pass, or throws and records nothing.
   * @param {string} method
   * @param {GPUCommandEncoder} encoder
   * @param {unknown} threads
   * @param {unknown} args
   * @param {unknown} options
   */
  record(method, encoder, threads, args = {}, options = {}) {
    const device = this.#device, entry = this.#source.entries[method], call = `${this.#source.name}.${method}`;
    if (this.#destroyed) throw new Error(`${call}: called after destroy`);
    Watch.of(device).throwIfLost();
    if (!(encoder instanceof GPUCommandEncoder)) throw mistyped(`${call}: encoder`, "a GPUCommandEncoder", encoder);
    const { groups, constants } = shapeDispatch(device, call, entry, threads, options);
    checkKeys(`${call}: args`, args, [...entry.buffers, ...Object.keys(entry.uniforms)]);
    /** @type {GPUBufferBinding[]} */
    const resources = bufferRanges(device, call, entry.buffers, args);
    const words = packUniforms(call, entry.uniforms, args);
    if (groups.includes(0)) return;

    if (words.length > 0) {
      this.#uniforms.load(call, encoder, words);
      resources.push({ buffer: this.#uniforms.bound });
    }
    const made = this.#pipeline(call, entry.point, constants);
    const pass = encoder.beginComputePass({ label: call });
    pass.setPipeline(made.pipeline);
    if (resources.length > 0) {
      made.layout ??= made.pipeline.getBindGroupLayout(0);
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      pass.setBindGroup(0, device.createBindGroup({ label: call, layout: made.layout, entries }));
    }
    pass.dispatchWorkgroups(groups[0], groups[1], groups[2]);
    pass.end();
  }

  /**
   * @param {string} label
   * @param {string} entryPoint
   * @param {Record<string, number>} constants
   */
  #pipeline(label, entryPoint, constants) {
    const { module, pipelines } = this.#shader, key = JSON.stringify([entryPoint, constants]);
    const made = pipelines.get(key) ?? {
      pipeline: this.#device.createComputePipeline({ label, layout: "auto", compute: { module, entryPoint, constants } }),
    };
    pipelines.delete(key);
    pipelines.set(key, made);
    const [stalest] = pipelines.keys();
    if (pipelines.size > pipelinesKept) pipelines.delete(stalest);
    return made;
  }

  destroy() {
    this.#destroyed = true;
    this.#uniforms.destroy();
  }
}
