// The Answer page: leads through a scenario's questions.

import { button, element } from "../dom.js";
import { bindKeys } from "../keys.js";
import { notice, notSavedNotice } from "../notice.js";
import { prefetch } from "../player/frames.js";
import { send } from "../server.js";
import { Card } from "./card.js";
import { modelNotice } from "./model-notice.js";
import { recordBar } from "./record-bar.js";
import { Take } from "./recorder.js";
import { followSheet } from "./sheet.js";
import { stage } from "./stage.js";

export function create({ task, playback, sheet: firstSheet, next_frames: nextFrames }, { signal, goNext }) {
  let sheet = firstSheet;
  let showsFuture = sheet.shows_future;
  let take = null;
  let isOpeningMicrophone = false;

  const cards = sheet.questions.map((question) => {
    const card = new Card({ ...task, number: question.number, action: question.action }, question, {
      onOpen: () => open(card),
      onDone: () => finish(card),
      onChange: () => render(),
      onSaved: () => refresh(),
      onRecover: (takeId) => send("take-ends", { take_id: takeId }).then(refresh, complain),
    });
    return card;
  });
  let current = (showsFuture && cards.find((card) => card.needsAnswer)) || cards[0];

  const view = stage(playback, current.question.steps[0], signal);
  const bar = recordBar(toggleTake, signal);
  const model = modelNotice();
  const problem = notice("problem");
  const aside = notice("info");
  const next = button("button", "Next scenario", "N", goNext);
  const complain = (error) => problem.say(error.message);
  const takesWait = () => cards.some((card) => ["saving", "waiting"].includes(card.state));
  const refresh = followSheet(
    task,
    onSheet,
    () => takesWait() || !["ready", "no_model"].includes(sheet.worker?.state),
    signal,
  );

  function onSheet(news) {
    sheet = news;
    for (const [index, card] of cards.entries()) card.update(sheet.questions[index]);
    if (sheet.shows_future && !showsFuture) reveal();
    render();
  }

  function reveal() {
    showsFuture = true;
    view.show(current.question.steps, true);
  }

  function open(card) {
    if (!card || card === current || take || !showsFuture) return;
    current.editor.save();
    current = card;
    view.show(card.question.steps, true);
    render();
    card.node.scrollIntoView({ block: "nearest" });
  }

  /** On to the next question, in the way that this one was answered. */
  function finish(card) {
    const wasTyping = document.activeElement === card.editor.field;
    if (take) stopTake();
    card.editor.save();
    if (!showsFuture) reveal();
    open(cards.slice(cards.indexOf(card) + 1).find((later) => later.needsAnswer));
    if (wasTyping && current !== card) current.editor.field.focus();
    else card.editor.field.blur();
    render();
  }

  async function toggleTake() {
    if (take) return finish(current);
    if (isOpeningMicrophone) return;
    const card = current;
    card.editor.field.blur(); // so that Space ends the take
    problem.say();
    isOpeningMicrophone = true;
    const started = await Take.start(card.slot).catch(complain);
    isOpeningMicrophone = false;
    if (!started) return;
    if (signal.aborted || card !== current) return started.stop(); // left while the browser asked for permission
    take = started;
    card.follow(take.id, true);
    // Whatever ends the take, what was said is kept.
    started.stopped.then(() => take === started && finish(card));
    started.stored.then(refresh, (refusal) => {
      card.follow(null);
      problem.say(`This take could not be kept. ${refusal.message}`);
      render();
    });
    render();
  }

  function stopTake() {
    take.stop();
    current.follow(take.id, false);
    take = null;
  }

  function render() {
    const isTranscribing = sheet.worker?.state === "ready";
    for (const card of cards) {
      card.render({ isOpen: card === current, isLocked: !showsFuture && card !== cards[0], isTranscribing });
    }
    if (bar.node.parentNode !== current.body) current.editor.field.before(bar.node);
    bar.render(take, Boolean(current.question.take) || !current.needsAnswer);
    model.render(sheet.worker, takesWait());
    next.classList.toggle("primary", !cards.some((card) => card.needsAnswer));
  }

  const step = (key) => open(cards[cards.indexOf(current) + (key === "ArrowUp" ? -1 : 1)]);
  const keys = bindKeys(
    [
      { keys: [" "], shown: "Space", does: "Start a take; end it and go on", run: toggleTake },
      {
        keys: ["e"],
        shown: "E",
        does: "Type or correct; Enter saves, Esc leaves",
        run: () => current.editor.field.focus(),
      },
      { keys: ["ArrowUp", "ArrowDown"], shown: "↑ ↓", does: "Previous or next question", run: step },
      { keys: ["n"], shown: "N", does: "Next scenario", run: goNext },
      ...view.player.bindings,
    ],
    signal,
  );
  addEventListener("beforeunload", (event) => take && event.preventDefault(), { signal });
  signal.addEventListener("abort", () => {
    if (take) stopTake();
    current.editor.save();
  });

  const others = sheet.is_answered_by_others
    ? "This scenario already has someone else's answers in this language."
    : "";
  aside.say(sheet.withheld ?? others);
  view.show(current.question.steps, showsFuture);
  view.player.frames.done.then(() => prefetch(nextFrames, signal));
  render();
  const list = element("ol.cards", {}, ...cards.map((card) => card.node));
  const notices = [notSavedNotice(signal), problem.node, model.node, aside.node];
  const panel = element("section.panel", {}, list, ...notices, element("footer", {}, keys, next));
  return element("div.desk.answer", {}, view.node, panel);
}
