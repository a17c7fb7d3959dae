// A short list to pick from, by number or by click.

import { button, element } from "./dom.js";
import { isComposing } from "./keys.js";

const MAX_NOTE_CHARACTERS = 500;

/**
 * @param {HTMLElement} parent
 * @param {{title: string, hint: string, labels: string[], marked?: number, ownWords?: string}} menu
 *   ownWords labels a text field as the last choice
 * @returns {Promise<number | string | null>} the index, or the words; null if it was left with Esc
 */
export function pick(parent, { title, hint, labels, marked, ownWords }) {
  const { promise, resolve } = Promise.withResolvers();
  const close = (picked) => {
    dialog.close();
    dialog.remove();
    resolve(picked);
  };
  const choices = labels.map((label, index) =>
    button(index === marked ? "button.marked" : "button", label, String(index + 1), () => close(index)),
  );
  const note = element("input", {
    placeholder: ownWords,
    ariaLabel: ownWords,
    maxLength: MAX_NOTE_CHARACTERS,
  });
  if (ownWords) choices.push(element("label", {}, note, element("kbd", {}, String(choices.length + 1))));

  const onkeydown = (event) => {
    if (isComposing(event)) return;
    if (event.target === note) {
      if (event.key === "Enter" && note.value.trim()) close(note.value);
    } else if (choices[event.key - 1]) {
      event.preventDefault();
      choices[event.key - 1].click();
    }
  };
  const properties = { tabIndex: -1, onkeydown, onclose: () => close(null), closedBy: "any" };
  const dialog = element(
    "dialog.menu",
    properties,
    element("h3", {}, title),
    element("p", {}, hint),
    ...choices,
  );
  parent.append(dialog);
  dialog.showModal();
  dialog.focus(); // or Space, from habit, would pick the first
  return promise;
}
