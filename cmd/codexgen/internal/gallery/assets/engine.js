import { noServer } from "./download.js";

/** @import { Pixels } from "./paint.js" */
/** @import { Methods } from "./worker.js" */

/** @typedef {"webgpu" | "wasm"} Kind */

/** @type {Record<Kind, string>} */
export const titles = { webgpu: "WebGPU", wasm: "Go wasm" };

const aborted = new DOMException("the engine was closed", "AbortError");

/** The page's end of a worker. A call that fails closes it, and the others then fail with an AbortError. */
export class Engine {
  /** What it runs on, once it is open. */
  driver = "";
  closed = false;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {{resolve(value: never): void, reject(error: Error): void}[]} */
  #waiting = [];
  /** @type {Pixels | undefined} */
  #spare;

  /** @param {Kind} kind */
  constructor(kind) {
    this.kind = kind;
    this.#worker.onmessage = ({ data: { value, failure } }) => {
      if (failure) this.close(Object.assign(new Error(), failure));
      else this.#waiting.shift()?.resolve(/** @type {never} */ (value));
    };
    // A script that did not load gives no message.
    this.#worker.onerror = ({ message }) => this.close(new Error(message ?? noServer));
  }

  /**
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Parameters<Methods[M]>} args
   * @param {Transferable[]} transfer
   * @returns {Promise<Awaited<ReturnType<Methods[M]>>>}
   */
  call(method, args, transfer = []) {
    if (this.closed) return Promise.reject(aborted);
    this.#worker.postMessage({ method, args }, transfer);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /**
   * Computes a frame and paints it. The pixels are taken back for the next shot.
   * @param {number} frame
   */
  async shoot(frame) {
    const spare = this.#spare;
    this.#spare = undefined;
    const shot = await this.call("shoot", [frame, spare], spare ? [spare.buffer] : []);
    this.#spare = shot.pixels;
    return shot;
  }

  /**
   * Fails the calls that are waiting, even for a kernel that never ends, and ends the worker.
   * @param {Error} failure of the call that is under way
   */
  close(failure = aborted) {
    if (this.closed) return;
    this.closed = true;
    // Chrome draws no page while it waits to free a device, so one that is busy is left until its kernel ends or it is lost.
    const busy = this.kind === "webgpu" && failure === aborted && this.#waiting.length > 0;
    if (busy) this.#worker.onmessage = () => this.#worker.terminate();
    else this.#worker.terminate();
    this.#waiting.splice(0).forEach((caller, i) => caller.reject(i === 0 ? failure : aborted));
  }
}
