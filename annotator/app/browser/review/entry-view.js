// One entry of the docket: open while it is being judged, and otherwise a line.

import { element } from "../dom.js";
import { verdict } from "../draw/verdict.js";
import { reviewOf } from "../history.js";
import { isComposing } from "../keys.js";
import { words } from "../words.js";

const MAX_CHARACTERS = 20_000;
const STATES = {
  saving: "Saving…",
  own: "Your own",
  accepted: "Accepted",
  sent_back: "Sent back",
  doubtful: "Doubtful",
  waiting: "",
};
const DOUBTS = {
  unsure: "Whisper is unsure of this text.",
  other_language: "This sounded like another language.",
  no_reason: "This names the action, but no reason.",
};

/**
 * @param {{onOpen: Function, onCorrect: (text: string) => Promise<boolean>}} events
 * @param {ReturnType<import("./corrections.js").corrections>} unsaved
 */
export function entryView(events, unsaved) {
  const [number, title, status] = ["number", "title", "status"].map((name) => element(`span.${name}`));
  const [wording, remark, checks] = [element("p.wording"), element("p.remark"), verdict()];
  const onclick = () => {
    head.blur(); // or Enter would press this button again
    events.onOpen();
  };
  const head = element("button.head", { type: "button", onclick }, number, title, status);
  let [shownId, isDirty] = [null, false];
  const setDirty = (isNow) => {
    isDirty = isNow;
    unsaved.keep(shownId, isDirty ? field.value : null);
    showStatus();
  };
  const showStatus = () => {
    const { state } = node.dataset;
    status.textContent = isDirty && state !== "saving" ? "Your correction is not saved" : STATES[state];
  };
  const submit = async () => {
    field.blur();
    if (await events.onCorrect(field.value)) setDirty(false);
  };
  const onkeydown = (event) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") {
      field.value = field.defaultValue;
      setDirty(false);
      field.blur();
    }
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (field.value.trim()) submit();
    }
  };
  const oninput = () => setDirty(true);
  const field = element("textarea", { maxLength: MAX_CHARACTERS, ariaLabel: "Answer", onkeydown, oninput });
  const body = element("div.body", {}, wording, field, checks.node, remark);
  const node = element("li.card", {}, head, body);

  function render(entry, { state, isOpen, category }) {
    const kept = shownId === null && entry.kind === "answer" ? unsaved.read(entry.id) : null;
    if (isDirty && entry.id !== shownId) {
      unsaved.keep(shownId, null);
      unsaved.keep(entry.id, field.value);
    }
    shownId = entry.id;
    if (kept !== null) [field.value, isDirty] = [kept, true];
    Object.assign(node.dataset, { state, open: isOpen, kind: entry.kind });
    number.textContent = entry.number ?? category.key;
    title.textContent = titleOf(entry, category, isOpen);
    showStatus();
    body.hidden = !isOpen;
    [field.hidden, checks.node.hidden] = [entry.kind !== "answer", !entry.checks];
    field.readOnly = entry.is_own;
    field.lang = entry.language ?? "";
    field.defaultValue = entry.text ?? "";
    if (!isDirty && field.value !== field.defaultValue) field.value = field.defaultValue;
    wording.textContent = wordingOf(entry, category);
    remark.textContent = remarksOf(entry).filter(Boolean).join(" ");
    if (entry.checks) checks.render({ ...entry.checks, headline: "" });
  }
  const edit = () => {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  };
  return { node, edit, render, submit, isDirty: () => isDirty };
}

function titleOf(entry, category, isOpen) {
  if (entry.kind === "reference") return `${category.title}, by ${entry.author}`;
  if (entry.kind === "action") return `${entry.subject}, says ${entry.author}`;
  return isOpen ? (entry.take_id ? "Spoken" : "Without audio") : entry.text;
}

function wordingOf(entry, category) {
  if (entry.kind === "reference") return `${category.meaning}: MMS ${category.mms}`;
  if (entry.kind === "answer") return entry.question;
  return `Is the car going to ${entry.subject}, rather than ${entry.previous}?`;
}

function remarksOf(entry) {
  const review = reviewOf(entry).join("; ");
  return [
    DOUBTS[entry.doubt],
    entry.how && `It was ${entry.how}.`,
    entry.kind === "action" && "Accepting makes the answers for the old action stale.",
    entry.is_hindsight && "Its author had seen the future by then.",
    entry.heard && entry.heard !== entry.text && words("remark.heard", { text: entry.heard }),
    review && `(${review})`,
  ];
}
