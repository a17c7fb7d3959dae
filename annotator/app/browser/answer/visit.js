// One scenario on the desk: its pictures, its cards, and which of them is open.

import { element } from "../dom.js";
import { poll } from "../polling.js";
import { ask } from "../server.js";
import { stage } from "../stage.js";
import { Card } from "./card.js";
import { cardView } from "./card-view.js";

const PAUSES_MS = { eager: 100, starting: 500, queued: 3000, open: 10_000, left: 30_000 };

export class Visit {
  /** The open card; null while the whole trace is shown. */
  current = null;
  #playback;
  #views;
  #events;
  #life = new AbortController();
  #stage = null;

  /** @param {{onChange: Function, onOpen: Function, onDone: Function, onOffer: Function}} events */
  static async load(task, events) {
    return new Visit(task, ...(await Promise.all([ask("playback", task), ask("sheet", task)])), events);
  }

  constructor(task, playback, sheet, events) {
    Object.assign(this, { id: task.scenario_id, sheet, showsFuture: sheet.shows_future });
    [this.#playback, this.#events] = [playback, events];
    this.refresh = poll(
      () => ask("sheet", task),
      (news) => this.#onSheet(news),
      () => this.#pauseMs(),
      this.#life.signal,
    );
    this.cards = sheet.questions.map(
      (question) => new Card(task, question, { ...events, refresh: this.refresh }),
    );
    this.#views = this.cards.map((card) =>
      cardView(card, { onOpen: () => events.onOpen(card), onOffer: events.onOffer }),
    );
    this.list = element("ol.cards", {}, ...this.#views.map(({ node }) => node));
  }

  get isTranscribing() {
    return this.sheet.worker?.state === "ready";
  }

  get takesWait() {
    return this.cards.some(({ question }) => question.state === "waiting");
  }

  get stage() {
    return this.prepare();
  }

  /** Loads and decodes the frames, so that showing them costs nothing but drawing. */
  prepare() {
    if (!this.#stage) {
      const life = new AbortController();
      this.#stage = {
        ...stage(this.#playback, this.#startingCard()?.question.steps[0] ?? 0, life.signal),
        life,
      };
    }
    return this.#stage;
  }

  /** @param {number} [number] of the question to open; by default the first that needs an answer */
  enter(number) {
    const wanted = this.showsFuture && this.cards.find((card) => card.number === number);
    this.open(wanted || this.#startingCard());
    this.refresh();
  }

  /** @param {Card | null} card */
  open(card) {
    if (card !== this.current) this.current?.editor.save();
    this.current = card;
    this.stage.show(card?.question, this.showsFuture);
    this.#events.onChange();
    this.scrollToCurrent();
  }

  scrollToCurrent() {
    this.#views[this.cards.indexOf(this.current)]?.node.scrollIntoView({ block: "nearest" });
  }

  /** Frees the frames. The cards go on following their takes. */
  leave() {
    this.current?.editor.save();
    this.#stage?.life.abort();
    this.#stage = this.current = null;
  }

  close() {
    this.leave();
    this.#life.abort();
  }

  render() {
    for (const [index, card] of this.cards.entries()) {
      const isLocked = !this.showsFuture && index > 0;
      this.#views[index].render({
        isOpen: card === this.current,
        isLocked,
        isTranscribing: this.isTranscribing,
      });
    }
  }

  /** A long queue is not worth watching closely, and a whole team doing so would slow the server. */
  #pauseMs() {
    const { worker, queue_length: queueLength } = this.sheet;
    if (["starting", "downloading"].includes(worker?.state)) return PAUSES_MS.starting;
    if (this.isTranscribing && this.takesWait)
      return Math.min(PAUSES_MS.eager * queueLength, PAUSES_MS.queued);
    return this.#stage ? PAUSES_MS.open : PAUSES_MS.left;
  }

  #startingCard() {
    return this.showsFuture ? (this.cards.find((card) => !card.isSettled) ?? null) : this.cards[0];
  }

  #onSheet(sheet) {
    this.sheet = sheet;
    for (const [index, card] of this.cards.entries()) card.update(sheet.questions[index]);
    if (sheet.shows_future && !this.showsFuture) {
      this.showsFuture = true;
      if (this.current) this.open(this.current);
    }
    this.#events.onChange();
  }
}
