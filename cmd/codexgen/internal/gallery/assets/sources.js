// The tabs that list a demo's chapters and what is generated from them.

import { find, make } from "./dom.js";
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
  ".sjon": grammar("^\\s*;.*|//.*", ":[a-z][\\w-]*"),
};

const tabs = [...find("#tabs", HTMLElement).querySelectorAll("button")];
const panel = find("#listings", HTMLElement);
let selected = tabs[0];

/** @type {Record<string, Listing[]>} by extension */
let listings = {};
let latest = 0;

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

/** @param {string} name */
export async function showSources(name) {
  const request = ++latest;
  const fetched = await (await download(`${name}.sources.json`)).json();
  if (request !== latest) return;
  listings = fetched;
  select(selected);
}

/** @param {HTMLButtonElement} chosen */
function select(chosen) {
  selected = chosen;
  for (const tab of tabs) Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
  panel.setAttribute("aria-labelledby", chosen.id);
  panel.replaceChildren(...(listings[chosen.value] ?? []).map((listing, i) => section(listing, grammars[chosen.value], i === 0)));
}

/**
 * A file is coloured only when it is opened, since optimised Go is long.
 * @param {Listing} listing
 * @param {RegExp} tokens
 * @param {boolean} open
 */
function section({ name, text }, tokens, open) {
  const lines = text.trimEnd().split(/\r?\n/);
  const code = make("pre", { tabIndex: 0 });
  const details = make("details", { open }, make("summary", {}, name, make("span", {}, ` ${lines.length} lines`)), code);
  const fill = () => lines.forEach((line) => code.append(colour(`${line}\n`, tokens)));
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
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
