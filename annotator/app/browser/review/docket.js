// A scenario's work under review: which entry is open, and the verdicts. It knows nothing of the document.

import { reasonOf } from "../notice.js";
import { send } from "../outbox.js";
import { ask } from "../server.js";

export class Docket {
  problem = "";
  #openKey;
  /** Verdicts on their way, by entry, so that the next key need not wait for the server. */
  #unsent = new Map();
  #task;
  #events;

  /** @param {{onChange: Function, onFinished: Function}} events */
  constructor(task, content, events) {
    Object.assign(this, content);
    [this.#task, this.#events] = [task, events];
    const first = this.#pending[0] ?? this.entries[0];
    this.#openKey = first && keyOf(first);
  }

  /** Entries are as annotator/work/dockets.py makes them. */
  get current() {
    return this.entries.find((entry) => keyOf(entry) === this.#openKey) ?? null;
  }

  get isFinished() {
    return !this.#pending.length;
  }

  /** One of saving, own, accepted, sent_back, doubtful and waiting. */
  stateOf(entry) {
    if (this.#unsent.has(keyOf(entry))) return "saving";
    return entry.verdict ?? (entry.is_own ? "own" : entry.doubt ? "doubtful" : "waiting");
  }

  open(entry) {
    [this.#openKey, this.problem] = [keyOf(entry), ""];
    this.#events.onChange();
  }

  step(step) {
    const entry = this.entries[this.entries.indexOf(this.current) + step];
    if (entry) this.open(entry);
  }

  accept() {
    if (this.current) this.#judge([this.current], { accept: true });
  }

  /** All that waits in the open trace, or among the references. What is doubtful needs its own look. */
  acceptGroup() {
    const group = this.#pending.filter(
      (entry) => groupOf(entry) === groupOf(this.current) && (!entry.doubt || entry === this.current),
    );
    if (group.length) this.#judge(group, { accept: true });
  }

  reject(entry, note = "") {
    this.#judge([entry], { accept: false, note });
  }

  /** @returns {Promise<boolean>} whether it is the answer now */
  correct(entry, text) {
    return this.#submit([entry], "corrections", { answer_id: entry.id, text });
  }

  async restore(request) {
    await send("restorations", request).catch(this.complain);
    await this.#refresh();
  }

  complain = (error) => {
    this.problem = `That did not work: ${reasonOf(error)}`;
    this.#events.onChange();
  };

  /** The doubtful first. */
  get #pending() {
    return ["doubtful", "waiting"].flatMap((state) => this.entries.filter((e) => this.stateOf(e) === state));
  }

  #judge(entries, verdict) {
    this.#submit(entries, "verdicts", {
      ...verdict,
      entry_ids: entries.map(({ kind, id }) => `${kind}-${id}`),
    });
  }

  async #submit(entries, path, body) {
    const wasFinished = this.isFinished;
    const sending = send(path, { author: this.#task.author, ...body });
    for (const entry of entries) this.#unsent.set(keyOf(entry), sending);
    const place = this.entries.map(keyOf).indexOf(keyOf(entries[0])); // they may have been fetched anew since
    const later = this.#pending.find((entry) => entry.doubt || this.entries.indexOf(entry) > place);
    this.open(later ?? this.#pending[0] ?? entries[0]);

    const problem = await sending.then(
      (result) => (result?.conflict ? "This has changed meanwhile. Your version is in its history (V)." : ""),
      (error) => `Not saved. ${reasonOf(error)}`,
    );
    await this.#refresh();
    for (const key of entries.map(keyOf)) if (this.#unsent.get(key) === sending) this.#unsent.delete(key);
    if (problem) [this.#openKey, this.problem] = [keyOf(entries[0]), problem];
    if (!this.current && this.entries.length) this.#openKey = keyOf(this.#pending[0] ?? this.entries[0]);
    this.#events.onChange();
    if (!wasFinished && this.isFinished && !this.#unsent.size && !this.problem) this.#events.onFinished();
    return !problem;
  }

  #refreshes = Promise.resolve();

  /** One after the other, so that no older news follows newer. */
  #refresh() {
    this.#refreshes = this.#refreshes.then(async () => {
      Object.assign(this, await ask("docket", this.#task).catch(this.complain));
      this.#events.onChange();
    });
    return this.#refreshes;
  }
}

/** Stays the same from one revision to the next. */
export function keyOf(entry) {
  return JSON.stringify([
    groupOf(entry),
    entry.kind === "action" ? entry.id : (entry.number ?? entry.category),
  ]);
}

export function groupOf({ kind, language, author }) {
  return kind === "answer" ? `${language} ${author}` : kind;
}
