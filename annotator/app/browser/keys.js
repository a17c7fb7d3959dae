// A page's keys, and the list of them that "?" opens.

import { button, element } from "./dom.js";
import { words } from "./words.js";

/** @typedef {{keys: string[], shown: string, does: string, run: (key: string) => void, repeats?: boolean}} Binding */

/** @returns {Binding} */
export function bind(keys, shown, does, run, repeats) {
  return { keys, shown, does, run, repeats };
}

/**
 * @param {Binding[]} bindings
 * @returns {HTMLElement} a button that opens the list
 */
export function bindKeys(bindings, signal) {
  const rows = bindings.map(({ shown, does }) =>
    element("div", {}, element("dt", {}, element("kbd", {}, shown)), element("dd", {}, does)),
  );
  const list = element(
    "dialog",
    { onclick: () => list.close() },
    element("h3", {}, words("keys.title")),
    element("dl", {}, ...rows),
  );
  const toggle = () => (list.open ? list.close() : list.showModal());

  const onKey = (event) => {
    const isCovered = document.querySelector("[role=dialog]"); // by one of Streamlit's own
    if (event.altKey || isCovered || belongsToFocus(event)) return;
    const key = keyOf(event);
    const dialog = document.querySelector(".desk dialog[open]");
    const togglesList = key === "?" && (!dialog || list.open);
    const binding = togglesList
      ? { run: toggle }
      : !dialog && bindings.find(({ keys }) => keys.includes(key));
    // Streamlit would rerun on R, and offer to clear its caches on C.
    if (binding || key === "r" || key === "c") event.stopImmediatePropagation();
    if (!binding) return;
    event.preventDefault();
    if (!event.repeat || binding.repeats) binding.run(key);
  };
  addEventListener("keydown", onKey, { capture: true, signal });
  return element("div.keys", {}, button("button.quiet", words("keys.title"), "?", toggle), list);
}

/** Whether an input method has the key. Safari marks the one that ends a composition only by the code 229. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** As "a", "Enter" or "Ctrl+Shift+z". Chinese layouts give full-width signs. */
function keyOf({ key = "", ctrlKey, metaKey, shiftKey }) {
  const plain = key.length === 1 ? key.normalize("NFKC").replace("。", ".").toLowerCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${plain}` : plain;
}

function belongsToFocus(event) {
  const { target, key } = event;
  if (isComposing(event) || target.closest?.("input, textarea, select, [role=listbox], [role=menu]"))
    return true;
  return (key === " " || key === "Enter") && target.matches?.(":is(button, a, summary):focus-visible");
}
