// Uses the modules as a page would. It is both run and given to tsc, so a
// line after @ts-expect-error shows that the types catch that mistake too.

import { OddTextU1 } from "./OddTextU1.js";
import { Promise_ } from "./Promise.js";
import { Ramp } from "./Ramp.js";
import { CountDemo } from "./count.demo.js";
import { FarDemo } from "./far.demo.js";
import { PixelsDemo } from "./pixels.demo.js";
import { SpritesDemo } from "./sprites.demo.js";

const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

/** @type {GPUDevice} */
let device;
/** @type {Ramp} */
let ramp;

const makeBuffer = (words = 4) => device.createBuffer({ size: words * 4, usage: STORAGE | COPY_SRC });

/** @param {(encoder: GPUCommandEncoder) => void} record */
function submit(record) {
  const encoder = device.createCommandEncoder();
  record(encoder);
  device.queue.submit([encoder.finish()]);
}

/**
 * @param {number} size
 * @param {(encoder: GPUCommandEncoder, copy: GPUBuffer) => void} fill
 */
async function download(size, fill) {
  const copy = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  submit((encoder) => fill(encoder, copy));
  await copy.mapAsync(GPUMapMode.READ);
  return copy.getMappedRange();
}

/** @param {GPUBuffer} buffer */
async function read(buffer) {
  return new Int32Array(await download(buffer.size, (encoder, copy) => encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size)));
}

/**
 * @param {ArrayLike<unknown>} got
 * @param {ArrayLike<unknown>} want
 */
function same(got, want) {
  const at = Array.from(want).findIndex((value, i) => value !== got[i]);
  if (at >= 0 || got.length !== want.length) throw new Error(`at ${at}, got ${got[at]} of ${got.length}; want ${want[at]} of ${want.length}`);
}

/**
 * @param {RegExp} message
 * @param {() => unknown} work
 */
async function fails(message, work) {
  try {
    await work();
  } catch (error) {
    if (message.test(String(error))) return;
    throw new Error(`got ${error}; want ${message}`, { cause: error });
  }
  throw new Error(`got no error; want ${message}`);
}

/**
 * Counts the buffers, shaders and pipelines that work makes.
 * @param {() => unknown} work
 */
async function creations(work) {
  const methods = /** @type {const} */ (["createBuffer", "createShaderModule", "createComputePipeline", "createRenderPipeline"]);
  let count = 0;
  for (const name of methods) {
    const method = device[name];
    Reflect.set(device, name, (/** @type {unknown[]} */ ...args) => (count++, Reflect.apply(method, device, args)));
  }
  await work();
  for (const name of methods) Reflect.deleteProperty(device, name);
  return count;
}

/** @param {{width: number, height: number}} size */
function makeTexture({ width, height }) {
  return device.createTexture({ size: [width, height], format: "rgba8unorm", usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });
}

/** Opens a device with WebGPU's default limits. */
async function plainDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("no adapter");
  return adapter.requestDevice();
}

const checks = {
  async "calls in one submission keep their own uniforms and threads"() {
    const dst = makeBuffer();
    submit((encoder) => {
      ramp.addTo(encoder, 3, { dst, stepSize: 2.5, twice: true });
      ramp.addTo(encoder, 2, { dst, stepSize: 100, twice: false });
      ramp.addTo(encoder, 0, { dst, stepSize: 1, twice: false });
    });
    same(await read(dst), [104, 210, 14, 0]);
  },

  async "64 encoders may wait for one submit, however long"() {
    const dst = makeBuffer(1), encoders = Array.from({ length: 64 }, () => device.createCommandEncoder());
    for (const encoder of encoders) ramp.addTo(encoder, 1, { dst, stepSize: encoders.indexOf(encoder) * 1e5, twice: false });
    for (let i = 1; i <= 300; i++) ramp.addTo(encoders[0], 1, { dst, stepSize: i, twice: false });
    device.queue.submit(encoders.map((encoder) => encoder.finish()));
    same(await read(dst), [(63 * 64 / 2) * 1e5 + 300 * 301 / 2]);
  },

  async "an encoder that has waited longer is refused"() {
    const args = { dst: makeBuffer(), stepSize: 1, twice: false }, old = device.createCommandEncoder();
    ramp.addTo(old, 1, args);
    for (let i = 0; i < 64; i++) ramp.addTo(device.createCommandEncoder(), 1, args);
    await fails(/Ramp.addTo: this encoder's uniforms are gone/, () => ramp.addTo(old, 1, args));
  },

  async "a buffer may be a range, and an Integer a bit pattern"() {
    const buffer = makeBuffer(66);
    submit((encoder) => {
      ramp.addTo(encoder, 64, { dst: { buffer, size: 4 }, stepSize: 9, twice: false });
      ramp.shift(encoder, 64, { dst: { buffer, offset: 256 }, src: { buffer, size: 256 }, bias: 0xffffffff });
    });
    same(await read(buffer), [9, ...Array(63).fill(0), 8, -1]);
  },

  async "an entry with axes takes a list"() {
    const out = makeBuffer(16);
    submit((encoder) => ramp.place(encoder, [3, 3], { out }, { workgroup: [4, 2] }));
    same(await read(out), [1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0]);
  },

  async "a mistake is named, and records nothing"() {
    const dst = makeBuffer(128), src = makeBuffer(), e = device.createCommandEncoder(), args = { dst, stepSize: 1, twice: true };
    // @ts-expect-error
    await fails(/^TypeError: Ramp.addTo: stepSize is missing/, () => ramp.addTo(e, 1, { dst, twice: true }));
    // @ts-expect-error
    await fails(/no place for size; it takes { dst, stepSize, twice }/, () => ramp.addTo(e, 1, { ...args, size: 1 }));
    // @ts-expect-error
    await fails(/stepSize must be a number, not "2"/, () => ramp.addTo(e, 1, { ...args, stepSize: "2" }));
    // @ts-expect-error
    await fails(/twice must be true or false, not 1/, () => ramp.addTo(e, 1, { ...args, twice: 1 }));
    // @ts-expect-error
    await fails(/dst must be a GPUBuffer.*not .object Int32Array/, () => ramp.addTo(e, 1, { ...args, dst: new Int32Array(4) }));
    // @ts-expect-error
    await fails(/dst has no place for length/, () => ramp.addTo(e, 1, { ...args, dst: { buffer: dst, length: 4 } }));
    // @ts-expect-error
    await fails(/encoder must be a GPUCommandEncoder/, () => ramp.addTo(device, 1, args));
    // @ts-expect-error
    await fails(/threads must be a whole number.*not .2, 2./, () => ramp.addTo(e, [2, 2], args));
    // @ts-expect-error
    await fails(/options has no place for group/, () => ramp.addTo(e, 1, args, { group: 4 }));
    // @ts-expect-error
    await fails(/Ramp.create: device is missing/, () => Ramp.create());
    // @ts-expect-error
    await fails(/await Ramp.create/, () => new Ramp());

    await fails(/stepSize must be a number that fits 32 bits/, () => ramp.addTo(e, 1, { ...args, stepSize: 1e39 }));
    for (const bias of [1.5, 2 ** 32, NaN]) await fails(/bias must be a whole number/, () => ramp.shift(e, 1, { dst, src, bias }));
    for (const n of [-1, 0.5, 2 ** 31]) await fails(/threads must be a whole number/, () => ramp.addTo(e, n, args));
    await fails(/dst and src overlap/, () => ramp.shift(e, 1, { dst, src: dst, bias: 0 }));
    await fails(/dst and src overlap/, () => ramp.shift(e, 1, { dst: { buffer: dst, size: 260 }, src: { buffer: dst, offset: 256 }, bias: 0 }));
    await fails(/dst.size must be .* to 512, not 516/, () => ramp.addTo(e, 1, { ...args, dst: { buffer: dst, size: 516 } }));
    await fails(/dst.size must be one or more words/, () => ramp.addTo(e, 1, { ...args, dst: { buffer: dst, size: 6 } }));
    const unbindable = device.createBuffer({ size: 4, usage: COPY_DST });
    await fails(/dst must be made with GPUBufferUsage.STORAGE/, () => ramp.addTo(e, 1, { ...args, dst: unbindable }));
    device.queue.submit([e.finish()]);
    same(await read(dst), Array(128).fill(0));
  },

  async "a limit that the device lacks is named"() {
    const out = makeBuffer(), e = device.createCommandEncoder();
    await fails(/maxComputeWorkgroupSizeZ of 65, but the device's is 64/, () => ramp.place(e, 1, { out }, { workgroup: [1, 1, 65] }));
    await fails(/maxComputeInvocationsPerWorkgroup of 512/, () => ramp.place(e, 1, { out }, { workgroup: [32, 16] }));
    await fails(/maxComputeWorkgroupsPerDimension of 65536/, () => ramp.place(e, [1, 65536], { out }));
    await fails(/minStorageBufferOffsetAlignment/, () => ramp.place(e, 1, { out: { buffer: out, offset: 4 } }));
    const huge = makeBuffer(2 ** 25 + 1);
    await fails(/out needs a maxStorageBufferBindingSize/, () => ramp.place(e, 1, { out: huge }));
    huge.destroy();
  },

  async "shared memory has the size that is needed or stated, if the device allows"() {
    const out = makeBuffer(3), demo = await FarDemo.create();
    submit((encoder) => {
      ramp.roomy(encoder, 3, { out }, { sharedWords: 1 });
      ramp.far(encoder, 2, { out, word: 4096 });
      ramp.far(encoder, 1, { out, word: 4096 }, { sharedWords: 4097 });
    });
    demo.step();
    same([...(await read(out)), ...(await demo.read("out"))], [9, 0, 8, 9]);
    demo.destroy();
    await demo.device.lost;

    const plain = await plainDevice(), small = await Ramp.create(plain);
    const args = { out: plain.createBuffer({ size: 4, usage: STORAGE }) };
    await fails(/Ramp.roomy: .* maxComputeWorkgroupStorageSize of 24576/, () => small.roomy(plain.createCommandEncoder(), 1, args));
    await fails(/Ramp.far: .* maxComputeWorkgroupStorageSize of 20000/, () => FarDemo.create(plain));
    // @ts-expect-error
    await fails(/no place for sharedWords/, () => small.place(plain.createCommandEncoder(), 1, args, { sharedWords: 1 }));
  },

  async "names meet none of JavaScript's or the module's"() {
    const odd = await OddTextU1.create(device), promise = await Promise_.create(device), out = makeBuffer();
    submit((encoder) => {
      promise.new(encoder, 4, { out });
      promise.idle(encoder, 4);
      odd.then_(encoder, 3, { out });
      odd.constructor_(encoder, 2, { workgroup: out }, { workgroup: 2 });
      odd.destroy_(encoder, 1, { constructor: out, new: 1, toString: 2, toString_2: 3, größe: 4 });
    });
    odd.destroy();
    same(await read(out), [1234, 5, 6, 7]);
    await fails(/called after destroy/, () => odd.then_(device.createCommandEncoder(), 1, { out }));
  },

  async "a demo is seeded, steps, swaps and starts over"() {
    const demo = await CountDemo.create(device);
    same(await demo.read("lastSum"), [1, 2, 3, -1]);
    for (let round = 0; round < 2; round++) {
      for (let i = 0; i < 3; i++) demo.step();
      same([demo.frame, ...(await demo.read("nextSum")), ...(await demo.read("constructor"))], [3, 312, 323, 334, 300, 7]);
      demo.reset();
      same(await demo.read("nextSum"), [0, 0, 0, 0]);
    }
    demo.frame = 7;
    demo.uniforms.addTo.twice = true;
    demo.uniforms.addTo_2.stepSize = 500;
    demo.write("lastSum", new Uint32Array([8]));
    demo.step();
    same(await read(demo.buffers.nextSum), [1129, 143, 164, 100]);

    // @ts-expect-error
    demo.uniforms.addTo_2.twice = 1;
    await fails(/Ramp.addTo: twice must be true or false/, () => demo.step());
    same([demo.frame, ...(await demo.read("nextSum"))], [8, 1129, 143, 164, 100]);
    // @ts-expect-error
    await fails(/must be one of .*lastSum.*not "sum"/, () => demo.read("sum"));
    // @ts-expect-error
    await fails(/words must be an Int32Array/, () => demo.write("lastSum", [1]));
    await fails(/words has 5, but lastSum holds 4/, () => demo.write("lastSum", new Int32Array(5)));
    // @ts-expect-error
    await fails(/the plan shows no picture/, () => demo.draw(makeTexture({ width: 1, height: 1 })));
    demo.destroy();
    await fails(/used after destroy/, () => demo.step());
  },

  async "what WebGPU would only log is thrown"() {
    const demo = await CountDemo.create(device);
    demo.buffers.nextSum.destroy();
    demo.step();
    await fails(/destroyed|invalid/, () => demo.finished());
    await fails(/destroyed|invalid/, () => demo.step());
  },

  async "pictures are those that Go draws"() {
    for (const [name, Demo] of Object.entries({ pixels: PixelsDemo, sprites: SpritesDemo })) {
      const want = new Uint8Array(await (await fetch(new URL(`${name}.rgba`, import.meta.url))).arrayBuffer());
      const demo = await Demo.create(device), { width, height } = demo, texture = makeTexture(demo);
      demo.step();
      demo.draw(texture);
      const drawn = await download(want.length, (e, buffer) => e.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: width * 4 }, [width, height]));
      same(new Uint8Array(drawn), want);
      await fails(/must be 64 by 30, not 2 by 3/, () => demo.draw(makeTexture({ width: 2, height: 3 })));
      if (globalThis.document) {
        const canvas = document.createElement("canvas");
        canvas.getContext("2d");
        await fails(/already has a context that is not WebGPU's/, () => demo.draw(canvas));
      }
      await demo.finished();
    }
  },

  async "a steady loop creates nothing"() {
    const count = await CountDemo.create(device), sprites = await SpritesDemo.create(device);
    const texture = makeTexture(sprites), dst = makeBuffer(), fresh = await Ramp.create(device);
    /** @param {number} calls */
    const frame = async (calls) => {
      submit((encoder) => Array.from({ length: calls }, (_, i) => fresh.addTo(encoder, 1 + (i % 3), { dst, stepSize: i, twice: true })));
      count.step();
      sprites.step();
      sprites.draw(texture);
    };
    same([(await creations(() => frame(200).then(() => count.read("nextSum")))) > 0], [true]);
    const later = await creations(async () => {
      for (let i = 0; i < 70; i++) await frame(i < 2 ? 200 : 3);
      await count.read("nextSum");
    });
    same([later], [0]);
  },

  async "a lost device is noticed"() {
    const lost = /^DeviceLostError: the WebGPU device was lost: ./, doomed = await plainDevice();
    const demo = await CountDemo.create(doomed), chapter = await Promise_.create(doomed);
    demo.step();
    doomed.destroy();
    await fails(lost, () => demo.finished());
    await fails(lost, () => demo.read("nextSum"));
    await fails(lost, () => demo.step());
    await fails(lost, () => chapter.new(doomed.createCommandEncoder(), 1, { out: demo.buffers.nextSum }));
    await fails(lost, () => CountDemo.create(doomed));
  },
};

/** Stands for a demo, whose warnings tell how each check went. */
export default {
  /** @param {GPUDevice} given */
  async create(given) {
    const warnings = [];
    device = given;
    ramp = await Ramp.create(device);
    for (const [name, check] of Object.entries(checks)) {
      device.pushErrorScope("validation");
      const thrown = await check().catch((error) => error.stack);
      const logged = await device.popErrorScope();
      warnings.push(`${name}\n${thrown ?? logged?.message ?? ""}`);
    }
    return { warnings, destroy() {} };
  },
};
