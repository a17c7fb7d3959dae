// Lines that appear only while there is something to say.

import { element } from "./dom.js";
import { watchTrouble } from "./server.js";

/** @param {"info" | "problem"} tone */
export function notice(tone) {
  const node = element(`div.notice.${tone}`, { hidden: true, role: tone === "problem" ? "alert" : "status" });
  const say = (...parts) => {
    node.replaceChildren(...parts);
    node.hidden = !parts.some(Boolean);
  };
  return { node, say };
}

export function notSavedNotice(signal) {
  const { node, say } = notice("problem");
  watchTrouble(
    (reason) => say(reason && `Not saved yet: ${reason}. Keep this tab open; it keeps trying.`),
    signal,
  );
  return node;
}
