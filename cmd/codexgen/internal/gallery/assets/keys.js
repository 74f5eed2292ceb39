// Keys that work wherever the focus is, unless the control that has it needs them.

/**
 * For each key, the controls that always keep it, and those that do when they were reached with the keyboard.
 * @type {Record<string, {always: string, byKeyboard: string}>}
 */
const keepers = {
  " ": { always: ":not(*)", byKeyboard: "button, summary, [type=checkbox]" },
  ArrowRight: { always: "[type=text], pre", byKeyboard: "[type=radio], [role=tab]" },
};

/** @param {{" ": () => void, ArrowRight: () => void}} actions */
export function bindKeys(actions) {
  let pointed = false;
  addEventListener("pointerdown", () => (pointed = true), { capture: true });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Tab") pointed = false;
    if ((key !== " " && key !== "ArrowRight") || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const { always, byKeyboard } = keepers[key];
    if (target instanceof Element && (target.matches(always) || (!pointed && target.matches(byKeyboard)))) return;
    event.preventDefault();
    event.stopPropagation();
    actions[key]();
  }, { capture: true });
}
