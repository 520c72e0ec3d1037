// A player in a worker of its own.

import { byId } from "./dom.js";

/** @type {Bundle} */
export const bundle = JSON.parse(byId("bundle").textContent);
const workerSource = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));

export class Engine {
  #worker = new Worker(workerSource);
  #hasStarted = false;

  /**
   * Only one question may be open at a time.
   * @param {Order[]} orders
   * @returns {Promise<Answer>}
   */
  ask(orders) {
    /** @type {Errand} */
    const errand = { orders };
    if (!this.#hasStarted) {
      // The player has the sound's envelopes, and needs no more of it.
      const files = Object.entries(bundle.files).filter(([name]) => name !== bundle.page.sound);
      errand.orders = [{ do: "unpack", bundle: { ...bundle, files: Object.fromEntries(files) } }, ...orders];
      errand.player = byId("player").textContent;
      this.#hasStarted = true;
    }
    return new Promise((resolve) => {
      this.#worker.onmessage = ({ data }) => resolve(data);
      this.#worker.onerror = () => resolve({ failure: "the site does not let this page start its player" });
      this.#worker.postMessage(errand);
    });
  }

  stop() {
    this.#worker.terminate();
  }
}
