// Lets session.go drive a Host over a WebSocket. A text message is a request, and has one
// answer: a buffer's words, or JSON. A binary message holds the words of the next "write".

import { Host } from "./host.js";

/** @type {Host} */
let host;
/** @type {import("./host.js").Player} */
let player;
let received = new Int32Array();

/** @type {Record<string, (argument: any) => Promise<unknown>>} */
const methods = {
  async open() {
    const opened = await Host.open();
    if (opened) host = opened;
    return opened?.adapter;
  },

  /** @param {import("./host.js").Demo} demo */
  async load(demo) {
    player?.destroy();
    player = await host.load(demo);
    return player.warnings;
  },

  /** @param {number} buffer */
  async write(buffer) {
    player.write(buffer, received);
  },

  /** @param {number} buffer */
  read: (buffer) => player.read(buffer),

  /** @param {number[]} frames */
  async play(frames) {
    const start = performance.now();
    await Promise.all([...frames.map((frame) => player.step(frame)), player.finished()]);
    return Math.round((performance.now() - start) * 1e6);
  },
};

const socket = new WebSocket(new URL("socket", import.meta.url.replace("http", "ws")));
socket.binaryType = "arraybuffer";
socket.onmessage = async (/** @type {MessageEvent} */ { data }) => {
  if (data instanceof ArrayBuffer) {
    received = new Int32Array(data);
    return;
  }
  try {
    const { method, argument } = JSON.parse(data);
    const result = await methods[method](argument);
    socket.send(result instanceof Int32Array ? result : JSON.stringify({ result }));
  } catch (error) {
    socket.send(JSON.stringify({ error: error instanceof Error ? error.message : String(error) }));
  }
};
