// Plays demos on WebGPU, in a page, a worker or Deno. describe.go makes the descriptions.

/**
 * @typedef {object} Demo
 * @property {string} name
 * @property {{name: string, code: string}[]} shaders
 * @property {{name: string, words: number}[]} buffers
 * @property {Pass[]} passes
 * @property {[number, number][]} [swaps] buffers that are exchanged between frames
 * @property {number} first the frame uniform at frame 0
 * @property {number} period after how many frames it starts again; 0 for never
 */

/**
 * @typedef {object} Pass
 * @property {string} entry as the plan names it
 * @property {number} shader
 * @property {string} entryPoint
 * @property {Record<string, number>} constants
 * @property {[number, number, number]} groups
 * @property {boolean} once
 * @property {number[]} buffers by binding number
 * @property {Uniform[]} uniforms
 */

/**
 * @typedef {object} Uniform
 * @property {string} name as in the chapter
 * @property {"i32" | "f32" | "bool"} type
 * @property {boolean} frame it is the frame uniform, and has no value of its own
 * @property {number} value
 */

/** @typedef {{module: GPUShaderModule, warnings: string[], pipelines: Map<string, GPUComputePipeline>}} Shader */

/** @typedef {{pass: Pass, pipeline: GPUComputePipeline, uniforms: GPUBuffer}} Stage */

const wordBytes = 4;

/** A device, and the shaders that have been compiled for it. */
export class Host {
  /** @type {Map<string, Shader>} */
  #shaders = new Map();

  /** Opens the best adapter that there is, or returns null if there is none. */
  static async open() {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    return adapter ? new Host(adapter.info, await adapter.requestDevice()) : null;
  }

  /**
   * @param {GPUAdapterInfo} info
   * @param {GPUDevice} device
   */
  constructor(info, device) {
    const name = info.description || `${info.vendor} ${info.architecture}`.trim();
    // wgpu does not count a CPU driver as a fallback.
    const software = info.isFallbackAdapter || /llvmpipe|swiftshader|basic render/i.test(name);
    /** What the shaders run on, in words. */
    this.adapter = `${name}, ${software ? "a software driver" : "a GPU"}`;
    this.device = device;
  }

  /**
   * Readies a demo, with every buffer zero. It throws what the shader compiler refuses.
   * @param {Demo} demo
   */
  async load(demo) {
    const shaders = [];
    for (const { name, code } of demo.shaders) {
      shaders.push(await remember(this.#shaders, code, () => compile(this.device, name, code)));
    }
    /** @type {GPUComputePipeline[]} */
    const pipelines = [];
    for (const { shader, entryPoint, constants } of demo.passes) {
      const { module, pipelines: made } = shaders[shader];
      const make = () => this.device.createComputePipeline({ layout: "auto", compute: { module, entryPoint, constants } });
      pipelines.push(await remember(made, JSON.stringify([entryPoint, constants]), () => checked(this.device, make)));
    }
    const warnings = shaders.flatMap((shader) => shader.warnings);
    return checked(this.device, () => new Player(this.device, demo, pipelines, warnings));
  }
}

/** The buffers of one demo, which last from frame to frame. They are known by their place in the demo. */
export class Player {
  #device;
  #demo;
  #buffers;
  /** @type {Stage[]} */
  #stages;
  #started = false;

  /**
   * @param {GPUDevice} device
   * @param {Demo} demo
   * @param {GPUComputePipeline[]} pipelines one for each pass
   * @param {string[]} warnings
   */
  constructor(device, demo, pipelines, warnings) {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.warnings = warnings;
    this.#device = device;
    this.#demo = demo;
    this.#buffers = demo.buffers.map(({ words }) =>
      device.createBuffer({ size: words * wordBytes, usage: STORAGE | COPY_SRC | COPY_DST }));
    this.#stages = demo.passes.map((pass, i) => ({
      pass: structuredClone(pass),
      pipeline: pipelines[i],
      uniforms: device.createBuffer({ size: pass.uniforms.length * wordBytes, usage: UNIFORM | COPY_DST }),
    }));
  }

  /**
   * Changes a uniform for the frames to come. A Boolean is 0 or 1.
   * @param {number} pass
   * @param {number} uniform its place among the pass's uniforms
   * @param {number} value
   */
  setUniform(pass, uniform, value) {
    this.#stages[pass].pass.uniforms[uniform].value = value;
  }

  /**
   * @param {number} buffer
   * @param {Int32Array<ArrayBuffer>} words
   */
  write(buffer, words) {
    this.#device.queue.writeBuffer(this.#buffers[buffer], 0, words);
  }

  /**
   * Returns a buffer as the frames so far leave it.
   * @param {number} buffer
   */
  async read(buffer) {
    const source = this.#buffers[buffer];
    const copy = this.#device.createBuffer({ size: source.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    try {
      const encoder = this.#device.createCommandEncoder();
      encoder.copyBufferToBuffer(source, 0, copy, 0, source.size);
      this.#device.queue.submit([encoder.finish()]);
      await copy.mapAsync(GPUMapMode.READ);
      return new Int32Array(copy.getMappedRange().slice(0));
    } finally {
      copy.destroy();
    }
  }

  /**
   * Queues a frame: the once passes if it is the first or else the swaps, and then the other passes.
   * The promise tells whether the device took the work; `finished` tells when it is done.
   * @param {number} frame
   */
  step(frame) {
    return checked(this.#device, () => {
      const encoder = this.#device.createCommandEncoder();
      if (this.#started) {
        for (const [a, b] of this.#demo.swaps ?? []) [this.#buffers[a], this.#buffers[b]] = [this.#buffers[b], this.#buffers[a]];
      } else {
        for (const stage of this.#stages) if (stage.pass.once) this.#dispatch(encoder, stage, frame);
      }
      this.#started = true;
      for (const stage of this.#stages) if (!stage.pass.once) this.#dispatch(encoder, stage, frame);
      this.#device.queue.submit([encoder.finish()]);
    });
  }

  /** Waits for the frames that have been queued. */
  finished() {
    return this.#device.queue.onSubmittedWorkDone();
  }

  /** Frees the buffers. */
  destroy() {
    for (const buffer of this.#buffers) buffer.destroy();
    for (const stage of this.#stages) stage.uniforms.destroy();
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {Stage} stage
   * @param {number} frame
   */
  #dispatch(encoder, { pass, pipeline, uniforms }, frame) {
    const bound = pass.buffers.map((buffer) => this.#buffers[buffer]);
    if (pass.uniforms.length > 0) {
      const { first, period } = this.#demo;
      this.#device.queue.writeBuffer(uniforms, 0, pack(pass.uniforms, first + (period > 0 ? frame % period : frame)));
      bound.push(uniforms);
    }
    const compute = encoder.beginComputePass();
    compute.setPipeline(pipeline);
    if (bound.length > 0) {
      const entries = bound.map((buffer, binding) => ({ binding, resource: { buffer } }));
      compute.setBindGroup(0, this.#device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    }
    compute.dispatchWorkgroups(...pass.groups);
    compute.end();
  }
}

/**
 * @param {Uniform[]} uniforms
 * @param {number} frameUniform
 */
function pack(uniforms, frameUniform) {
  const integers = new Int32Array(uniforms.length);
  const reals = new Float32Array(integers.buffer);
  uniforms.forEach(({ type, frame, value }, i) => {
    (type === "f32" ? reals : integers)[i] = frame ? frameUniform : value;
  });
  return integers;
}

/**
 * @param {GPUDevice} device
 * @param {string} name
 * @param {string} code
 * @returns {Promise<Shader>}
 */
async function compile(device, name, code) {
  const module = await checked(device, () => device.createShaderModule({ label: name, code }));
  const { messages } = await module.getCompilationInfo();
  const warnings = messages.map((m) => `${name}:${m.lineNum}:${m.linePos}: ${m.type}: ${m.message}`);
  return { module, warnings, pipelines: new Map() };
}

/**
 * Calls work at once, and throws the error that WebGPU would only have logged.
 * @template T
 * @param {GPUDevice} device
 * @param {() => T} work
 */
async function checked(device, work) {
  /** @type {GPUErrorFilter[]} */
  const filters = ["validation", "out-of-memory", "internal"];
  for (const filter of filters) device.pushErrorScope(filter);
  const result = work();
  for (const error of await Promise.all(filters.map(() => device.popErrorScope()))) {
    if (error) throw new Error(error.message.trim());
  }
  return result;
}

/**
 * @template T
 * @param {Map<string, T>} cache
 * @param {string} key
 * @param {() => Promise<T>} make
 */
async function remember(cache, key, make) {
  const value = cache.get(key) ?? (await make());
  cache.set(key, value);
  return value;
}
