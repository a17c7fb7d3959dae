// A scenario's five answers as they will be released, filling in as the transcripts arrive.

import { element } from "../dom.js";
import { words } from "../words.js";
import { statusOf, traceLine } from "./remarks.js";

const RELEASED = ["saved", "held"];

/** @param {(scenarioId: string, number: number) => void} onOpen */
export function traceView(onOpen) {
  const node = element("section.trace", { hidden: true });
  let shown = "";

  /** @param {import("./visit.js").Visit | null} visit */
  function render(visit) {
    node.hidden = !visit;
    const content = JSON.stringify(
      visit && [
        visit.id,
        visit.isTranscribing,
        visit.cards.map((c) => [c.state, c.question.lead, c.editor.field.value]),
      ],
    );
    if (!visit || content === shown) return;
    shown = content;
    const line = (card) => {
      const status =
        card.state === "saved" ? "" : statusOf(card, visit.isTranscribing) || words("trace.unanswered");
      const open = { type: "button", onclick: () => onOpen(visit.id, card.number) };
      const item = element(
        "li",
        {},
        element("button", open, ...traceLine(card), " ", element("span.status", {}, status)),
      );
      Object.assign(item.dataset, { state: card.state, released: RELEASED.includes(card.state) });
      return item;
    };
    const title = element("h4", {}, words("trace.title", { scenario: visit.id }));
    node.replaceChildren(title, element("ol", {}, ...visit.cards.map(line)));
  }
  return { node, render };
}
