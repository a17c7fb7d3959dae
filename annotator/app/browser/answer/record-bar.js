// The record button, with the running take's time and level.

import { button, element } from "../dom.js";

const METER_MS = 60;

export function recordBar(onToggle, signal) {
  const toggle = button("button.primary.record", "", "Space", onToggle);
  const clock = element("output");
  const meter = element("meter", { ariaLabel: "microphone level" });
  const node = element("div.record-bar", {}, toggle, meter, clock);
  let running = null;

  const showLevel = () => {
    if (!running) return;
    meter.value = running.level;
    clock.value = new Date(running.seconds * 1000).toISOString().slice(15, 19);
  };
  const timer = setInterval(showLevel, METER_MS);
  signal.addEventListener("abort", () => clearInterval(timer));

  /** @param {import("./recorder.js").Take | null} take */
  const render = (take, isRedo) => {
    running = take;
    node.dataset.recording = Boolean(take);
    meter.hidden = clock.hidden = !take;
    toggle.firstChild.textContent = take ? "Stop" : isRedo ? "Record again" : "Record";
    showLevel();
  };
  return { node, render };
}
