// The microphone that this person has chosen. It stays open between takes, since opening it would clip a word.

import { BrowserMicrophone } from "./browser.js";
import { MachineMicrophone } from "./machine.js";

/**
 * @typedef {object} Microphone
 * @property {boolean} isOpen
 * @property {number} peak of the last moment, from 0 to 1
 * @property {string} trouble why its take is not saved yet
 * @property {(slot: object, takeId: string) => Take} record
 * @property {() => void} close
 *
 * @typedef {object} Take
 * @property {(ending: "keep" | "discard") => void} stop
 * @property {Promise} stopped when it hears no more
 * @property {Promise} stored when the server has all of it
 */

const KINDS = { browser: BrowserMicrophone, machine: MachineMicrophone };
const REMEMBERED = "longtail_microphone";
const METER_MS = 60;
const METER_DECADES = 3;

export class ChosenMicrophone extends EventTarget {
  /** @type {Microphone | null} */
  device = null;
  /** Whether any sound has come from it since it was opened. */
  hasSounded = false;
  /** From 0 at -60 dB to 1 at full scale. A "level" event follows each reading. */
  level = 0;
  #opening = null;
  #rules;
  #signal;

  constructor(rules, signal) {
    super();
    [this.#rules, this.#signal] = [rules, signal];
    const meter = setInterval(() => this.#read(), METER_MS);
    signal.addEventListener("abort", () => clearInterval(meter));
  }

  /** A kind, a colon and a device, which is empty for the browser's default. */
  get choice() {
    return localStorage.getItem(REMEMBERED) ?? "browser:";
  }

  get isOpen() {
    return Boolean(this.device?.isOpen);
  }

  async choose(choice) {
    localStorage.setItem(REMEMBERED, choice);
    await this.#opening?.catch(() => {});
    this.close();
    return this.open();
  }

  async open() {
    if (this.isOpen) return;
    this.close();
    const [, kind, id] = this.choice.match(/^(\w+):(.*)$/s);
    this.#opening ??= KINDS[kind].open(id, this.#rules).finally(() => (this.#opening = null));
    this.device = await this.#opening;
    if (this.#signal.aborted) this.close();
  }

  /** Unless the browser would have to ask first. What is wrong with it is said at the first take. */
  async openIfAllowed() {
    const permission = await navigator.permissions.query({ name: "microphone" }).catch(() => null);
    if (permission?.state === "granted" || this.choice.startsWith("machine"))
      await this.open().catch(() => {});
  }

  close() {
    this.device?.close();
    [this.device, this.hasSounded] = [null, false];
  }

  #read() {
    const peak = this.isOpen ? this.device.peak : 0;
    this.hasSounded ||= peak > this.#rules.dead_peak;
    this.level = Math.max(0, 1 + Math.log10(peak) / METER_DECADES);
    this.dispatchEvent(new Event("level"));
  }
}
