// The text of one answer. Each keystroke becomes a draft on the server, and no transcript overwrites typing.

import { button, element } from "../dom.js";
import { isComposing } from "../keys.js";
import { notice } from "../notice.js";
import { send } from "../outbox.js";
import { words } from "../words.js";

const MAX_CHARACTERS = 20_000;

export class Editor {
  /** Whether it holds typing that is not an answer yet. */
  isDirty = false;
  #pendingSaves = 0;
  #question;
  #seen;
  #slot;
  #events;
  #message = notice("problem");

  /**
   * @param {() => object} slot whose answer to which question this is now
   * @param {{onChange: Function, onDone: Function, refresh: () => Promise<void>}} events
   */
  constructor(slot, question, events) {
    this.#slot = slot;
    this.#events = events;
    this.field = element("textarea", {
      maxLength: MAX_CHARACTERS,
      placeholder: words("editor.placeholder"),
      ariaLabel: words("editor.label", question),
      oninput: () => this.#keepDraft(),
      onkeydown: (event) => this.#onKey(event),
      // Only a correction: saving a first answer by a stray click would show the future too early.
      onblur: () => this.#question.answer && document.hasFocus() && this.save(),
    });
    this.messageNode = this.#message.node;
    if (question.draft) {
      [this.field.value, this.#seen, this.isDirty] = [question.draft.text, question.draft.seen, true];
    }
    this.update(question);
  }

  get isSaving() {
    return this.#pendingSaves > 0;
  }

  update(question) {
    this.#question = question;
    if (this.isDirty || this.isSaving) return;
    const text = question.answer?.text ?? "";
    if (this.field.value !== text) this.field.value = text;
    this.#seen = { answer_id: question.answer?.id ?? null, take_id: question.take?.id ?? null };
  }

  /** This take's transcript may arrive while its speaker types, and is no rival to the typing. */
  expect(takeId) {
    this.#seen = { ...this.#seen, take_id: takeId };
  }

  replace(text) {
    this.field.value = text;
    this.isDirty = true;
    this.save();
  }

  async save() {
    if (!this.isDirty) return;
    const text = this.field.value;
    if (!text.trim()) return this.#discard();
    this.isDirty = false;
    this.#pendingSaves += 1;
    this.#message.say();
    this.#events.onChange();
    try {
      const saved = await send("answers", { slot: this.#slot(), text, seen: this.#seen });
      if (saved.conflict === null) this.#seen = { ...this.#seen, answer_id: saved.answer_id };
      else this.#offerBoth(saved);
    } catch (refusal) {
      this.isDirty = true;
      this.#message.say(words("saving.refused", { reason: refusal.message }));
    }
    await this.#events.refresh();
    this.#pendingSaves -= 1;
    this.update(this.#question);
    this.#events.onChange();
  }

  #offerBoth({ answer_id: answerId, conflict }) {
    this.isDirty = true;
    const keepMine = () => {
      this.#seen = { ...this.#seen, answer_id: answerId };
      this.save();
    };
    this.#message.say(
      element("p", {}, words("editor.conflict"), element("q", {}, conflict)),
      button("button", words("editor.use_mine"), "", keepMine),
      button("button", words("editor.use_that"), "", () => this.#discard()),
    );
  }

  #keepDraft() {
    this.isDirty = true;
    this.#sendDraft(this.field.value || null);
  }

  #discard() {
    this.isDirty = false;
    this.#message.say();
    this.update(this.#question);
    this.#sendDraft(null);
  }

  #sendDraft(text) {
    send("answer-drafts", { slot: this.#slot(), text, seen: this.#seen }, JSON.stringify(this.#slot())).catch(
      (refusal) => this.#message.say(words("saving.refused", { reason: refusal.message })),
    );
    this.#events.onChange();
  }

  #onKey(event) {
    if (isComposing(event)) return;
    if (event.key === "Escape") this.field.blur();
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (this.field.value.trim()) this.#events.onDone();
    }
  }
}
