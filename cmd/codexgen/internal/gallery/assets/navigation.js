// Keeps a demo's address and its links true.

import { find, setText } from "./dom.js";

/** @import { Link } from "./live.js" */

/** How many milliseconds the address lags, since a browser allows only so many changes. */
const lag = 250;
let pending = 0;

/**
 * Makes the address one that opens the page as it is.
 * @param {string} view
 * @param {number} [frame] at which it is paused
 */
export function showAddress(view, frame) {
  const url = new URL(location.href), { searchParams: query } = url;
  if (view !== "webgpu" || query.has("engine")) query.set("engine", view);
  if (frame === undefined) query.delete("frame");
  else query.set("frame", String(frame));
  clearTimeout(pending);
  if (url.href !== location.href) pending = setTimeout(() => history.replaceState(null, "", url), lag);
}

/**
 * Links to the demos on either side of this one, or returns false if it is not among them.
 * @param {string} stem
 * @param {Link[]} demos
 */
export function showNeighbours(stem, demos) {
  const here = demos.findIndex((demo) => demo.stem === stem);
  if (here < 0) return false;
  for (const [rel, offset] of Object.entries({ prev: -1, next: 1 })) {
    const link = find(`a[rel=${rel}]`, HTMLAnchorElement), neighbour = demos[(here + offset + demos.length) % demos.length];
    Object.assign(link, { href: `${neighbour.stem}.html`, hidden: demos.length === 1 });
    setText(find(`a[rel=${rel}] span`, HTMLElement), neighbour.name);
  }
  return true;
}
