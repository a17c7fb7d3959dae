// A page's keys, and the list of them that "?" opens.

import { button, element } from "./dom.js";

/** @typedef {{keys: string[], shown: string, does: string, run: (key: string) => void, repeats?: boolean}} Binding */

/**
 * @param {Binding[]} bindings
 * @returns {HTMLElement} a button that opens the list
 */
export function bindKeys(bindings, signal) {
  const rows = bindings.map(({ shown, does }) => [
    element("dt", {}, element("kbd", {}, shown)),
    element("dd", {}, does),
  ]);
  const list = element(
    "dialog",
    { onclick: () => list.close() },
    element("h3", {}, "Keys"),
    element("dl", {}, ...rows.flat()),
  );
  const toggle = () => (list.open ? list.close() : list.showModal());

  const onKey = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToFocus(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const binding =
      key === "?" ? { run: toggle } : !list.open && bindings.find(({ keys }) => keys.includes(key));
    // Streamlit would rerun on R, and offer to clear its caches on C.
    if (binding || key === "r" || key === "c") event.stopImmediatePropagation();
    if (!binding) return;
    event.preventDefault();
    if (!event.repeat || binding.repeats) binding.run(key);
  };
  addEventListener("keydown", onKey, { capture: true, signal });
  return element("div.keys", {}, button("button.quiet", "Keys", "?", toggle), list);
}

function belongsToFocus({ target, key, isComposing }) {
  if (isComposing || target.closest?.("input, textarea, select, [role=listbox], [role=menu]")) return true;
  return (key === " " || key === "Enter") && target.matches?.(":is(button, a):focus-visible");
}
