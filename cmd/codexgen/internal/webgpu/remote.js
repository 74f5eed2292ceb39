// Lets session.go drive a demo's generated module over a WebSocket. A text message is a request, and has
// one answer: a buffer's words, or JSON. A binary message holds the words of the next "write".

/** @import { Demo } from "../../../../emitwgsl/internal/jsmodule/runtime/demo.js" */

/** @type {typeof import("../../../../emitwgsl/internal/jsmodule/runtime/device.js")} */
const { adapterName, openDevice } = await import(new URL("codexgen-runtime.js", import.meta.url).href);

/** @type {GPUDevice | null} */
let device;
/** @type {Demo} */
let demo;
let received = new Int32Array();

/** @param {number} place in the plan */
const bufferAt = (place) => Object.keys(demo.buffers)[place];

/** @type {Record<string, (argument: any) => Promise<unknown>>} */
const methods = {
  async open() {
    device = await openDevice();
    return device && adapterName(device);
  },

  /** @param {string} module */
  async load(module) {
    demo?.destroy();
    demo = await (await import(new URL(module, import.meta.url).href)).default.create(device);
    return demo.warnings;
  },

  /** @param {number} buffer */
  async write(buffer) {
    demo.write(bufferAt(buffer), received);
  },

  /** @param {number} buffer */
  read: (buffer) => demo.read(bufferAt(buffer)),

  /** @param {number[]} frames */
  async play(frames) {
    const start = performance.now();
    for (const frame of frames) {
      demo.frame = frame;
      demo.step();
    }
    await demo.finished();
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
