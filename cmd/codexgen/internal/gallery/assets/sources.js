// The tabs that list a demo's chapters and what is generated from them.

import { find, keep, make, setChildren, setText } from "./dom.js";
import { download } from "./download.js";

/** @typedef {{name: string, text: string}} Listing */

/**
 * @param {string} comment
 * @param {string} keywords
 */
function grammar(comment, keywords) {
  const number = /(?<![\w-])\d(?:\w|\.\d)*/.source;
  return new RegExp(`(?<comment>${comment})|(?<![\\w-])(?<keyword>${keywords})(?![\\w-])|(?<number>${number})`, "g");
}

/** @type {Record<string, RegExp>} */
const grammars = {
  ".codex": grammar("^ \\S.*", "^Chapter:.*|^Section:.*|cites|chapter|let|in|if|then|else|act|end|when|is|otherwise|record"),
  ".wgsl": grammar("//.*", "@\\w+|fn|let|var|const|override|struct|if|else|loop|for|while|break|continue|return"),
  ".go": grammar("//.*", "package|import|func|type|struct|var|const|if|else|for|range|switch|case|break|continue|return"),
  ".js": grammar("//.*", "import|from|export|default|const|new|true|false"),
  ".sjon": grammar("^\\s*;.*|//.*", ":[a-z][\\w-]*"),
};

const tabs = [...find("#tabs", HTMLElement).querySelectorAll("button")];
const panel = find("#listings", HTMLElement);
let selected = tabs[0];

/** @type {Record<string, Listing[]>} by extension */
let listings = {};
let latest = 0;
/** @type {Map<string, Section>} By file. A section outlasts a save and a change of tab, open or closed. */
const sections = new Map();

for (const [i, tab] of tabs.entries()) {
  tab.onclick = () => select(tab);
  tab.onkeydown = (event) => {
    const to = { ArrowLeft: i - 1, ArrowRight: i + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    select(tabs[(to + tabs.length) % tabs.length]);
    selected.focus();
  };
}

/** @param {string} file */
export async function showSources(file) {
  const request = ++latest;
  const fetched = await (await download(file)).json();
  if (request !== latest) return;
  listings = fetched;
  select(selected);
}

/** @param {HTMLButtonElement} chosen */
function select(chosen) {
  selected = chosen;
  for (const tab of tabs) Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
  panel.setAttribute("aria-labelledby", chosen.id);
  const names = (listings[chosen.value] ?? []).map(({ name }) => name);
  setChildren(panel, names.map((name, i) => {
    // Chapters in two folders may have one name.
    const key = `${name}/${names.slice(0, i).filter((earlier) => earlier === name).length}`;
    const section = keep(sections, key, () => new Section(name, grammars[chosen.value], i === 0));
    section.show(listings[chosen.value][i].text);
    return section.element;
  }));
}

/** A file is coloured only while it is open, since optimised Go is long. */
class Section {
  #count = make("span", {});
  #code = make("pre", { tabIndex: 0 });
  #tokens;
  #text = "";
  #coloured = "";

  /**
   * @param {string} name
   * @param {RegExp} tokens
   * @param {boolean} open
   */
  constructor(name, tokens, open) {
    this.#tokens = tokens;
    this.element = make("details", { open }, make("summary", {}, name, this.#count), this.#code);
    this.element.ontoggle = () => this.show(this.#text);
  }

  /** @param {string} text */
  show(text) {
    const lines = text.trimEnd().split(/\r?\n/);
    this.#text = text;
    setText(this.#count, ` ${lines.length} lines`);
    if (!this.element.open || this.#coloured === text) return;
    const coloured = new DocumentFragment();
    for (const line of lines) coloured.append(colour(`${line}\n`, this.#tokens));
    this.#code.replaceChildren(coloured);
    this.#coloured = text;
  }
}

/**
 * @param {string} line
 * @param {RegExp} tokens
 */
function colour(line, tokens) {
  const element = make("span", { className: "line" });
  let end = 0;
  for (const { 0: token, index, groups = {} } of line.matchAll(tokens)) {
    const className = Object.keys(groups).find((kind) => groups[kind]);
    element.append(line.slice(end, index), make("span", { className }, token));
    end = index + token.length;
  }
  element.append(line.slice(end));
  return element;
}
