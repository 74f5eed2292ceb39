// The index of a live gallery.

import { make } from "./dom.js";
import { download } from "./download.js";
import { follow, messageOf, showFaults } from "./live.js";

/** What the server finds wrong with the sources. */
let faults = "";
/** @type {Set<string>} Why thumbnails are missing. */
const causes = new Set();
let disconnected = false;

function report() {
  showFaults(faults || [...causes].join("\n"));
}

/**
 * An image cannot say why it is broken, so its file is fetched again.
 * @param {HTMLImageElement} image
 */
async function explain(image) {
  const blank = make("span", {}, "No thumbnail");
  image.replaceWith(blank);
  try {
    await download(image.dataset.file ?? "");
    blank.replaceWith(image.cloneNode());
  } catch (error) {
    causes.add(messageOf(error));
    report();
  }
}

for (const image of document.querySelectorAll(/** @type {"img"} */ (".thumbnail img"))) {
  if (image.complete && image.naturalWidth === 0) explain(image);
  else image.onerror = () => explain(image);
}

follow((news) => {
  if (disconnected || news.edition !== document.body.dataset.edition) return location.reload();
  faults = news.faults;
  report();
}, (why) => {
  [faults, disconnected] = [why, true];
  report();
});
