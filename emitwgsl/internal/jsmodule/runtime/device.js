// Devices: opening one, and turning what WebGPU would only log into errors.

/** Opens the best adapter's device, with all the shared memory that it has. Gives null if there is no adapter. */
export async function openDevice() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return null;
  const { maxComputeWorkgroupStorageSize } = adapter.limits;
  return adapter.requestDevice({ requiredLimits: { maxComputeWorkgroupStorageSize } });
}

/**
 * Says what a device runs on.
 * @param {GPUDevice} device
 */
export function adapterName({ adapterInfo: info }) {
  const name = info.description || `${info.vendor} ${info.architecture}`.trim();
  // wgpu does not count a CPU driver as a fallback.
  const software = info.isFallbackAdapter || /llvmpipe|swiftshader|basic render/i.test(name);
  return `${name}, ${software ? "a software driver" : "a GPU"}`;
}

/**
 * Throws unless one of the device's limits allows an amount.
 * @param {GPUDevice} device
 * @param {`max${string}` & keyof GPUSupportedLimits} limit
 * @param {number} amount
 * @param {string} what needs it
 */
export function requireLimit(device, limit, amount, what) {
  const most = Number(device.limits[limit]);
  if (amount > most) throw new RangeError(`${what} needs a ${limit} of ${amount}, but the device's is ${most}`);
}

/** Watches a device, since one that is lost takes work as before and reports it done at once. */
export class Watch {
  /** @type {WeakMap<GPUDevice, Watch>} */
  static #all = new WeakMap();
  #device;
  /** @type {Error | undefined} */
  #loss;
  /** @type {Set<(loss: Error) => void>} A race against device.lost would leak for as long as the device lives. */
  #waiting = new Set();

  /** @param {GPUDevice} device */
  static of(device) {
    const watch = Watch.#all.get(device) ?? new Watch(device);
    Watch.#all.set(device, watch);
    return watch;
  }

  /** @param {GPUDevice} device */
  constructor(device) {
    this.#device = device;
    void device.lost.then(({ message, reason }) => {
      this.#loss = Object.assign(new Error(`the WebGPU device was lost: ${message.trim() || reason}`), { name: "DeviceLostError" });
      for (const reject of this.#waiting) reject(this.#loss);
    });
  }

  throwIfLost() {
    if (this.#loss) throw this.#loss;
  }

  /**
   * Waits for one of the device's promises, and rejects if the device is lost.
   * @template T
   * @param {Promise<T>} promise
   * @returns {Promise<T>}
   */
  wait(promise) {
    return new Promise((resolve, reject) => {
      if (this.#loss) reject(this.#loss);
      this.#waiting.add(reject);
      void promise.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
  }

  /**
   * Calls work at once. The promise rejects if the device refuses any of it.
   * @template T
   * @param {() => T} work
   */
  check(work) {
    /** @type {GPUErrorFilter[]} */
    const filters = ["validation", "out-of-memory", "internal"];
    let result, scopes;
    this.throwIfLost();
    for (const filter of filters) this.#device.pushErrorScope(filter);
    try {
      result = work();
    } finally {
      scopes = Promise.all(filters.map(() => this.#device.popErrorScope()));
    }
    return this.wait(scopes).then((errors) => {
      const error = errors.find(Boolean);
      if (error) throw new Error(error.message.trim());
      return result;
    });
  }
}
