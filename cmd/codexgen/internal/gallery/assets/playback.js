/** @import { Engine, Kind } from "./engine.js" */
/** @import { Exhibit, Shot } from "./worker.js" */

/**
 * @typedef {object} Frame
 * @property {Exhibit} demo
 * @property {number} first the frame at which the buffers were seeded
 * @property {number} number
 * @property {Partial<Record<Kind, Shot>>} shots
 */

/**
 * @typedef {object} Audience
 * @property {(frame: Frame) => void} show
 * @property {(number: number) => void} pass is told of a frame on the way to the one that is sought
 * @property {(error: unknown) => void} fail
 */

/** A little under a sixtieth of a second, so that a demo has the same pace on a faster display. */
const leastInterval = 15;

/** Takes some engines through the frames of a demo, in step with each other. */
export class Playback {
  /** The frame that is shown or sought. */
  frame = 0;
  #audience;
  #playing = false;
  #stepsOwed = 0;
  #wake = () => {};
  #run = new AbortController();
  /** @type {Exhibit | undefined} */
  #demo;
  /** @type {Engine[]} */
  #engines = [];

  /** @param {Audience} audience */
  constructor(audience) {
    this.#audience = audience;
  }

  get playing() {
    return this.#playing;
  }

  set playing(playing) {
    this.#playing = playing;
    this.#wake();
  }

  step() {
    this.#stepsOwed++;
    this.#wake();
  }

  /**
   * @param {Exhibit} demo
   * @param {Engine[]} engines
   */
  use(demo, engines) {
    this.#demo = demo;
    this.#engines = engines;
    this.#restart();
  }

  /**
   * Changes a uniform. A simulation that is playing goes on from where it is, if it can feel the change.
   * @param {number} pass
   * @param {number} uniform
   * @param {number} value
   */
  setUniform(pass, uniform, value) {
    if (!this.#demo) return;
    const { once, uniforms } = this.#demo.passes[pass];
    uniforms[uniform].value = value;
    if (once || !this.#playing) return this.#restart();
    for (const engine of this.#engines) engine.call("setUniform", [pass, uniform, value]).catch(this.#audience.fail);
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = frame;
    this.#stepsOwed = 0;
    this.#run.abort();
    const { signal } = (this.#run = new AbortController());
    if (!this.#demo || this.#engines.length === 0) return;
    this.#play(this.#demo, this.#engines, signal).catch((error) => signal.aborted || this.#audience.fail(error));
  }

  /** A simulation that is playing starts over, since catching up could take long. */
  #restart() {
    this.seek(this.#playing && this.#demo?.simulation ? 0 : this.frame);
  }

  /**
   * @param {Exhibit} demo
   * @param {Engine[]} engines
   * @param {AbortSignal} signal
   */
  async #play(demo, engines, signal) {
    /**
     * @template T
     * @param {(engine: Engine) => Promise<T>} work
     */
    const onEach = async (work) => {
      signal.throwIfAborted();
      const results = await Promise.all(engines.map(work));
      signal.throwIfAborted();
      return results;
    };
    const sought = this.frame;
    const first = demo.simulation ? 0 : sought;
    await onEach((engine) => engine.call("start", [demo]));
    for (let number = first; number < sought; number++) {
      await onEach((engine) => engine.call("step", [number]));
      this.#audience.pass(number);
    }
    for (let number = sought; ; number++) {
      const began = performance.now();
      const shots = await onEach(async (engine) => [engine.kind, await engine.shoot(number)]);
      this.frame = number;
      this.#audience.show({ demo, first, number, shots: Object.fromEntries(shots) });
      await this.#nextTurn(began, signal);
    }
  }

  /**
   * @param {number} began when the last frame did
   * @param {AbortSignal} signal
   */
  async #nextTurn(began, signal) {
    do await new Promise(requestAnimationFrame);
    while (performance.now() - began < leastInterval);
    signal.throwIfAborted();
    while (!this.#playing && this.#stepsOwed === 0) {
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
      signal.throwIfAborted();
    }
    this.#stepsOwed = Math.max(this.#stepsOwed - 1, 0);
  }
}
