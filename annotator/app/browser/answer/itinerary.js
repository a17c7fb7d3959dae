// The way from scenario to scenario. The next one waits in the browser, ready to be drawn.

import { isAway, RENEW_MS } from "../attendance.js";
import { poll } from "../polling.js";
import { ask } from "../server.js";
import { Visit } from "./visit.js";

const SETTLE_MS = 150; // the new scenario is drawn before any work on the one after it

export class Itinerary {
  /** @type {Visit | null} */
  current = null;
  /** @type {Visit | null} */
  previous = null;
  /** @type {{next_id: string | null, is_taken: boolean, to_check: object[], after: string} | null} */
  agenda = null;
  /** @type {{id: string, visit: Promise<Visit>, isReady?: boolean} | null} */
  #upcoming = null;
  #history = [];
  #journeys = 0;
  #task;
  #events;
  #signal;

  /** @param events a Visit's, and onArrive */
  constructor(task, desk, events, signal) {
    [this.#task, this.#events, this.#signal] = [task, events, signal];
    const request = async () => {
      const after = this.current.id;
      if (!isAway()) return { after, ...(await ask("agenda", { ...task, desk, scenario_id: after })) };
      this.agenda = null; // its leases lapse, so it is asked for anew on return
      return null;
    };
    this.refresh = poll(
      request,
      (agenda) => this.#onAgenda(agenda),
      () => RENEW_MS,
      signal,
    );
    signal.addEventListener("abort", () => {
      for (const visit of [this.current, this.previous]) visit?.close();
      this.#dropUpcoming();
    });
  }

  /** Whether all frames of the next scenario are decoded. */
  get isNextReady() {
    return Boolean(this.#upcoming?.isReady);
  }

  /** Whether it is known that no other scenario needs this person. */
  get isAtEnd() {
    return this.agenda?.after === this.current.id && this.agenda.next_id === null;
  }

  /** Whether others hold the open scenario. */
  get isTaken() {
    return this.agenda?.after === this.current.id && this.agenda.is_taken;
  }

  /** @returns {Promise<boolean>} false if a later journey has overtaken this one */
  async go(id, number, { isReturn = false } = {}) {
    const journey = ++this.#journeys;
    const known = [this.current, this.previous].find((visit) => visit?.id === id);
    const visit = known ?? (await (this.#takeUpcoming(id) ?? this.#load(id)));
    if (journey !== this.#journeys || this.#signal.aborted) {
      visit.close();
      return false;
    }
    if (visit !== this.current) {
      if (this.current && !isReturn) this.#history.push(this.current.id);
      if (visit !== this.previous) this.previous?.close();
      this.current?.leave();
      [this.previous, this.current] = [this.current, visit];
      setTimeout(() => this.#settle(visit), SETTLE_MS);
    }
    visit.enter(number);
    return true;
  }

  async next() {
    const from = this.current;
    // "None" is asked again, since a take may have come to nothing meanwhile.
    if (this.agenda?.after !== from.id || this.isAtEnd) await this.refresh();
    if (this.agenda?.after !== from.id && this.current === from) throw new Error("no agenda");
    return this.current === from && !this.isAtEnd && this.go(this.agenda.next_id);
  }

  /** To the last question of the scenario before. */
  async back() {
    return this.#history.length > 0 && this.go(this.#history.pop(), 5, { isReturn: true });
  }

  #load(id) {
    return Visit.load({ ...this.#task, scenario_id: id }, this.#events);
  }

  #settle(visit) {
    if (visit !== this.current || this.#signal.aborted) return;
    this.#events.onArrive(visit.id);
    this.refresh();
  }

  #onAgenda(agenda) {
    this.agenda = agenda;
    const id = agenda.next_id;
    if (agenda.after === this.current.id && id !== this.#upcoming?.id) {
      this.#dropUpcoming();
      if (id && id !== this.previous?.id) this.#prepare(id);
    }
    this.#events.onChange();
  }

  async #prepare(id) {
    const upcoming = { id, visit: this.#load(id) };
    this.#upcoming = upcoming;
    const visit = await upcoming.visit.catch(() => null); // the next agenda tries again
    if (this.#upcoming !== upcoming) return;
    if (!visit) return this.#dropUpcoming();
    await this.current.stage.player.frames.done;
    if (this.#upcoming !== upcoming) return;
    await visit.prepare().player.frames.done;
    upcoming.isReady = true;
    this.#events.onChange();
  }

  #takeUpcoming(id) {
    if (this.#upcoming?.id !== id) return null;
    const { visit } = this.#upcoming;
    this.#upcoming = null;
    return visit;
  }

  #dropUpcoming() {
    this.#upcoming?.visit.then(
      (visit) => visit.close(),
      () => {},
    );
    this.#upcoming = null;
  }
}
