// A question in the list: open while it is being answered, and otherwise a line with its answer.

import { button, element } from "../dom.js";
import { words } from "../words.js";
import { offersOf, remarkOf, statusOf, traceLine } from "./remarks.js";

/**
 * @param {import("./card.js").Card} card
 * @param {{onOpen: Function, onOffer: (offer: object) => void}} events
 */
export function cardView(card, { onOpen, onOffer }) {
  const [title, status, summary] = ["title", "status", "summary"].map((name) => element(`span.${name}`));
  const [wording, remark, offers] = [element("p.wording"), element("p.remark"), element("div.offers")];
  const open = () => {
    head.blur(); // or Space would press this button again, and start no take
    onOpen();
  };
  const number = element("span.number", {}, String(card.number));
  const head = element("button.head", { type: "button", onclick: open }, number, title, status, summary);
  const body = element("div.body", {}, wording, card.editor.field, remark, offers);
  // The message stays in sight when the card is closed: a conflict shows only after moving on.
  const node = element("li.card", {}, head, body, card.editor.messageNode);
  node.dataset.number = card.number;
  let shownOffers = "";

  function render({ isOpen, isLocked, isTranscribing }) {
    const { state, question } = card;
    Object.assign(node.dataset, { state, open: isOpen });
    head.disabled = isLocked;
    body.hidden = !isOpen;
    title.textContent = isLocked
      ? words("card.locked")
      : titleOf(question, isOpen || card.editor.field.value);
    status.textContent = isLocked ? "" : statusOf(card, isTranscribing);
    summary.replaceChildren(...(isOpen || isLocked || !card.editor.field.value ? [] : traceLine(card)));
    if (!isOpen) return;
    if (wording.querySelector("strong")?.textContent !== question.subject) {
      wording.replaceChildren(question.before, element("strong", {}, question.subject), question.after);
    }
    remark.textContent = remarkOf(card);
    // A button that is replaced under the pointer would miss its click.
    const offered = offersOf(card);
    if (shownOffers === JSON.stringify(offered)) return;
    shownOffers = JSON.stringify(offered);
    const press = (offer) =>
      button("button", offer.label, offer.isUsual ? "Enter" : "", () => onOffer(offer));
    offers.replaceChildren(...offered.map(press));
  }
  return { node, body, render };
}

function titleOf({ number, subject, window: [from, to] }, showsActionElsewhere) {
  if (number === 1) return words("card.noticed");
  const span = words("card.span", { from, to });
  return `${span} · ${showsActionElsewhere ? words(number % 2 ? "card.steering" : "card.speed") : subject}`;
}
