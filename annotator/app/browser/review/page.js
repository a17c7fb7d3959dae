// The Review page: a scenario, and beside it each answer and reference with its sound or its checks.

import { keepLease } from "../attendance.js";
import { button, element } from "../dom.js";
import { showHistory } from "../draw/history.js";
import { pickAnswerRevision } from "../history.js";
import { bind, bindKeys } from "../keys.js";
import { Listening } from "../listening.js";
import { pick } from "../menu.js";
import { notice, notSavedNotice } from "../notice.js";
import { playerBindings } from "../player/player.js";
import { ask } from "../server.js";
import { words } from "../words.js";
import { corrections } from "./corrections.js";
import { Docket, groupOf, keyOf } from "./docket.js";
import { entryView } from "./entry-view.js";
import { views } from "./views.js";

const LANGUAGE = new Intl.DisplayNames("en", { type: "language" });
const GROUPS = { action: "Changes of action", reference: "References" };
const NOTES = {
  answer: ["It does not answer the question.", "It does not fit the scenario.", "It cannot be understood."],
  reference: [
    "It is in the wrong category.",
    "It does not fit the road.",
    "It is too near another reference.",
  ],
};

export async function create(data, component, signal) {
  const { task, playback, desk } = data;
  const unsaved = corrections(data, "answer");
  const goNext = () => component.setTriggerValue("next", true);
  const docket = new Docket(task, await ask("docket", task), { onChange: render, onFinished: goNext });
  const scenery = views(task, playback, docket, signal);
  const listening = new Listening(render, signal);
  const [list, problem, aside] = [element("ol.cards"), notice("problem"), notice("info")];
  const [entryViews, headings] = [new Map(), new Map()];
  const viewOf = (entry) => entryViews.get(keyOf(entry));
  let shownKey;

  const onEntry = (act) => () => docket.current && act(docket.current);
  const play = ({ take_id: takeId }) => (takeId ? listening.play(takeId) : Promise.resolve());
  const listen = onEntry((entry) =>
    listening.isPlaying ? listening.stop() : play(entry).catch(docket.complain),
  );
  const accept = () => {
    const view = docket.current && viewOf(docket.current);
    if (view?.isDirty()) return view.submit();
    const isSettled = docket.isFinished && docket.current?.verdict !== "sent_back";
    return isSettled ? goNext() : docket.accept();
  };
  const correct = onEntry((entry) => {
    if (entry.kind === "answer") viewOf(entry).edit();
    if (entry.kind === "reference") component.setTriggerValue("correct", entry.id);
  });
  const reject = onEntry(async (entry) => {
    if (entry.kind === "action") return docket.reject(entry);
    const labels = NOTES[entry.kind];
    const menu = { title: "Why does it go back?", hint: `${entry.author} meets this note next.`, labels };
    const picked = await pick(node, { ...menu, ownWords: "Your own words, then Enter" });
    if (picked !== null) docket.reject(entry, typeof picked === "string" ? picked : labels[picked]);
  });
  const history = onEntry(async (entry) => {
    if (entry.kind === "reference") return showHistory(node, await ask("board", task));
    const request = entry.kind === "answer" && (await pickAnswerRevision(node, task.author, entry.id));
    if (request) docket.restore(request);
  });

  const keys = [
    bind(["Enter"], "Enter", "Accept, and go on", accept),
    bind(
      ["a"],
      "A",
      "Accept the rest of this trace, or all references",
      onEntry(() => docket.acceptGroup()),
    ),
    bind(["e"], "E", "Correct; Enter saves and accepts, Esc leaves", correct),
    bind(["s"], "S", "Send back with a note; refuse a change of action", reject),
    bind([" ", "l"], "Space", "Listen again, or stop", listen),
    bind(["ArrowUp", "ArrowDown"], "↑ ↓", "Back, on", (key) => docket.step(key === "ArrowUp" ? -1 : 1)),
    bind(["v"], "V", "History", () => history()?.catch(docket.complain)),
    bind(["n"], "N", "Next scenario", goNext),
    ...playerBindings(scenery.player),
    bind([..."123456"], "1–6", words("keys.enlarge"), (key) => scenery.enlarge(key - 1)),
  ];
  const press = (selector, label, shown) =>
    button(selector, label, shown, keys.find((key) => key.shown === shown).run);
  const buttons = {
    accept: press("button.primary", "Accept", "Enter"),
    correct: press("button", "Correct", "E"),
    reject: press("button", "Send back", "S"),
    listen: press("button.quiet", "Listen", "Space"),
  };
  const node = element(
    "div.desk.review",
    {},
    scenery.node,
    element(
      "section.panel",
      {},
      element("div.work", {}, list),
      notSavedNotice(signal),
      problem.node,
      keepLease({ ...task, work: "review", desk }, signal),
      aside.node,
      element("footer", {}, buttons.accept, buttons.correct, buttons.reject),
      element(
        "div.tools",
        {},
        bindKeys(keys, signal),
        buttons.listen,
        press("button.quiet", "History", "V"),
        press("button.quiet", "Next scenario", "N"),
      ),
    ),
  );
  node.dataset.scenario = task.scenario_id;

  function render() {
    if (signal.aborted) return;
    const { current, isFinished } = docket;
    const items = [...new Set(docket.entries.flatMap((entry) => [headingOf(entry), renderEntry(entry)]))];
    // Moving a node would take the focus from its text.
    if (items.length !== list.children.length || items.some((item, index) => item !== list.children[index]))
      list.replaceChildren(...items);
    problem.say(docket.problem);
    aside.say(...asidesOf(docket).map((text) => element("p", {}, text)));
    const isJudgeable = Boolean(current && !current.is_own);
    buttons.accept.firstChild.textContent =
      isFinished && current?.verdict !== "sent_back" ? "Go on" : "Accept";
    buttons.reject.firstChild.textContent = current?.kind === "action" ? "Refuse" : "Send back";
    buttons.reject.disabled = !isJudgeable;
    buttons.correct.disabled = !isJudgeable || current.kind === "action";
    buttons.listen.disabled = !current?.take_id;
    buttons.listen.ariaPressed = listening.isPlaying;

    const key = current && keyOf(current);
    if (key === shownKey) return;
    shownKey = key;
    scenery.show(current);
    listening.stop();
    if (!current) return;
    viewOf(current).node.scrollIntoView({ block: "nearest" });
    if (!isFinished) play(current).catch(() => {}); // a browser plays nothing before the first key
  }

  function renderEntry(entry) {
    const key = keyOf(entry);
    const latest = () => docket.entries.find((one) => keyOf(one) === key);
    const events = {
      onOpen: () => docket.open(latest()),
      onCorrect: (text) => docket.correct(latest(), text),
    };
    if (!entryViews.has(key)) entryViews.set(key, entryView(events, unsaved));
    const index = docket.categories.findIndex(({ category }) => category === entry.category);
    const category = { ...docket.categories[index], key: index + 1 };
    viewOf(entry).render(entry, { state: docket.stateOf(entry), isOpen: entry === docket.current, category });
    return viewOf(entry).node;
  }

  function headingOf(entry) {
    const title = GROUPS[entry.kind] ?? `${LANGUAGE.of(entry.language)}, by ${entry.author}`;
    if (!headings.has(groupOf(entry))) headings.set(groupOf(entry), element("li.heading", {}, title));
    return headings.get(groupOf(entry));
  }

  const resumed = docket.entries.find(({ kind, id }) => kind === "answer" && unsaved.read(id) !== null);
  return { node, onShown: () => (resumed ? docket.open(resumed) : render()) };
}

function asidesOf({ skips, isFinished }) {
  const skipped = skips.map(({ author, number, reason, note }) => {
    const what = number ? `question ${number}` : "this scenario";
    return `${author} skipped ${what}: ${note || words(`skip.${reason}`)}`;
  });
  return [...skipped, ...(isFinished ? ["Nothing here waits for your review. Enter looks for more."] : [])];
}
