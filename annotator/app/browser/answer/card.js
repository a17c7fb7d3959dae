// One question: what the server knows of it, and what this tab has done that the server may not know yet.

import { send } from "../outbox.js";
import { Editor } from "./editor.js";

export class Card {
  /** Of the takes made in this tab that the server does not have whole yet. */
  unstoredIds = new Set();
  #recordingId = null;
  #keptId = null;
  #pendingSaves = 0;
  #chosen = null;
  #task;
  #events;

  /** @param {{onChange: Function, onDone: Function, refresh: () => Promise<void>}} events */
  constructor(task, question, events) {
    [this.#task, this.question, this.#events] = [task, question, events];
    this.editor = new Editor(() => this.slot, question, events);
  }

  get number() {
    return this.question.number;
  }

  get slot() {
    const { number, action, instruction } = this.question;
    return { ...this.#task, number, action, instruction };
  }

  /** The sheet's states, and recording, saving and draft. */
  get state() {
    if (this.#recordingId) return "recording";
    if (this.#pendingSaves || this.editor.isSaving) return "saving";
    if (this.editor.isDirty) return "draft";
    const { state, take } = this.question;
    return this.unstoredIds.has(take?.id) ? "open" : state;
  }

  get isSettled() {
    const { state, question } = this;
    return state === "saving" || (state === question.state && question.is_settled);
  }

  /** The one to listen to. */
  get takeId() {
    return this.unstoredIds.has(this.#keptId) ? this.#keptId : this.question.take?.id;
  }

  update(question) {
    this.question = { ...question, ...this.#chosen };
    this.editor.update(this.question);
  }

  follow(takeId) {
    this.#recordingId = takeId;
    this.unstoredIds.add(takeId);
    this.editor.expect(takeId);
  }

  /** @param {Promise} stored */
  async release(takeId, stored, isKept) {
    this.#recordingId = null;
    if (isKept) this.#keptId = takeId;
    await (isKept ? this.#whileSaving(stored) : stored.then(this.#events.refresh));
    this.unstoredIds.delete(takeId);
    this.#events.onChange();
  }

  /** Sends something that settles this question. */
  submit(path, body) {
    return this.#whileSaving(send(path, body));
  }

  /** Asks about another action at once, so that the next take is stored with it. */
  async changeAction(choice) {
    this.#chosen = choice;
    this.update(this.question);
    this.#events.onChange();
    try {
      await send("action-changes", { slot: this.slot });
    } finally {
      if (this.#chosen === choice) this.#chosen = null;
      this.#events.refresh();
    }
  }

  async #whileSaving(saving) {
    this.#pendingSaves += 1;
    this.#events.onChange();
    try {
      await saving;
    } finally {
      await this.#events.refresh();
      this.#pendingSaves -= 1;
      this.#events.onChange();
    }
  }
}
