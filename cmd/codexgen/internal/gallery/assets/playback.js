/** @import { Engine, Kind } from "./engine.js" */
/** @import { Exhibit } from "./exhibit.js" */
/** @import { Shot } from "./worker.js" */

/**
 * @typedef {object} Frame
 * @property {Exhibit} demo
 * @property {number} first the frame at which the buffers were seeded
 * @property {number} number
 * @property {"planned" | "edited" | "changed"} uniforms the plan's, others, or not the same in all those frames
 * @property {Partial<Record<Kind, Shot>>} shots
 */

/**
 * @typedef {object} Audience
 * @property {(frame: Frame) => void} show
 * @property {(number: number) => void} pass is told of a frame on the way to the one that is sought
 * @property {(kind: Kind, number: number) => void} wait is told of a frame that may never end
 * @property {() => void} interrupt is told that an engine has been closed, for the sake of an earlier run
 * @property {(error: unknown, stalled: boolean) => void} fail is told why playing has stopped, and whether in a frame that it waited for
 */

/** A little under a sixtieth of a second, so that a demo has the same pace on a faster display. */
const leastInterval = 15;

/** After how many milliseconds a frame may be endless, unless the one before was nearly as slow. */
const patience = 2000;

/** Takes some engines through the frames of a demo, in step with each other. */
export class Playback {
  /** The frame that is shown or sought. */
  frame = 0;
  /** A simulation is on its way to that frame. */
  replaying = false;
  playing = false;
  #audience;
  #stepsOwed = 0;
  #wake = () => {};
  /** @type {Run | undefined} */
  #run;
  /** @type {number[] | undefined} for the settings, from the next frame on */
  #newValues;

  /** @param {Audience} audience */
  constructor(audience) {
    this.#audience = audience;
  }

  /** New settings are waiting for the frame under way to end. */
  get steering() {
    return this.#newValues !== undefined;
  }

  play() {
    this.playing = true;
    this.#wake();
  }

  /** Stops at the next frame that can be shown, even on the way to another. */
  pause() {
    this.playing = this.replaying = false;
  }

  /** Stops after one more frame. */
  step() {
    this.playing = false;
    this.#stepsOwed++;
    this.#wake();
  }

  /**
   * Changes the settings and goes on with the buffers as they are, or returns false if no frames are coming.
   * @param {number[]} values
   */
  steer(values) {
    const run = this.#run;
    if (!this.playing || !run?.shown || run.stalled || run.signal.aborted) return false;
    this.#newValues = values;
    return true;
  }

  /**
   * Goes to a frame from fresh buffers. With no engine, it only stops.
   * @param {Exhibit} demo
   * @param {number[]} values one for each setting
   * @param {Engine[]} engines
   * @param {number} frame
   */
  start(demo, values, engines, frame) {
    this.#run?.abort();
    const run = (this.#run = new Run(engines, this.#audience));
    this.frame = frame;
    this.replaying = demo.simulation && frame > 0;
    this.#stepsOwed = 0;
    this.#newValues = undefined;
    if (engines.length === 0) return;
    this.#play(run, demo, values).catch((error) => {
      if (run.signal.aborted) return;
      run.abort();
      if (error.name === "AbortError") return this.#audience.interrupt();
      this.replaying = false;
      this.#audience.fail(error, run.stalled);
    });
  }

  /**
   * @param {Run} run
   * @param {Exhibit} demo
   * @param {number[]} values
   */
  async #play(run, demo, values) {
    const first = demo.simulation ? 0 : this.frame;
    /** @type {Frame["uniforms"]} */
    let uniforms = values.every((value, i) => Object.is(value, demo.settings[i].value)) ? "planned" : "edited";
    await run.each((engine) => engine.call("start", [demo, values]));
    let number = first;
    for (; this.replaying && number < this.frame; number++) {
      await run.compute(number, (engine) => engine.call("step", [number]));
      this.#audience.pass(number);
    }
    this.replaying = false;
    for (; ; number++) {
      const began = performance.now(), newValues = this.#newValues;
      this.frame = number;
      if (newValues) {
        [this.#newValues, uniforms] = [undefined, "changed"];
        await run.each((engine) => engine.call("set", [newValues]));
      }
      const shots = await run.compute(number, async (engine) => [engine.kind, await engine.shoot(number)]);
      run.shown = true;
      this.#audience.show({ demo, first, number, uniforms, shots: Object.fromEntries(shots) });
      await this.#nextTurn(began, run.signal);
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
    while (!this.playing && this.#stepsOwed === 0) {
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
      signal.throwIfAborted();
    }
    this.#stepsOwed = Math.max(this.#stepsOwed - 1, 0);
  }
}

/** The engines' work from one start to the next. */
class Run extends AbortController {
  /** It has shown a frame. */
  shown = false;
  /** The frame under way may never end. */
  stalled = false;
  #engines;
  #audience;
  #lastTook = 0;

  /**
   * @param {Engine[]} engines
   * @param {Audience} audience
   */
  constructor(engines, audience) {
    super();
    this.#engines = engines;
    this.#audience = audience;
  }

  /**
   * @template T
   * @param {(engine: Engine) => Promise<T>} work
   */
  async each(work) {
    this.signal.throwIfAborted();
    const results = await Promise.all(this.#engines.map(work));
    this.signal.throwIfAborted();
    return results;
  }

  /**
   * Has each engine compute a frame. Nothing interrupts a kernel, so one that holds up the next run loses its engine.
   * @template T
   * @param {number} number
   * @param {(engine: Engine) => Promise<T>} work
   */
  async compute(number, work) {
    const began = performance.now();
    /** @param {Engine} engine */
    const check = (engine) => {
      const took = performance.now() - began;
      if (this.signal.aborted && took > patience) {
        engine.close();
      } else if (!this.stalled && took > patience + 3 * this.#lastTook) {
        this.stalled = true;
        this.#audience.wait(engine.kind, number);
      }
    };
    const results = await this.each((engine) => {
      const watch = setInterval(check, 100, engine);
      return work(engine).finally(() => clearInterval(watch));
    });
    [this.stalled, this.#lastTook] = [false, performance.now() - began];
    return results;
  }
}
