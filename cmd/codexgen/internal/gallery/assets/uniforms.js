// The inputs for the numbers that the plan gives.

import { find, keep, make, setChildren } from "./dom.js";
import { NumberField } from "./field.js";
import { readInteger, readReal, spellReal } from "./numbers.js";

/** @import { Exhibit, Setting } from "./exhibit.js" */

/** @typedef {{row: HTMLElement, value: number, reset(): void}} Control */

export class Uniforms {
  #change;
  #form = find("#uniforms", HTMLElement);
  #reset = make("button", { id: "reset", type: "button" }, "Reset to the plan");
  /** @type {Map<string, Control>} A control outlasts a save, with what has been typed in it, unless the plan's own number changes. */
  #controls = new Map();
  /** @type {Map<string, HTMLFieldSetElement>} */
  #groups = new Map();
  /** @type {Control[]} one for each setting */
  #shown = [];

  /** @param {(setting?: Setting) => void} change is told which setting has changed, or of none when all are reset */
  constructor(change) {
    this.#change = change;
    this.#reset.onclick = () => {
      for (const control of this.#controls.values()) control.reset();
      change();
    };
  }

  /** One for each setting. */
  get values() {
    return this.#shown.map(({ value }) => value);
  }

  /** @param {Exhibit} demo */
  show({ settings }) {
    /** @type {Map<HTMLFieldSetElement, Element[]>} */
    const rows = new Map();
    /** @type {Map<string, number[]>} A pass is known by its entry, and by how many before it have the same. */
    const passes = new Map();
    this.#shown = settings.map((setting) => {
      const { pass, entry, name, type, value, once } = setting;
      const alike = keep(passes, entry, () => []);
      if (!alike.includes(pass)) alike.push(pass);
      const passKey = `${entry} ${alike.length}`;
      const group = keep(this.#groups, passKey, () => make("fieldset", {}, make("legend", {}, entry)));
      const control = keep(this.#controls, [passKey, once, name, type, value].join(" "), () => this.#makeControl(setting));
      keep(rows, group, () => [group.children[0]]).push(control.row);
      return control;
    });
    for (const [group, children] of rows) setChildren(group, children);
    setChildren(this.#form, rows.size > 0 ? [...rows.keys(), this.#reset] : []);
  }

  /**
   * @param {Setting} setting
   * @returns {Control}
   */
  #makeControl(setting) {
    const { name, type, value: planned } = setting;
    const input = make("input", { name, type: type === "bool" ? "checkbox" : "text", autocomplete: "off", spellcheck: false });
    const reason = make("p", { id: `reason-${this.#controls.size}`, className: "reason", role: "alert" });
    /** @param {number} value */
    const apply = (value) => {
      if (Object.is(value, control.value)) return;
      control.value = value;
      this.#change(setting);
    };
    const [read, spell] = type === "f32" ? [readReal, spellReal] : [readInteger, String];
    const field = type === "bool" ? undefined : new NumberField(input, reason, { read, spell, apply });
    if (!field) input.oninput = () => apply(Number(input.checked));
    const control = {
      row: make("div", {}, make("label", {}, make("span", {}, name), input), reason),
      value: planned,
      reset() {
        control.value = planned;
        if (field) field.set(spell(planned));
        else input.checked = planned !== 0;
      },
    };
    control.reset();
    return control;
  }
}
