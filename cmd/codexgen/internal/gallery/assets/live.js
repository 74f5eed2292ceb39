import { find, make } from "./dom.js";

/** @typedef {{edition: string, faults: string}} News */

/**
 * Calls back with the server's news, now and whenever it changes. A hidden page
 * lets go, since a browser allows only six connections to a server.
 * @param {(news: News) => void} receive
 */
export function follow(receive) {
  /** @type {EventSource | undefined} */
  let events;
  const connect = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(new URL("../events", import.meta.url));
    events.onmessage = ({ data }) => receive(JSON.parse(data));
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

/**
 * Shows messages as the command prints them, or none if the text is empty.
 * @param {string} text
 */
export function showFaults(text) {
  const box = find("#faults", HTMLElement);
  if (box.textContent === text) return;
  const lines = text.split(/(?<=\n)/).map((line) => make("span", { className: faultClass(line) }, line));
  box.replaceChildren(...(text ? [make("pre", { tabIndex: 0 }, ...lines)] : []));
}

/** @param {string} line */
function faultClass(line) {
  if (!line.startsWith(" ")) return "message";
  if (/^ +\^~*\s*$/.test(line)) return "caret";
  return line.startsWith("    fix: ") ? "fix" : "";
}
