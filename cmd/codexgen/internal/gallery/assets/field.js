import { setText } from "./dom.js";

/** @import { Reader } from "./numbers.js" */

/** A box for a number, which takes effect only when it is complete: on Enter, or on leaving the box. */
export class NumberField {
  #input;
  #reason;
  #read;
  #apply;
  /** How the number that is in effect is spelt. */
  #text = "";
  #typing = false;

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLElement} reason where to say why a text is refused
   * @param {{read: Reader, spell: (value: number) => string, apply: (value: number) => void}} use
   */
  constructor(input, reason, { read, spell, apply }) {
    this.#input = input;
    this.#reason = reason;
    this.#read = read;
    this.#apply = apply;
    input.setAttribute("aria-describedby", reason.id);
    input.oninput = () => {
      const text = input.value.trim(), value = read(text);
      this.#typing = true;
      // What one more digit would mend, such as - or 0x, is only unfinished.
      this.#refuse(typeof value === "string" && typeof read(`${text}0`) === "string" ? value : "");
    };
    input.onblur = () => this.#typing && this.#enter();
    input.onkeydown = (event) => {
      const value = read(input.value.trim()), by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Enter") this.#enter();
      else if (event.key === "Escape") this.set(this.#text);
      else if (!by || typeof value === "string" || typeof read(spell(value + by)) === "string") return;
      else this.#enter(spell(value + by));
      event.preventDefault();
    };
  }

  /**
   * Shows the number that is in effect, unless another is being typed.
   * @param {string} text
   */
  follow(text) {
    if (this.#typing) this.#text = text;
    else this.set(text);
  }

  /** @param {string} text */
  set(text) {
    const input = this.#input;
    [this.#text, this.#typing] = [text, false];
    this.#refuse("");
    if (input.value === text) return;
    const selected = input === document.activeElement && input.selectionStart !== input.selectionEnd;
    input.value = text;
    if (selected) input.select();
  }

  #enter(text = this.#input.value.trim()) {
    const value = this.#read(text);
    if (typeof value === "string") return this.#refuse(value);
    this.set(text);
    this.#apply(value);
  }

  /** @param {string} reason */
  #refuse(reason) {
    setText(this.#reason, reason);
    this.#input.ariaInvalid = reason ? "true" : null;
  }
}
