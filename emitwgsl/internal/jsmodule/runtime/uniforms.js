// Uniforms: keeping each call's own until its encoder has been submitted.

import { requireLimit } from "./device.js";

/** Nothing tells of a submit, so an encoder keeps its lane until this many others have come. */
const lanes = 64;

/**
 * A write to a buffer takes effect before all that is submitted after it, so calls cannot share a place. Each
 * writes further along its encoder's lane, and records a copy from there to the buffer that the shader reads.
 */
export class UniformLanes {
  #device;
  #label;
  #laneBytes = 0;
  /** @type {GPUBuffer[]} The last is in use. Encoders may still copy from the others. */
  #stores = [];
  #encodersSeen = 0;
  /** @type {WeakMap<GPUCommandEncoder, {turn: number, usedBytes: number}>} */
  #leases = new WeakMap();

  /**
   * @param {GPUDevice} device
   * @param {string} label
   * @param {number} size the most bytes that one call has
   */
  constructor(device, label, size) {
    this.#device = device;
    this.#label = label;
    /** What the shader reads. */
    this.bound = device.createBuffer({ label, size, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  }

  /**
   * Records that the bound buffer takes these words.
   * @param {string} call
   * @param {GPUCommandEncoder} encoder
   * @param {Int32Array<ArrayBuffer>} words
   */
  load(call, encoder, words) {
    const lease = this.#leases.get(encoder) ?? { turn: this.#encodersSeen++, usedBytes: 0 };
    this.#leases.set(encoder, lease);
    if (this.#encodersSeen - lease.turn > lanes) {
      throw new Error(`${call}: this encoder's uniforms are gone, as ${lanes} others have been used since its first call`);
    }
    const end = lease.usedBytes + words.byteLength;
    if (end > this.#laneBytes) this.#widen(call, end);
    const store = this.#stores[this.#stores.length - 1];
    const offset = (lease.turn % lanes) * this.#laneBytes + lease.usedBytes;
    this.#device.queue.writeBuffer(store, offset, words);
    encoder.copyBufferToBuffer(store, offset, this.bound, 0, words.byteLength);
    lease.usedBytes = end;
  }

  /**
   * Widens every lane at once, so that a loop of like frames allocates only in its first.
   * @param {string} call
   * @param {number} bytes
   */
  #widen(call, bytes) {
    const laneBytes = Math.max(2 ** Math.ceil(Math.log2(bytes)), 1024), size = lanes * laneBytes;
    requireLimit(this.#device, "maxBufferSize", size, `${call}: so long an encoder`);
    const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.#stores.push(this.#device.createBuffer({ label: this.#label, size, usage }));
    this.#laneBytes = laneBytes;
  }

  destroy() {
    for (const buffer of [this.bound, ...this.#stores]) buffer.destroy();
  }
}
