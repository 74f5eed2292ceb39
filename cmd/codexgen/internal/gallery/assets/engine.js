/** @import { Pixels } from "./paint.js" */
/** @import { Methods } from "./worker.js" */

/** @typedef {"webgpu" | "wasm"} Kind */

/** The page's end of a worker. */
export class Engine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {{resolve(value: never): void, reject(error: Error): void}[]} */
  #waiting = [];
  /** @type {Pixels | undefined} */
  #spare;

  /** @param {Kind} kind */
  constructor(kind) {
    this.kind = kind;
    this.#worker.onmessage = ({ data }) => {
      const caller = this.#waiting.shift();
      if ("error" in data) caller?.reject(new Error(data.error));
      else caller?.resolve(/** @type {never} */ (data.value));
    };
    this.#worker.onerror = ({ message }) => {
      for (const caller of this.#waiting.splice(0)) caller.reject(new Error(message ?? "the engine's scripts did not load"));
    };
  }

  /**
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Parameters<Methods[M]>} args
   * @param {Transferable[]} transfer
   * @returns {Promise<Awaited<ReturnType<Methods[M]>>>}
   */
  call(method, args, transfer = []) {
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

  /** Ends the worker, even in a kernel that never ends. Calls that are waiting are never answered. */
  close() {
    this.#worker.terminate();
  }
}
