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

/** @param {{onOpen: Function, onCorrect: (text: string) => Promise<boolean>}} events */
export function entryView(events) {
  const [number, title, status] = ["number", "title", "status"].map((name) => element(`span.${name}`));
  const [wording, remark, checks] = [element("p.wording"), element("p.remark"), verdict()];
  const onclick = () => {
    head.blur(); // or Enter would press this button again
    events.onOpen();
  };
  const head = element("button.head", { type: "button", onclick }, number, title, status);
  let isDirty = false;
  const submit = async () => {
    field.blur();
    if (await events.onCorrect(field.value)) isDirty = false;
  };
  const onkeydown = (event) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") {
      [field.value, isDirty] = [field.defaultValue, false];
      field.blur();
    }
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (field.value.trim()) submit();
    }
  };
  const oninput = () => (isDirty = true);
  const field = element("textarea", { maxLength: MAX_CHARACTERS, ariaLabel: "Answer", onkeydown, oninput });
  const body = element("div.body", {}, wording, field, checks.node, remark);
  const node = element("li.card", {}, head, body);

  function render(entry, { state, isOpen, category }) {
    Object.assign(node.dataset, { state, open: isOpen, kind: entry.kind });
    number.textContent = entry.number ?? category.key;
    title.textContent = titleOf(entry, category, isOpen);
    status.textContent = STATES[state];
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
