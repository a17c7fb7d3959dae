// Keeps up with the server's view of this person's answers and takes.

import { ask } from "../server.js";

const EAGER_MS = 150;
const IDLE_MS = 2000;

/**
 * @param {(sheet: object) => void} onSheet
 * @param {() => boolean} expectsNews
 * @returns {() => Promise<void>} asks at once
 */
export function followSheet(task, onSheet, expectsNews, signal) {
  let latest = null;
  let timer;
  const refresh = () => {
    clearTimeout(timer);
    const request = ask("sheet", task).catch(() => null); // the outbox reports a server that is gone
    const applied = request.then((sheet) => {
      if (latest !== applied) return latest; // a later request knows more
      if (signal.aborted) return;
      if (sheet) onSheet(sheet);
      timer = setTimeout(refresh, sheet && expectsNews() ? EAGER_MS : IDLE_MS);
    });
    latest = applied;
    return applied;
  };
  timer = setTimeout(refresh, EAGER_MS);
  signal.addEventListener("abort", () => clearTimeout(timer));
  return refresh;
}
