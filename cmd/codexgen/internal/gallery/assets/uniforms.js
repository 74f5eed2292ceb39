// The inputs for the numbers that the plan gives.

import { find, make } from "./dom.js";

/** @import { Demo, Uniform } from "./host.js" */

/** @type {Map<string, number>} What has been typed. It outlasts a reload, unless the plan's own number changes. */
const edits = new Map();

const form = find("#uniforms", HTMLFormElement);
form.addEventListener("submit", (event) => event.preventDefault());

/**
 * Shows the inputs of a demo that has just been fetched, and gives it the earlier edits.
 * @param {Demo} demo
 * @param {(pass: number, uniform: number, value: number) => void} change
 */
export function showUniforms(demo, change) {
  const groups = demo.passes.flatMap(({ entry, uniforms }, pass) => {
    const fields = uniforms.flatMap((uniform, i) => {
      if (uniform.frame) return [];
      const key = [pass, entry, uniform.name, uniform.type, uniform.value].join(" ");
      const input = makeInput(uniform, (value) => {
        edits.set(key, value);
        change(pass, i, value);
      });
      uniform.value = edits.get(key) ?? uniform.value;
      if (edits.has(key)) Object.assign(input, uniform.type === "bool" ? { checked: uniform.value !== 0 } : { value: uniform.value });
      return [make("label", {}, make("span", {}, uniform.name), input)];
    });
    return fields.length > 0 ? [make("fieldset", {}, make("legend", {}, entry), ...fields)] : [];
  });
  const reset = make("button", { type: "reset" }, "Reset to the plan");
  form.replaceChildren(...groups, ...(groups.length > 0 ? [reset] : []));
}

// The event comes before the inputs are reset.
form.onreset = () => setTimeout(() => form.querySelectorAll("input").forEach((input) => input.dispatchEvent(new Event("input"))));

/**
 * @param {Uniform} uniform
 * @param {(value: number) => void} change
 */
function makeInput({ name, type, value }, change) {
  if (type === "bool") {
    const box = make("input", { name, type: "checkbox", defaultChecked: value !== 0 });
    box.oninput = () => change(Number(box.checked));
    return box;
  }
  const range = type === "f32" ? { step: "any" } : { min: String(-(2 ** 31)), max: String(2 ** 31 - 1) };
  const input = make("input", { name, type: "number", required: true, defaultValue: type === "f32" ? shortest(value) : String(value), ...range });
  input.oninput = () => input.validity.valid && change(input.valueAsNumber);
  return input;
}

/**
 * Spells a binary32 in the fewest digits that give it back.
 * @param {number} real
 */
function shortest(real) {
  let digits = 1;
  while (Math.fround(Number(real.toPrecision(digits))) !== Math.fround(real)) digits++;
  return String(Number(real.toPrecision(digits)));
}
