// Plays a take back.

import { url } from "./server.js";

export class Listening {
  #audio = new Audio();
  #turn = 0;

  constructor(onChange, signal) {
    this.#audio.onplay = this.#audio.onpause = onChange;
    signal.addEventListener("abort", () => this.stop());
  }

  get isPlaying() {
    return !this.#audio.paused;
  }

  /** @param {Promise} [stored] when the server has the take */
  async play(takeId, stored) {
    const turn = ++this.#turn;
    await stored;
    const recording = await (await fetch(url(`takes/${takeId}/audio`))).blob();
    if (turn !== this.#turn) return;
    URL.revokeObjectURL(this.#audio.src);
    this.#audio.src = URL.createObjectURL(recording);
    await this.#audio.play().catch((error) => {
      if (turn !== this.#turn) return; // stopped before it had begun
      this.stop();
      throw error;
    });
  }

  stop() {
    this.#turn += 1;
    this.#audio.pause();
  }
}
