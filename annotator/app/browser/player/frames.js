// A scenario's frames as bitmaps, which a canvas shows at once.

import { url } from "../server.js";

const RETRY_MS = 3000;
const CLOSE_MS = 100; // freeing takes a while, so whatever replaces these frames is drawn first

export class Frames {
  /** @type {Map<string, ImageBitmap | "missing">} */
  #loaded = new Map();

  /**
   * @param {Record<string, string[]>} cameras each camera's frame at each step
   * @param {number} firstStep is loaded first, and the later ones before the earlier
   */
  constructor(cameras, firstStep, onLoad, signal) {
    const lists = Object.values(cameras);
    const steps = (lists[0] ?? []).map((_, step, all) => (firstStep + step) % all.length);
    const names = new Set(steps.flatMap((step) => lists.map((list) => list[step])));
    const queue = names.values();
    // A few at a time, or a take's first audio would queue behind all of them.
    const drain = async () => {
      for (const name of queue) if (!signal.aborted) await this.#load(name, onLoad, signal);
    };
    this.done = Promise.all([drain(), drain(), drain(), drain()]);
    const close = () => {
      for (const bitmap of this.#loaded.values()) bitmap.close?.();
    };
    signal.addEventListener("abort", () => setTimeout(close, CLOSE_MS));
  }

  get(name) {
    return this.#loaded.get(name);
  }

  async #load(name, onLoad, signal) {
    try {
      const bitmap = await createImageBitmap(await (await fetch(url(`frames/${name}`), { signal })).blob());
      if (signal.aborted) return bitmap.close();
      this.#loaded.set(name, bitmap);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof TypeError) return setTimeout(() => this.#load(name, onLoad, signal), RETRY_MS); // offline
      this.#loaded.set(name, "missing");
    }
    onLoad(name);
  }
}
