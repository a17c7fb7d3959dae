// Runs one take at a time, and watches over the microphone meanwhile.

import { notice } from "../notice.js";
import { words } from "../words.js";

const REMEMBERED = "longtail_continuous";
const DEAD_AFTER_S = 2;
const UNMEANT_S = 2;

export class Dictation {
  problem = notice("problem");
  /** The card whose take was the last to be kept. */
  lastCard = null;
  /** When the server has that take. */
  lastStored = Promise.resolve();
  isOpening = false;
  #running = null;
  #isCalledOff = false;
  #handOver = Promise.resolve();
  #alarm = "";
  #microphone;
  #rules;
  #events;

  /**
   * @param {import("../microphone/chosen.js").ChosenMicrophone} microphone
   * @param {{onChange: Function, onEndedByItself: (card: object) => void}} events
   */
  constructor(microphone, rules, events, signal) {
    [this.#microphone, this.#rules, this.#events] = [microphone, rules, events];
    microphone.addEventListener("level", () => this.#watch(), { signal });
    addEventListener("beforeunload", (event) => this.#running && event.preventDefault(), { signal });
    signal.addEventListener("abort", () => {
      this.interrupt();
      this.#handOver.then(() => microphone.close());
    });
  }

  get isContinuous() {
    return localStorage.getItem(REMEMBERED) === "true";
  }

  set isContinuous(isOn) {
    localStorage.setItem(REMEMBERED, isOn);
    this.#events.onChange();
  }

  /** The one being recorded. */
  get card() {
    return this.#running?.card;
  }

  get seconds() {
    return this.#running ? (Date.now() - this.#running.startedMs) / 1000 : 0;
  }

  /** Whether the running take has just begun by itself, and so is not something that its speaker meant. */
  get isUnmeant() {
    return Boolean(this.#running?.byItself) && this.seconds < UNMEANT_S;
  }

  async start(card, { byItself = false } = {}) {
    if (this.#running || this.isOpening) return;
    this.#sound("");
    if (!this.#microphone.isOpen && !(await this.#open())) return;
    const [id, { slot }, { device }] = [crypto.randomUUID(), card, this.#microphone];
    // It begins where the one before ends, so that no word is in both or in neither.
    const take = this.#handOver.then(() => device.record(slot, id));
    const running = { card, id, byItself, take, startedMs: Date.now() };
    this.#running = running;
    card.follow(id);
    take.then(({ stopped }) => stopped).then(() => this.#running === running && this.#endByItself());
    this.#events.onChange();
  }

  /** @param {"keep" | "discard"} ending */
  stop(ending = "keep") {
    const { card, id, take } = this.#running;
    this.#running = null;
    this.#handOver = take.then(({ stop, stopped }) => {
      stop(ending);
      return stopped;
    });
    const stored = take
      .then((started) => started.stored)
      .catch((refusal) => this.problem.say(words("record.not_kept", { reason: refusal.message })));
    card.release(id, stored, ending === "keep");
    if (ending === "keep") [this.lastCard, this.lastStored] = [card, stored];
    if (ending === "keep" && !this.#microphone.hasSounded) this.#sound(words("microphone.dead"));
    this.#events.onChange();
  }

  /** Before anything else is done: what was said is kept. */
  interrupt() {
    this.#isCalledOff = true;
    if (this.#running) this.stop(this.isUnmeant ? "discard" : "keep");
  }

  async #open() {
    [this.isOpening, this.#isCalledOff] = [true, false];
    this.#events.onChange();
    await this.#microphone.open().catch((error) => this.problem.say(error.message));
    this.isOpening = false;
    this.#events.onChange();
    return this.#microphone.isOpen && !this.#isCalledOff;
  }

  #watch() {
    if (!this.#running) return;
    const { device, isOpen, hasSounded } = this.#microphone;
    if (!isOpen || this.seconds >= this.#rules.limit_s) return this.#endByItself();
    const isDead = !hasSounded && this.seconds > DEAD_AFTER_S;
    const unsaved = device.trouble && words("saving.not_yet", { reason: device.trouble });
    const alarm = unsaved || (isDead ? words("microphone.dead") : "");
    if (alarm !== this.#alarm) this.#sound(alarm);
  }

  #endByItself() {
    const { card } = this;
    const isAtLimit = this.seconds > this.#rules.limit_s - 1;
    this.stop();
    this.#sound(
      isAtLimit ? words("record.limit", { minutes: this.#rules.limit_s / 60 }) : words("microphone.lost"),
    );
    if (isAtLimit) this.#events.onEndedByItself(card);
  }

  #sound(alarm) {
    this.#alarm = alarm;
    this.problem.say(alarm);
  }
}
