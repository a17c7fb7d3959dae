// The Answer page: puts its parts on the screen, and keeps them up to date.

import { button, element } from "../dom.js";
import { pickAnswerRevision } from "../history.js";
import { bindKeys } from "../keys.js";
import { pick } from "../menu.js";
import { ChosenMicrophone } from "../microphone/chosen.js";
import { notice, notSavedNotice } from "../notice.js";
import { words } from "../words.js";
import { bindings } from "./bindings.js";
import { Flow } from "./flow.js";
import { guide } from "./guide.js";
import { modelNotice } from "./model-notice.js";
import { recordBar } from "./record-bar.js";
import { skipReason } from "./remarks.js";
import { traceView } from "./trace.js";

const RETRY_MS = 1000;

export async function create(data, component, signal) {
  const { task, scenario_id: firstId, picked, recording } = data;
  const node = element("div.desk.answer", { lang: task.language });
  const microphone = new ChosenMicrophone(recording, signal);
  const onArrive = (id) => component.setStateValue("scenario", id); // for the toolbar
  const page = {
    onChange: render,
    onArrive,
    pick: (menu) => pick(node, menu),
    pickRevision: (answerId) => pickAnswerRevision(node, task.author, answerId),
  };
  const flow = new Flow(data, microphone, page, signal);
  const { dictation, itinerary } = flow;

  const bar = recordBar(flow, microphone, signal);
  const trace = traceView((id, number) => flow.go(id, number));
  const help = guide(task.language, microphone, signal);
  const model = modelNotice();
  const aside = notice("info");
  const showGuide = () => {
    flow.pause();
    help.show();
  };
  const toggleContinuous = () => (dictation.isContinuous = !dictation.isContinuous);
  const check = button("button.check", "", "C", () => flow.check());
  const continuous = button("button.quiet.switch", words("footer.continuous"), "H", toggleContinuous);
  const next = button("button", words("footer.next"), "N", () => flow.next());
  const footer = element("footer", {}, continuous, next);
  const lesser = element("div.tools", {}, button("button.quiet", words("microphone.title"), "M", showGuide));
  lesser.append(button("button.quiet", words("footer.skip"), "X", () => flow.skip("scenario")));
  const work = element("div.work", {}, trace.node);
  const notices = [notSavedNotice(signal), dictation.problem.node, flow.problem.node, model.node, aside.node];
  const panel = element("section.panel", {}, work, ...notices, check, footer, lesser);
  let [shown, states] = [null, ""];
  // Transcripts and notices arrive above and below the open card, and must not push it out of sight.
  const sizes = new ResizeObserver(() => flow.visit?.scrollToCurrent());
  signal.addEventListener("abort", () => sizes.disconnect());

  function render() {
    const { visit } = flow;
    if (!visit || signal.aborted) return;
    if (visit !== shown) present(visit);
    // Until question 1 is answered, the other cards have nothing to show, and lend their place.
    const last = !visit.showsFuture && itinerary.previous?.showsFuture ? itinerary.previous : null;
    visit.render();
    trace.render(flow.card ? last : visit);
    work.dataset.shows = flow.card ? (last ? "first" : "cards") : "trace";
    bar.render();
    model.render(visit.sheet.worker, visit.takesWait);
    aside.say(itinerary.isTaken ? words("aside.taken") : asideOf(visit, !flow.card && itinerary.isAtEnd));
    check.hidden = !flow.toCheck.length;
    check.firstChild.textContent = words("footer.check", { count: flow.toCheck.length });
    continuous.ariaPressed = dictation.isContinuous;
    next.classList.toggle("primary", !flow.card && !itinerary.isAtEnd);
    node.dataset.nextReady = itinerary.isNextReady;

    const now = [visit, itinerary.previous]
      .flatMap((some) => some?.cards ?? [])
      .filter(({ question, unstoredIds }) => needsLook(question) && !unstoredIds.has(question.take?.id))
      .map(({ slot, question }) => [slot.scenario_id, slot.number, question.state])
      .join();
    if (now !== states && visit.id === itinerary.agenda?.after) itinerary.refresh();
    states = now;
  }

  function present(visit) {
    shown?.list.remove();
    node.querySelector(".stage")?.remove();
    shown = visit;
    node.prepend(visit.stage.node);
    work.prepend(visit.list);
    sizes.disconnect();
    for (const part of [work, visit.list]) sizes.observe(part);
    node.dataset.scenario = visit.id;
    // At once, so that a reload resumes even if Streamlit has not heard of it.
    const address = new URL(location);
    address.searchParams.set("scenario", visit.id);
    history.replaceState(history.state, "", address);
  }

  node.append(panel, help.node);
  while (!(await flow.go(firstId)) && !signal.aborted)
    await new Promise((wake) => setTimeout(wake, RETRY_MS));
  lesser.prepend(bindKeys(bindings(flow, { showGuide, toggleContinuous }), signal));

  const followAddress = () => {
    const { pathname, searchParams } = new URL(location);
    const id = searchParams.get("scenario");
    if (pathname.endsWith("/answer") && id && id !== flow.visit.id) flow.go(id);
  };
  addEventListener("popstate", followAddress, { signal });

  let lastPick = picked?.turn;
  return {
    node,
    onShown: () => (help.isSeen ? microphone.openIfAllowed() : help.show()),
    /** Only a pick in the toolbar moves the page. Otherwise the toolbar follows, and may lag. */
    update({ picked: news }) {
      if (!news || news.turn === lastPick) return;
      lastPick = news.turn;
      document.activeElement?.blur();
      flow.go(news.scenario_id);
    },
  };
}

function needsLook({ state, is_settled: isSettled }) {
  return !isSettled && state !== "open";
}

function asideOf({ sheet, cards }, isAtEnd) {
  if (sheet.skip) return words("aside.skipped", { reason: skipReason(sheet.skip) });
  if (sheet.is_withheld) return words("aside.withheld");
  if (isAtEnd && cards.every(({ isSettled }) => isSettled)) return words("aside.all_done");
  if (isAtEnd) return words("aside.last");
  return sheet.is_answered_by_others ? words("aside.answered_by_others") : "";
}
