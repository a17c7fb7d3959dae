// The open question's controls: the record button with its time and level, and the lesser ones.

import { button, element } from "../dom.js";
import { levelMeter } from "../microphone/picker.js";
import { words } from "../words.js";

/** @param {import("./flow.js").Flow} flow */
export function recordBar(flow, microphone, signal) {
  const { dictation, listening } = flow;
  const toggle = button("button.primary.record", "", words("keys.space"), () => flow.toggleTake());
  const clock = element("output");
  const bar = element("div.record-bar", {}, toggle, levelMeter(microphone, signal), clock);
  const tool = (name, key, run) => button("button.quiet", words(`record.${name}`), key, run);
  const redo = tool("redo", "R", () => flow.redo());
  const listen = tool("listen", "L", () => flow.listen());
  const discard = tool("discard", "Esc", () => flow.discard());
  const action = tool("wrong_action", "A", () => flow.changeAction());
  const skip = tool("skip", "S", () => flow.skip("question"));
  const tools = element("div.tools", {}, redo, listen, discard, action, skip);

  const showTime = () => {
    const time = dictation.card ? new Date(dictation.seconds * 1000).toISOString().slice(15, 19) : "";
    if (clock.value !== time) clock.value = time;
  };
  microphone.addEventListener("level", showTime, { signal });

  function render() {
    const { card } = flow;
    if (!card) return;
    const { field } = card.editor;
    if (bar.nextSibling !== field) field.before(bar);
    if (tools.parentNode !== field.parentNode) field.parentNode.append(tools);
    const isRecording = Boolean(dictation.card);
    const start = card.takeId || card.question.answer ? "again" : "start";
    bar.dataset.recording = isRecording;
    toggle.firstChild.textContent = words(
      `record.${isRecording ? "stop" : dictation.isOpening ? "opening" : start}`,
    );
    redo.disabled = !isRecording && !flow.heardCard;
    listen.disabled = !flow.heardCard?.takeId;
    listen.ariaPressed = listening.isPlaying;
    [listen.hidden, discard.hidden, action.hidden] = [isRecording, !isRecording, !card.question.action];
    showTime();
  }
  return { render };
}
