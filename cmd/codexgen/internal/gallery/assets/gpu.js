// Plays a demo on WebGPU, through the module that gen writes for it.

import { download, locate } from "./download.js";

/** @import { Demo } from "../../../../../emitwgsl/internal/jsmodule/runtime/demo.js" */
/** @import { Exhibit } from "./exhibit.js" */
/** @import { Driver, Player } from "./worker.js" */

/** @returns {Promise<Driver>} */
export async function openWebGPU() {
  /** @type {typeof import("../../../../../emitwgsl/internal/jsmodule/runtime/device.js")} */
  const { adapterName, openDevice } = await import(new URL("codexgen-runtime.js", import.meta.url).href);
  const device = await openDevice();
  if (!device) throw new Error("there is no adapter");
  await runNothing(device);
  return { name: adapterName(device), load: (exhibit) => load(device, exhibit) };
}

/**
 * Waits until the device takes work. A driver that is caught in an endless kernel may still hand out devices.
 * @param {GPUDevice} device
 */
function runNothing(device) {
  const module = device.createShaderModule({ code: "@compute @workgroup_size(1) fn nothing() {}" });
  const encoder = device.createCommandEncoder(), pass = encoder.beginComputePass();
  pass.setPipeline(device.createComputePipeline({ layout: "auto", compute: { module } }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  return device.queue.onSubmittedWorkDone();
}

/**
 * @param {GPUDevice} device
 * @param {Exhibit} exhibit
 * @returns {Promise<Player>}
 */
async function load(device, { module }) {
  const loaded = await import(locate(module)).catch(async (error) => {
    await download(module); // which can say why
    throw error;
  });
  /** @type {Demo} */
  const demo = await loaded.default.create(device);
  const buffers = Object.keys(demo.buffers);
  const settings = Object.values(demo.uniforms).flatMap((pass) => Object.keys(pass).map((name) => ({ pass, name })));
  return {
    reset: () => demo.reset(),
    set(setting, value) {
      const { pass, name } = settings[setting];
      pass[name] = typeof pass[name] === "boolean" ? value !== 0 : value;
    },
    step(frame) {
      demo.frame = frame;
      demo.step();
      return demo.finished();
    },
    read: (buffer) => demo.read(buffers[buffer]),
    destroy: () => demo.destroy(),
  };
}
