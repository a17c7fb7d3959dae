// What the page says about a question's state, and what it offers to do about it.

import { element } from "../dom.js";
import { words } from "../words.js";

/**
 * @typedef {object} Offer
 * @property {string} label
 * @property {boolean} [isUsual] Enter takes it
 * @property {string} [path] with the body, the request that it stands for
 * @property {object} [body]
 * @property {string} [text] or else the text that it makes the answer
 */

export function statusOf({ state }, isTranscribing) {
  return state === "open"
    ? ""
    : words(`state.${state === "waiting" && isTranscribing ? "transcribing" : state}`);
}

/** The answer as a release has it, the action in front. */
export function traceLine({ question: { lead }, editor }) {
  return [...(lead ? [element("span.lead", {}, lead)] : []), editor.field.value];
}

export function skipReason({ reason, note }) {
  return note || words(`skip.${reason}`);
}

export function remarkOf(card) {
  const { state, question } = card;
  const { answer, take, skip } = question;
  if (state === "doubtful") return words(`remark.${answer.doubt}`);
  if (state === "sent_back") return words("remark.sent_back", answer);
  if (state === "skipped") return words("remark.skipped", { reason: skipReason(skip) });
  if (["nothing_heard", "failed", "unfinished", "stale"].includes(state)) {
    return words(`remark.${state}`, { problem: take?.problem });
  }
  if (question.awaits_reviewer) return words("remark.awaits_reviewer");
  return differsFromHeard(card) ? words("remark.heard", { text: take.heard }) : "";
}

/** @returns {Offer[]} */
export function offersOf(card) {
  const { state, question } = card;
  const { answer, take, discarded_id: discardedId } = question;
  const offer = (name, path, body, isUsual) => ({ label: words(`offer.${name}`), path, body, isUsual });
  if (state === "doubtful") {
    return [offer("confirm", "confirmations", { author: card.slot.author, answer_id: answer.id }, true)];
  }
  if (state === "sent_back") return [{ label: words("offer.resubmit"), text: answer.text }];
  if (state === "unfinished") {
    return [
      offer("recover", "take-ends", { take_id: take.id }, true),
      offer("discard", "take-discards", { take_id: take.id }),
    ];
  }
  if (["nothing_heard", "failed"].includes(state) && answer) {
    return [offer("keep_earlier", "take-discards", { take_id: take.id }, true)];
  }
  if (state === "open" && discardedId) return [offer("undiscard", "take-ends", { take_id: discardedId })];
  if (differsFromHeard(card) && take.is_passed_over)
    return [{ label: words("offer.use_heard"), text: take.heard }];
  return [];
}

function differsFromHeard({ state, question: { answer, take }, editor }) {
  return (
    take?.heard && take.heard !== editor.field.value && (answer || state === "draft") && state !== "recording"
  );
}
