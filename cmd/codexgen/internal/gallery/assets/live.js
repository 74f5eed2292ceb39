import { find, make } from "./dom.js";
import { noServer } from "./download.js";

/** @typedef {{name: string, stem: string}} Link a demo, and its name in a path */
/** @typedef {{edition: string, faults: string, demos: Link[]}} News */

/**
 * Calls back with the server's news, now and whenever it changes. A hidden page
 * lets go, since a browser allows only six connections to a server.
 * @param {(news: News) => void} receive
 * @param {(why: string) => void} miss is told when the server is gone; news comes again once it is back
 */
export function follow(receive, miss) {
  /** @type {EventSource | undefined} */
  let events;
  const connect = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(new URL("../events", import.meta.url));
    events.onmessage = ({ data }) => receive(JSON.parse(data));
    events.onerror = () => miss(noServer);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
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
