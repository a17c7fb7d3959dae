// What the Draw page holds, and all that can be done to it. It knows nothing of the document.

import { reasonOf } from "../notice.js";
import { send } from "../outbox.js";
import { ask, latestOnly } from "../server.js";
import { Sketchbook } from "./sketchbook.js";

export class Editor {
  /** What the server says of the sketch. */
  motion = null;
  isTrying = false;
  isSaving = false;
  /** Whether a reviewer's correction has been stored. */
  isCorrected = false;
  /** @type {{tone: "info" | "problem", text: string} | null} */
  message = null;

  #task;
  #reference;
  #trial;
  #followed = null;
  #onChange;

  /** @param {ReturnType<import("../review/corrections.js").corrections>} unsaved */
  constructor(task, board, unsaved, onChange) {
    [this.#task, this.board, this.#onChange] = [task, board, onChange];
    const onEdit = () => {
      this.message = null;
      this.refresh();
    };
    const onCommit = (sketch) => {
      const draft = sketch.control_points.length ? sketch : null;
      if (task.corrects_id) unsaved.keep(task.corrects_id, draft);
      else send("reference-drafts", { ...task, sketch: draft }, JSON.stringify(task)).catch(this.#complain);
    };
    const resumed = task.corrects_id ? unsaved.read(task.corrects_id) : board.draft;
    this.#reference = new Sketchbook(resumed, board.blank, { onChange: onEdit, onCommit });
    this.#trial = new Sketchbook(null, board.blank, { onChange: onEdit });
  }

  get book() {
    return this.isTrying ? this.#trial : this.#reference;
  }

  /** The board's entry for the sketch's category. */
  get chosen() {
    return this.isTrying ? undefined : this.#entry(this.book.sketch.category);
  }

  get hasDriven() {
    return this.board.categories[0].is_driven;
  }

  get canSave() {
    return Boolean(this.chosen && this.book.points.length && !this.isSaving);
  }

  get isFinished() {
    return this.board.is_complete && !this.#task.corrects_id && !this.isTrying && !this.book.points.length;
  }

  refresh() {
    if (this.book.sketch !== this.#followed) {
      this.#followed = this.book.sketch;
      if (this.book.points.length) this.#follow();
      else this.motion = null;
    }
    this.#onChange();
  }

  /** A trial starts from what has been drawn, if anything, and is never stored. */
  try(isTrying) {
    const drawn = this.#reference.sketch;
    [this.isTrying, this.#followed, this.message, this.motion] = [isTrying, null, null, null];
    if (isTrying && drawn.control_points.length) this.#trial.start({ ...drawn, category: null });
    this.refresh();
  }

  /** Opens what a reviewer is to correct, or has sent back. */
  resume() {
    const id = this.#task.corrects_id ?? this.board.sent_back[0]?.id;
    if (id && !this.book.points.length) this.open(id);
  }

  choose(category) {
    if (this.isTrying) return this.say("A prediction has no category. M goes back to the references.");
    if (this.#entry(category).is_driven)
      return this.say("The expert-like reference here is the path that was driven, and stays.");
    this.book.put({ ...this.book.sketch, category });
  }

  usePreset(preset) {
    if (preset === "driven" && !this.hasDriven) return this.say("The driven speed is withheld here.");
    this.book.usePreset(preset);
  }

  /** The next proposal of a kind; or of any kind, those first whose category has no reference. */
  propose(kind) {
    const isTaken = ({ sketch }) => Boolean(this.#entry(sketch.category).xy_m);
    const offered = this.board.proposals
      .filter((proposal) => !kind || proposal.kind === kind)
      .sort((one, other) => isTaken(one) - isTaken(other));
    if (!offered.length) return this.say("There is no such proposal for this drive.");
    const shown = offered.findIndex(({ sketch }) => sketch.proposal === this.book.sketch.proposal);
    const { sketch, title } = offered[(shown + 1) % offered.length];
    this.#start(sketch);
    this.say(this.isTrying ? `${title}.` : `${title}. Check its category.`);
  }

  /** Without a category, or for the driven path, a copy of that. */
  async reopen(category) {
    const entry = this.#entry(category) ?? this.board.categories[0];
    if (entry.xy_m) await this.open(entry.is_driven ? null : entry.id);
    else this.say(`There is no “${entry.title}” reference yet.`);
  }

  async open(referenceId) {
    await ask("sketch", { ...this.#task, reference_id: referenceId }).then(this.#start, this.#complain);
  }

  async save() {
    if (!this.canSave) return;
    const [{ title, mms, id }, book] = [this.chosen, this.book];
    const { sketch } = book;
    await this.#change("references", { sketch, seen_id: id }, (isDone) => {
      if (!isDone)
        return this.say(
          `Someone saved a “${title}” reference while you drew; it is shown now. Save again to replace it.`,
          "problem",
        );
      this.isCorrected = Boolean(this.#task.corrects_id);
      if (book.sketch === sketch) book.start(); // unless drawing went on while the server was away
      this.say(`Saved 25 waypoints as “${title}”, MMS ${mms}.`);
    });
  }

  async remove(category) {
    const entry = this.#entry(category);
    if (!entry?.id) return this.say("Pick a category that has a saved reference first.");
    await this.#change("reference-deletions", { category, seen_id: entry.id }, (isDone) => {
      if (isDone) this.say(`Deleted “${entry.title}”. It stays in the history (V).`);
      else
        this.say(
          `Someone has saved another “${entry.title}” reference; it is shown now, and not deleted.`,
          "problem",
        );
    });
  }

  say(text, tone = "info") {
    this.message = { tone, text };
    this.#onChange();
  }

  async #change(route, body, onAnswer) {
    if (this.isSaving) return;
    this.isSaving = true;
    this.#onChange();
    try {
      const { done } = await send(route, { ...this.#task, ...body });
      this.board = await ask("board", this.#task);
      onAnswer(done);
    } catch (error) {
      this.#complain(error);
    }
    [this.isSaving, this.#followed] = [false, null];
    this.refresh();
  }

  #follow = latestOnly(async () => {
    const { book, isTrying } = this;
    if (!book.points.length) return;
    const body = { ...this.#task, sketch: book.sketch };
    const motion = await ask(isTrying ? "trial" : "motion", body).catch(this.#complain);
    if (book === this.book && book.points.length) this.motion = motion ?? null;
    this.#onChange();
  });

  #start = (sketch) => this.book.start(this.isTrying ? { ...sketch, category: null } : sketch);

  #complain = (error) => this.say(`That did not work: ${reasonOf(error)}`, "problem");

  #entry(category) {
    return this.board.categories.find((entry) => entry.category === category);
  }
}
