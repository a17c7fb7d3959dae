// Lines that appear only while there is something to say.

import { element } from "./dom.js";
import { watchTrouble } from "./outbox.js";
import { Refusal, SIGNED_OUT } from "./server.js";
import { words } from "./words.js";

/** @param {"info" | "problem"} tone */
export function notice(tone) {
  const node = element(`div.notice.${tone}`, { hidden: true, role: tone === "problem" ? "alert" : "status" });
  const say = (...parts) => {
    node.replaceChildren(...parts.filter(Boolean));
    node.hidden = !parts.some(Boolean);
  };
  return { node, say };
}

export function notSavedNotice(signal) {
  const { node, say } = notice("problem");
  watchTrouble((error) => say(error && words("saving.not_yet", { reason: reasonOf(error) })), signal);
  return node;
}

/** Of a request that failed. */
export function reasonOf(error) {
  if (error.cause === SIGNED_OUT) return words("saving.signed_out");
  return error instanceof Refusal || error.cause === "server" ? error.message : words("saving.no_server");
}
