// Whether someone is at this tab. A lease is renewed only then, so that a forgotten tab holds nothing.

import { notice } from "./notice.js";
import { ask } from "./server.js";
import { words } from "./words.js";

const AWAY_MS = 10 * 60 * 1000; // as long as a take can be
export const RENEW_MS = 10_000;

let lastInputMs = Date.now();
for (const type of ["keydown", "pointerdown", "pointermove"]) {
  addEventListener(type, () => (lastInputMs = Date.now()), { capture: true, passive: true });
}

export function isAway() {
  return Date.now() - lastInputMs > AWAY_MS;
}

/**
 * @param {{author: string, scenario_id: string, work: string, desk: string}} lease
 * @returns {HTMLElement} a notice that appears if others hold the scenario
 */
export function keepLease(lease, signal) {
  const { node, say } = notice("info");
  const renew = async () => {
    const found = isAway() ? null : await ask("leases", lease).catch(() => null);
    if (found) say(found.is_taken && words("aside.taken"));
  };
  const timer = setInterval(renew, RENEW_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  renew();
  return node;
}
