// Pictures: drawing a demo's shown buffer, with the very pixels that its Go draws.

import { mistyped, wordBytes } from "./arguments.js";

/**
 * @typedef {object} Show
 * @property {string} buffer
 * @property {number} width
 * @property {number} height
 * @property {number} [background] as 0xRRGGBB, if the buffer holds sprites and not a word for each pixel
 */

/** @typedef {HTMLCanvasElement | OffscreenCanvas | GPUTexture} Target */

const spriteBytes = 4 * wordBytes;

const pixelShader = `
@group(0) @binding(0) var<storage> words: array<u32>;

@vertex
fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2(i & 1, i >> 1)) * 2 - 1, 0, 1);
}

@fragment
fn colour(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return vec4f(unpack4x8unorm(words[u32(at.y) * width + u32(at.x)]).bgr, 1);
}
`;

// Lengths are in sixteenths of a pixel. A fragment is a whole number of levels, so blending adds exactly.
const spriteShader = `
struct Sprite {
  @builtin(position) at: vec4f,
  @location(0) @interpolate(flat, either) words: vec4i,
}

@vertex
fn corner(@builtin(vertex_index) i: u32, @location(0) words: vec4i) -> Sprite {
  let size = vec2i(width, height);
  let centre = clamp(words.xy, vec2(-0x100000), vec2(0x100000)); // which no radius brings into view
  let edge = centre + (vec2i(vec2(i & 1, i >> 1)) * 2 - 1) * (words.z & 0xffff);
  let pixel = clamp((edge + 7) >> vec2(4), vec2(0), size);
  return Sprite(vec4f((vec2f(pixel) / vec2f(size) * 2 - 1) * vec2f(1, -1), 0, 1), words);
}

// part * 4096 / whole, for a part no larger than the whole, though the product may pass 32 bits.
fn share(part: u32, whole: u32) -> u32 {
  if whole < 0x100000 {
    return (part << 12) / whole;
  }
  var quotient = part / whole;
  var rest = part % whole;
  for (var bit = 0; bit < 12; bit++) {
    let carries = rest >= whole - rest;
    quotient = quotient * 2 + u32(carries);
    rest = rest * 2 - select(0, whole, carries);
  }
  return quotient;
}

@fragment
fn colour(sprite: Sprite) -> @location(0) vec4f {
  var inside = 4096u;
  if (sprite.words.z & 0x10000) != 0 {
    let radius = u32(sprite.words.z & 0xffff);
    let away = vec2u(abs(vec2i(sprite.at.xy) * 16 + 8 - sprite.words.xy));
    var left = radius * radius - away.x * away.x;
    left -= min(left, away.y * away.y);
    inside = share(left, radius * radius);
  }
  let levels = (vec3(u32(sprite.words.w)) >> vec3(16, 8, 0)) & vec3(0xff);
  return vec4f(vec3f((levels * inside * inside + 0x800000) >> vec3(24)) / 255, 0);
}
`;

/** @type {WeakMap<GPUCanvasContext, GPUDevice>} */
const configured = new WeakMap();

export class Picture {
  #device;
  #show;
  /** @type {Map<GPUTextureFormat, GPURenderPipeline>} */
  #pipelines = new Map();

  /**
   * @param {GPUDevice} device
   * @param {Show} show
   */
  constructor(device, show) {
    this.#device = device;
    this.#show = show;
  }

  /**
   * @param {string} call
   * @param {GPUCommandEncoder} encoder
   * @param {GPUBuffer} buffer
   * @param {Target} target
   */
  record(call, encoder, buffer, target) {
    const { width, height, background } = this.#show;
    const texture = target instanceof GPUTexture ? target : this.#textureOf(call, target);
    if (texture.width !== width || texture.height !== height) {
      throw new TypeError(`${call}: the texture must be ${width} by ${height}, not ${texture.width} by ${texture.height}`);
    }
    const pipeline = this.#pipelines.get(texture.format) ?? this.#makePipeline(texture.format);
    this.#pipelines.set(texture.format, pipeline);

    const clearValue = [...[16, 8, 0].map((shift) => (((background ?? 0) >> shift) & 0xff) / 255), 1];
    const pass = encoder.beginRenderPass({
      label: call,
      colorAttachments: [{ view: texture.createView(), clearValue, loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    if (background === undefined) {
      const entries = [{ binding: 0, resource: { buffer } }];
      pass.setBindGroup(0, this.#device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.draw(4);
    } else {
      pass.setVertexBuffer(0, buffer);
      pass.draw(4, Math.floor(buffer.size / spriteBytes));
    }
    pass.end();
  }

  /**
   * @param {string} call
   * @param {HTMLCanvasElement | OffscreenCanvas} canvas
   */
  #textureOf(call, canvas) {
    if (!canvas?.getContext) throw mistyped(`${call}: target`, "a canvas or a GPUTexture", canvas);
    const context = /** @type {GPUCanvasContext | null} */ (canvas.getContext("webgpu"));
    if (!context) throw new TypeError(`${call}: the canvas already has a context that is not WebGPU's`);
    const { width, height } = this.#show;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (configured.get(context) !== this.#device) {
      context.configure({ device: this.#device, format: navigator.gpu.getPreferredCanvasFormat() });
      configured.set(context, this.#device);
    }
    return context.getCurrentTexture();
  }

  /** @param {GPUTextureFormat} format */
  #makePipeline(format) {
    const { width, height, background } = this.#show, sprites = background !== undefined;
    const code = `const width = ${width};\nconst height = ${height};\n${sprites ? spriteShader : pixelShader}`;
    const module = this.#device.createShaderModule({ code });
    /** @type {GPUVertexBufferLayout} */
    const instances = { stepMode: "instance", arrayStride: spriteBytes, attributes: [{ shaderLocation: 0, offset: 0, format: "sint32x4" }] };
    /** @type {GPUBlendComponent} */
    const add = { srcFactor: "one", dstFactor: "one" };
    return this.#device.createRenderPipeline({
      layout: "auto",
      primitive: { topology: "triangle-strip" },
      vertex: { module, buffers: sprites ? [instances] : [] },
      fragment: { module, targets: [sprites ? { format, blend: { color: add, alpha: add } } : { format }] },
    });
  }
}
