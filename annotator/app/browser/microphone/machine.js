// A device of the serving machine's. The server records; this only tells it when.

import { url } from "../server.js";
import { words } from "../words.js";

/** @implements {import("./chosen.js").Microphone} */
export class MachineMicrophone {
  peak = 0;
  trouble = "";
  #socket;
  #rules;
  /** @type {Map<string, PromiseWithResolvers<void>>} */
  #unstored = new Map();

  static open(name, rules) {
    const address = url(`machine-microphone?${new URLSearchParams({ name })}`);
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    return new Promise((resolve, reject) => {
      socket.onclose = () => reject(new Error(words("microphone.gone")));
      socket.onmessage = ({ data }) => {
        const { problem } = JSON.parse(data);
        if (problem) reject(new Error(words("microphone.busy", { reason: problem })));
        else resolve(new MachineMicrophone(socket, rules));
      };
    });
  }

  constructor(socket, rules) {
    [this.#socket, this.#rules] = [socket, rules];
    socket.onmessage = ({ data }) => {
      const { peak = 0, trouble = "", stored = {} } = JSON.parse(data);
      Object.assign(this, { peak, trouble });
      for (const [id, refusal] of Object.entries(stored)) this.#settle(id, refusal);
    };
    // What the server had stored by then is offered as a take that was cut off.
    socket.onclose = () => {
      for (const id of this.#unstored.keys()) this.#settle(id, "");
    };
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  record(slot, id) {
    const [stored, stopped] = [Promise.withResolvers(), Promise.withResolvers()];
    this.#unstored.set(id, stored);
    stored.promise.then(stopped.resolve, stopped.resolve);
    this.#socket.send(JSON.stringify({ take_id: id, slot }));
    const stop = (ending) => {
      if (!this.isOpen) return this.#settle(id, "");
      this.#socket.send(JSON.stringify({ take_id: id, ending }));
      setTimeout(stopped.resolve, (this.#rules.pre_roll_s + this.#rules.tail_s) * 1000);
    };
    return { stop, stopped: stopped.promise, stored: stored.promise };
  }

  close() {
    this.#socket.close();
  }

  #settle(id, refusal) {
    const stored = this.#unstored.get(id);
    this.#unstored.delete(id);
    if (refusal) stored?.reject(new Error(refusal));
    else stored?.resolve();
  }
}
