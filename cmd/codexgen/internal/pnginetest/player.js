// Plays documents as pngine would: fetches the jobs, and posts what each leaves.

/** @typedef {{head: string, keys: Record<string, any>, children: Form[]}} Form */
/** @typedef {{document: Record<string, Form>, frames: number, width: number, height: number, exported: boolean}} Job */

// The usual preferred format, which has its channels in another order than a picture.
const canvasFormat = "bgra8unorm";

/** @type {(form: Form, head: string) => Form[]} */
const children = (form, head) => form.children.filter((child) => child.head === head);

/** @type {(names: string[], flags: any) => number} */
const mask = (names, flags) => names.reduce((bits, name) => bits | flags[name.toUpperCase().replace("-", "_")], 0);

class Player {
  /**
   * @param {GPUDevice} device
   * @param {Job} job
   */
  constructor(device, job) {
    this.device = device;
    this.document = job.document;
    /** @type {Map<string, any>} */
    this.made = new Map();
    this.canvas = device.createTexture({
      size: [job.width, job.height],
      format: canvasFormat,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
    });
  }

  /**
   * Returns what a name stands for, making it at its first use.
   * @param {string} name
   * @returns {any}
   */
  get(name) {
    if (!this.made.has(name)) this.made.set(name, this.make(this.document[name]));
    return this.made.get(name);
  }

  /** @param {Form} form */
  make(form) {
    const { device } = this;
    const { keys } = form;
    const layout = () => (keys.layout === "auto" ? "auto" : this.get(keys.layout));
    switch (form.head) {
      case "shader-module":
        return device.createShaderModule({ code: keys.code });
      case "data":
        return new Float32Array(keys.float32);
      case "buffer":
        return this.buffer(form);
      case "bind-group-layout":
        return device.createBindGroupLayout({
          entries: form.children.map(({ keys, children }) => ({
            binding: keys.binding,
            visibility: mask(keys.visibility, GPUShaderStage),
            buffer: children[0].keys,
          })),
        });
      case "pipeline-layout":
        return device.createPipelineLayout({ bindGroupLayouts: keys["bind-group-layouts"].map(this.get, this) });
      case "compute-pipeline":
        return device.createComputePipeline({ layout: layout(), compute: this.stage(form, "compute") });
      case "render-pipeline":
        return device.createRenderPipeline({
          layout: layout(),
          vertex: this.stage(form, "vertex"),
          fragment: { ...this.stage(form, "fragment"), targets: children(form, "fragment")[0].children.map(target) },
          primitive: children(form, "primitive")[0]?.keys,
        });
      case "bind-group":
        return this.group(form);
    }
  }

  /** @param {Form} form */
  buffer({ keys }) {
    const data = keys.data && this.get(keys.data);
    const usage = mask(keys.usage, GPUBufferUsage) | (data ? GPUBufferUsage.COPY_DST : 0);
    const buffer = this.device.createBuffer({ size: keys.size ?? data.byteLength, usage });
    if (data) this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  /**
   * @param {Form} pipeline
   * @param {string} head
   */
  stage(pipeline, head) {
    const [{ keys }] = children(pipeline, head);
    return { module: this.get(keys.module), entryPoint: keys.entry };
  }

  /** @param {Form} form */
  group(form) {
    const entries = form.children.map(({ keys }) => ({ binding: keys.binding, resource: { buffer: this.get(keys.buffer) } }));
    return this.device.createBindGroup({ layout: this.get(form.keys.layout).getBindGroupLayout(0), entries });
  }

  /**
   * Runs the named passes as one submit.
   * @param {string[]} names
   */
  submit(names) {
    const encoder = this.device.createCommandEncoder();
    for (const form of names.map((name) => this.document[name])) {
      const pass = this.begin(encoder, form);
      pass.setPipeline(this.get(form.keys.pipeline));
      for (const [index, name] of (form.keys["bind-groups"] ?? []).entries()) pass.setBindGroup(index, this.get(name));
      for (const { keys } of children(form, "dispatch-indirect")) pass.dispatchWorkgroupsIndirect(this.get(keys.buffer), keys.offset ?? 0);
      for (const { keys } of children(form, "dispatch")) pass.dispatchWorkgroups(...keys.workgroups);
      for (const { keys } of children(form, "draw")) pass.draw(keys["vertex-count"], keys["instance-count"]);
      pass.end();
    }
    this.device.queue.submit([encoder.finish()]);
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {Form} form
   * @returns {any} the encoder of either kind of pass
   */
  begin(encoder, form) {
    if (form.head === "compute-pass") return encoder.beginComputePass();
    const colorAttachments = children(form, "color-attachment").map(({ keys }) => ({
      view: this.canvas.createView(),
      clearValue: keys["clear-value"],
      loadOp: keys["load-op"],
      storeOp: keys["store-op"],
    }));
    return encoder.beginRenderPass({ colorAttachments });
  }

  /**
   * @param {number} size
   * @param {(encoder: GPUCommandEncoder, into: GPUBuffer) => void} copy
   */
  async read(size, copy) {
    const into = this.device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    const encoder = this.device.createCommandEncoder();
    copy(encoder, into);
    this.device.queue.submit([encoder.finish()]);
    await into.mapAsync(GPUMapMode.READ);
    return into.getMappedRange();
  }

  async readBuffers() {
    /** @type {Record<string, number[]>} */
    const buffers = {};
    for (const [name, { head, keys }] of Object.entries(this.document)) {
      if (head !== "buffer" || !keys.usage.includes("copy-src")) continue;
      const buffer = this.get(name);
      const bytes = await this.read(buffer.size, (encoder, into) => encoder.copyBufferToBuffer(buffer, 0, into, 0, buffer.size));
      buffers[name] = [...new Int32Array(bytes)];
    }
    return buffers;
  }

  async readCanvas() {
    const { width, height } = this.canvas;
    const bytesPerRow = Math.ceil(width / 64) * 256;
    const bytes = await this.read(bytesPerRow * height, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture: this.canvas }, { buffer, bytesPerRow }, [width, height]),
    );
    return Array.from({ length: width * height }, (_, i) => {
      const [blue, green, red, alpha] = new Uint8Array(bytes, Math.floor(i / width) * bytesPerRow + (i % width) * 4, 4);
      return [red, green, blue, alpha];
    }).flat();
  }
}

/**
 * @param {Form} form
 * @returns {GPUColorTargetState}
 */
function target(form) {
  const [blend] = children(form, "blend");
  /** @param {string} head */
  const half = (head) => {
    const [{ keys }] = children(blend, head);
    return { srcFactor: keys["src-factor"], dstFactor: keys["dst-factor"], operation: keys.operation };
  };
  return { format: canvasFormat, blend: blend && { color: half("color"), alpha: half("alpha") } };
}

/**
 * @param {GPUDevice} device
 * @param {Job} job
 */
async function play(device, job) {
  device.pushErrorScope("validation");
  const player = new Player(device, job);
  const messages = [];
  for (const [name, { head }] of Object.entries(job.document)) {
    const made = player.get(name);
    if (head === "shader-module") messages.push(...(await made.getCompilationInfo()).messages);
  }
  for (const { keys } of Object.values(job.document).filter(({ head }) => head === "frame")) {
    const frames = job.exported && !keys.before ? 1 : job.frames;
    for (let frame = 0; frame < frames; frame++) {
      player.submit([...(frame === 0 || job.exported ? (keys.init ?? []) : []), ...keys.perform]);
    }
  }
  const error = (await device.popErrorScope()) ?? messages[0];
  return error ? { error: error.message } : { buffers: await player.readBuffers(), canvas: await player.readCanvas() };
}

/** @type {Job[]} */
const jobs = await (await fetch(new URL("jobs", import.meta.url))).json();
const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
const results = [];
for (const job of jobs) {
  results.push(device ? await play(device, job).catch((error) => ({ error: String(error) })) : { error: "WebGPU has no adapter" });
}
await fetch(new URL("results", import.meta.url), { method: "POST", body: JSON.stringify(results) });
