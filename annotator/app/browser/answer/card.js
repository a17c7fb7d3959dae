// One question in the list: open while it is being answered, and otherwise a line with its answer.

import { button, element } from "../dom.js";
import { Editor } from "./editor.js";

export class Card {
  /** The take made in this tab, whose state the server may not know yet. */
  #own = null;
  #title = element("span.title");
  #status = element("span.status");
  #summary = element("span.summary");
  #head;
  #wording = element("p.wording");
  #remark = element("p.remark");
  #recover;
  #useHeard;

  /** @param {{onOpen: Function, onRecover: Function, onChange: Function, onDone: Function, onSaved: Function}} events */
  constructor(slot, question, events) {
    this.slot = slot;
    this.question = question;
    this.editor = new Editor(slot, question, events);
    const open = () => {
      this.#head.blur(); // or Space would press this button again, and start no take
      events.onOpen();
    };
    this.#head = element(
      "button.head",
      { type: "button", onclick: open },
      element("span.number", {}, String(question.number)),
      this.#title,
      this.#status,
      this.#summary,
    );
    this.#recover = button("button", "Transcribe what was recorded", "", () =>
      events.onRecover(this.question.take.id),
    );
    this.#useHeard = button("button", "Use what was heard", "", () =>
      this.editor.replace(this.question.take.transcript),
    );
    this.body = element(
      "div.body",
      {},
      this.#wording,
      this.editor.field,
      this.#remark,
      this.#recover,
      this.#useHeard,
    );
    // The message stays in sight when the card is closed: a conflict shows only after moving on.
    this.node = element("li.card", {}, this.#head, this.body, this.editor.messageNode);
    this.node.dataset.number = question.number;
    this.#wording.lang = this.#summary.lang = slot.language;
  }

  update(question) {
    this.question = question;
    this.editor.update(question);
  }

  /** @param {string | null} takeId null if that take came to nothing */
  follow(takeId, isRecording) {
    this.#own = takeId && { id: takeId, isRecording };
    if (takeId) this.editor.expect(takeId);
  }

  get state() {
    const { answer, take } = this.question;
    if (this.#own?.isRecording) return "recording";
    if (this.#own && take?.id === this.#own.id && take.state !== "recording") this.#own = null;
    if (this.#own || this.editor.isSaving) return "saving";
    if (this.editor.isDirty) return "draft";
    if (take?.state === "waiting") return "waiting";
    // A take that gave no text matters until something is typed or said after it.
    if (take && take.state !== "transcribed" && take.is_latest)
      return take.state.replace("recording", "unfinished");
    if (answer) return answer.is_stale ? "stale" : "saved";
    return "open";
  }

  get needsAnswer() {
    return !["saving", "waiting", "saved"].includes(this.state);
  }

  render({ isOpen, isLocked, isTranscribing }) {
    const { state, question } = this;
    const { answer, take } = question;
    Object.assign(this.node.dataset, { state, open: isOpen });
    this.#head.disabled = isLocked;
    this.body.hidden = !isOpen;
    this.#title.textContent = isLocked ? "After question 1" : title(question, isOpen);
    this.#status.textContent = state === "waiting" && isTranscribing ? "Transcribing…" : STATUS[state];
    this.#summary.textContent = isOpen ? "" : this.editor.field.value;
    if (isOpen && !this.#wording.hasChildNodes()) {
      this.#wording.append(question.before, element("strong", {}, question.subject), question.after);
    }
    this.#recover.hidden = state !== "unfinished";
    const differs =
      take?.transcript && take.transcript !== this.editor.field.value && (answer || state === "draft");
    this.#useHeard.hidden = !differs || !take.is_passed_over;
    this.#remark.textContent =
      {
        nothing_heard: "Nothing was heard in the last take. Check the microphone, and record again.",
        failed: `The last take is kept, but could not be transcribed: ${take?.problem}. Please record again.`,
        unfinished: "A take was cut off here.",
        stale: "The question has changed since this answer. Please answer again.",
      }[state] ?? (differs ? `Heard: ${take.transcript}` : "");
  }
}

const STATUS = {
  open: "",
  recording: "Recording",
  saving: "Saving…",
  draft: "Draft",
  waiting: "Recorded, waiting",
  saved: "Saved",
  nothing_heard: "Nothing heard",
  failed: "Not transcribed",
  unfinished: "Cut off",
  stale: "Out of date",
};

function title({ number, subject, window }, isOpen) {
  if (number === 1) return "What you notice";
  const span = `${window[0]}–${window[1]} s`;
  return isOpen ? `${number % 2 ? "Steering" : "Speed"}, ${span}` : `${span} · ${subject}`;
}
