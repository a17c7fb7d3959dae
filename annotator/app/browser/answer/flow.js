// What each of the Answer page's keys and buttons does.

import { Listening } from "../listening.js";
import { notice, reasonOf } from "../notice.js";
import { send } from "../outbox.js";
import { words } from "../words.js";
import { Dictation } from "./dictation.js";
import { Itinerary } from "./itinerary.js";
import { offersOf } from "./remarks.js";

const SKIP_REASONS = ["bad_pictures", "wrong_instruction", "cannot_tell"];

export class Flow {
  problem = notice("problem");
  #microphone;
  #pick;
  #pickRevision;
  #complain = (error) => this.problem.say(words("saving.failed", { reason: reasonOf(error) }));

  /** @param {{onChange: Function, onArrive: Function, pick: Function, pickRevision: Function}} page */
  constructor(
    { task, desk, recording: rules },
    microphone,
    { onChange, onArrive, pick, pickRevision },
    signal,
  ) {
    [this.#microphone, this.#pick, this.#pickRevision] = [microphone, pick, pickRevision];
    const onEndedByItself = (card) => this.#advance(card, "rest");
    this.dictation = new Dictation(microphone, rules, { onChange, onEndedByItself }, signal);
    this.listening = new Listening(onChange, signal);
    const events = {
      onChange,
      onArrive,
      onOpen: (card) => this.open(card),
      onDone: () => this.#typed(),
      onOffer: (offer) => this.#accept(offer),
    };
    this.itinerary = new Itinerary(task, desk, events, signal);
  }

  get visit() {
    return this.itinerary.current;
  }

  get card() {
    return this.visit.current;
  }

  /** Earlier takes that need a look, besides the open question's and those still on their way from this tab. */
  get toCheck() {
    const { agenda, current, previous } = this.itinerary;
    const cardOf = ({ scenario_id: id, number }) =>
      [current, previous].find((visit) => visit?.id === id)?.cards[number - 1];
    return (agenda?.to_check ?? []).filter((end) => {
      const card = cardOf(end);
      return !card || (card !== this.card && !card.isSettled && !card.unstoredIds.has(end.take_id));
    });
  }

  /** The card that R and L are about: the open one if anything was said or typed there, else the last spoken. */
  get heardCard() {
    const { card, dictation, itinerary } = this;
    if (card?.takeId || card?.question.answer) return card;
    const near = [itinerary.current, itinerary.previous].flatMap((visit) => visit?.cards ?? []);
    return near.includes(dictation.lastCard) ? dictation.lastCard : null;
  }

  toggleTake() {
    const { card } = this.dictation;
    if (!card) return this.card ? this.#record() : this.next();
    this.dictation.stop();
    if (this.#microphone.hasSounded) this.#advance(card, "speak");
  }

  discard() {
    if (this.dictation.card) this.dictation.stop("discard");
    this.pause();
  }

  async redo() {
    const isFalseStart = this.dictation.card && !this.dictation.isUnmeant;
    const card = isFalseStart ? this.card : this.heardCard;
    this.discard();
    if (card && (await this.#travel(this.itinerary.go(card.slot.scenario_id, card.number)))) this.#record();
  }

  listen() {
    const { isPlaying } = this.listening;
    this.pause();
    const takeId = this.heardCard?.takeId;
    if (isPlaying || !takeId) return;
    this.listening
      .play(takeId, this.dictation.lastStored)
      .catch(() => this.problem.say(words("record.unplayable")));
  }

  edit() {
    this.pause();
    if (!this.card) this.visit.open(this.visit.cards.at(-1));
    this.card.editor.field.focus();
  }

  /** @param {import("./card.js").Card | null} card */
  open(card) {
    if (card === this.card || !this.visit.showsFuture) return;
    this.pause();
    this.visit.open(card);
  }

  /** @param {-1 | 1} step past the last question is the trace, and before the first the scenario before */
  step(step) {
    const { cards } = this.visit;
    const index = (this.card ? cards.indexOf(this.card) : cards.length) + step;
    if (index >= 0) return this.open(cards[index] ?? null);
    this.pause();
    this.#travel(this.itinerary.back());
  }

  next() {
    this.pause();
    this.#travel(this.itinerary.next());
  }

  go(scenarioId, number) {
    this.pause();
    return this.#travel(this.itinerary.go(scenarioId, number));
  }

  check() {
    const [end] = this.toCheck;
    if (end) this.go(end.scenario_id, end.number);
  }

  acceptUsualOffer() {
    const offer = this.card && offersOf(this.card).find(({ isUsual }) => isUsual);
    if (offer) this.#accept(offer);
  }

  async changeAction() {
    const { card } = this;
    if (!card?.question.action) return;
    this.pause();
    const { choices, action } = card.question;
    const index = await this.#pick({
      title: words("action.title"),
      hint: words("action.hint"),
      labels: choices.map(({ subject }) => subject),
      marked: choices.findIndex((choice) => choice.action === action),
    });
    if (index !== null) card.changeAction(choices[index]).catch(this.#complain);
  }

  async showHistory() {
    const card = this.heardCard;
    if (!card?.question.answer) return;
    this.pause();
    const request = await this.#pickRevision(card.question.answer.id).catch(this.#complain);
    if (request) card.submit("restorations", request).catch(this.#complain);
  }

  /** @param {"question" | "scenario"} what */
  async skip(what) {
    const { visit } = this;
    const card = what === "scenario" ? visit.cards[0] : this.card;
    if (!card) return;
    this.pause();
    const picked = await this.#pick({
      title: words(`skip.${what}`),
      hint: words("skip.hint"),
      labels: SKIP_REASONS.map((reason) => words(`skip.${reason}`)),
      ownWords: words("skip.other"),
    });
    if (picked === null) return;
    const why =
      typeof picked === "string" ? { reason: "other", note: picked } : { reason: SKIP_REASONS[picked] };
    const body = { slot: card.slot, whole_scenario: what === "scenario", ...why };
    if (what === "scenario") {
      send("skips", body).then(visit.refresh, this.#complain);
      this.next();
    } else {
      card.submit("skips", body).catch(this.#complain);
      this.#advance(card, "rest");
    }
  }

  /** Ends the take or the listening, so that something else can be done. */
  pause() {
    this.dictation.interrupt();
    this.listening.stop();
    this.problem.say();
  }

  #record(options) {
    this.listening.stop();
    this.problem.say();
    this.card.editor.field.blur(); // so that Space ends the take
    this.dictation.start(this.card, options);
  }

  /** @param {import("./remarks.js").Offer} offer */
  #accept({ path, body, text }) {
    const { card } = this;
    if (text) return card.editor.replace(text);
    card.submit(path, body).catch(this.#complain);
    if (path === "confirmations") this.#advance(card, "rest");
  }

  #typed() {
    const { card } = this;
    this.pause();
    if (card.state === "sent_back") card.editor.replace(card.editor.field.value);
    if (card.state === "doubtful") return this.acceptUsualOffer();
    this.#advance(card, card.question.is_settled ? "correct" : "type");
  }

  /**
   * On to the next question, and after the last to the next scenario.
   * @param {"speak" | "type" | "correct" | "rest"} manner in which this one was dealt with
   */
  async #advance(card, manner) {
    const { visit } = this;
    visit.showsFuture = true;
    const later = visit.cards.slice(card.number).find(({ isSettled }) => !isSettled);
    const movesOn = !later && manner !== "correct";
    // Drawing the whole trace, which nobody would see, would delay the next scenario.
    if (movesOn && this.itinerary.isNextReady) card.editor.save();
    else visit.open(later ?? null);
    card.editor.field.blur();
    if (movesOn && !(await this.#travel(this.itinerary.next()))) return;
    if (!this.card) return;
    if (manner === "type") this.card.editor.field.focus();
    const needsReading = offersOf(this.card).some(({ isUsual }) => isUsual);
    if (manner === "speak" && this.dictation.isContinuous && !needsReading) this.#record({ byItself: true });
  }

  /** @param {Promise<boolean>} journey */
  async #travel(journey) {
    const hasArrived = await journey.catch(this.#complain);
    // A take begun while a slow scenario loaded belongs to the one left behind.
    if (this.dictation.card && this.dictation.card !== this.card) this.dictation.interrupt();
    return hasArrived;
  }
}
