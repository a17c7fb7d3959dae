// The Draw page: a path from the car, its category, and the scenario's other references.

import { CAR, CATEGORY, PAST } from "../colours.js";
import { button, element } from "../dom.js";
import { bindKeys } from "../keys.js";
import { notice, notSavedNotice } from "../notice.js";
import { send } from "../outbox.js";
import { Player, playerBindings } from "../player/player.js";
import { TopView } from "../player/top-view.js";
import { ask } from "../server.js";
import { categoryList } from "./categories.js";
import { describe, followPath } from "./motion.js";
import { editWithPointer } from "./pointer.js";

const ORIGIN = [0, 0];
const NUDGES_M = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 0.25], ArrowRight: [0, -0.25] };
const HARDEST_MPS2 = 10; // about what tyres can do
const HINT = "Drag from the car, or click points ahead of it. The path ends where the car is after 5 s.";

export function create({ task, playback, board }, component, signal) {
  const goNext = () => component.setTriggerValue("next", true);
  let { categories } = board;
  let points = [];
  let chosen = board.draft?.category ?? null;
  let motion = null;
  let isSaving = false;
  const entry = (name) => categories.find(({ category }) => category === name);

  const paths = () => [
    ...categories
      .filter(({ waypoints }) => waypoints)
      .map(({ category, waypoints }) => ({ points: [ORIGIN, ...waypoints], colour: CATEGORY[category] })),
    ...(motion
      ? [{ points: [ORIGIN, ...motion.waypoints], colour: CATEGORY[chosen] ?? CAR, bold: true }]
      : []),
  ];
  const player = new Player(playback, { cameras: ["front"], step: playback.t0, paths }, signal);
  const past = { points: playback.xy_m.slice(0, playback.t0 + 1), colour: PAST };
  const top = new TopView(() => ({ paths: [past, ...paths()], car: player.pose, handles: points }), signal);
  const list = categoryList(categories, choose);
  const readout = element("p.readout", { role: "status" });
  const problem = notice("problem");
  const done = notice("info");
  const saveButton = button("button.primary", "", "Enter", save);
  const complain = (error) => problem.say(error.message);
  const follow = followPath(task, onMotion, complain);
  player.onStep = top.redraw;

  function frame() {
    const reach = (playback.curves.speed_kmh[playback.t0] / 3.6) * 5;
    const all = [ORIGIN, [Math.max(reach, 15), 0], ...paths().flatMap((path) => path.points), ...points];
    top.frame(all, 4 + 0.1 * Math.max(...all.map((point) => Math.hypot(...point))));
    top.redraw();
  }

  function onMotion(news) {
    motion = news;
    render();
  }

  function show(newPoints) {
    points = newPoints;
    follow(points);
    render();
  }

  function edit(newPoints) {
    if (isSaving) return;
    problem.say();
    done.say();
    show(newPoints);
    send(
      "reference-drafts",
      { ...task, control_points: points, category: chosen },
      JSON.stringify(task),
    ).catch(complain);
  }

  function choose(category) {
    if (entry(category).is_driven)
      return done.say("The expert-like reference here is the path that was driven, and stays.");
    chosen = category;
    edit(points);
  }

  async function save() {
    if (saveButton.disabled) return;
    const { title, mms, id } = entry(chosen);
    isSaving = true;
    render();
    try {
      const result = await send("references", {
        ...task,
        control_points: points,
        category: chosen,
        seen_id: id,
      });
      ({ categories } = await ask("board", task));
      if (result.saved) {
        done.say(`Saved 25 waypoints as “${title}”, MMS ${mms}.`);
        [chosen, points, motion] = [null, [], null];
      } else {
        problem.say(
          `Someone saved a “${title}” reference while you drew; it is shown now. Save again to replace it.`,
        );
      }
    } catch (error) {
      complain(error);
    }
    isSaving = false;
    show(points);
  }

  function render() {
    list.render(categories, chosen);
    const isImpossible = motion && Math.abs(motion.acceleration_mps2) > HARDEST_MPS2;
    readout.textContent = motion ? describe(motion) + (isImpossible ? " No car can do that." : "") : HINT;
    readout.classList.toggle("warning", Boolean(isImpossible));
    saveButton.disabled = isSaving || !chosen || !points.length;
    saveButton.firstChild.textContent = chosen
      ? `${entry(chosen).waypoints ? "Replace" : "Save"} with MMS ${entry(chosen).mms}`
      : "Pick a category";
    player.redraw();
  }

  const addPoint = () => edit([...points, [(points.at(-1) ?? ORIGIN)[0] + 10, (points.at(-1) ?? ORIGIN)[1]]]);
  const nudge = (key) =>
    points.length &&
    edit(
      points.with(
        -1,
        points.at(-1).map((value, axis) => value + NUDGES_M[key][axis]),
      ),
    );
  const keys = bindKeys(
    [
      {
        keys: [..."12345"],
        shown: "1–5",
        does: "Pick the category",
        run: (key) => choose(categories[key - 1].category),
      },
      { keys: ["Enter"], shown: "Enter", does: "Save", run: save },
      { keys: ["a"], shown: "A", does: "Add a point 10 m ahead", run: addPoint },
      {
        keys: Object.keys(NUDGES_M),
        shown: "← ↑ ↓ →",
        does: "Move the last point",
        run: nudge,
        repeats: true,
      },
      {
        keys: ["Backspace"],
        shown: "Backspace",
        does: "Remove the last point",
        run: () => edit(points.slice(0, -1)),
      },
      {
        keys: ["+", "-"],
        shown: "+ −",
        does: "Zoom, as the wheel does; Shift and drag pans",
        run: (key) => top.zoom(key === "+" ? 1.25 : 0.8),
      },
      { keys: ["f"], shown: "F", does: "Fit everything into the view", run: frame },
      { keys: ["n"], shown: "N", does: "Next scenario", run: goNext },
      ...playerBindings(() => player),
    ],
    signal,
  );
  editWithPointer(top, { points: () => points, onEdit: edit });
  show(board.draft?.control_points ?? []);
  frame();

  top.node.append(element("p.about", {}, `Instruction: ${playback.instruction}`));
  const clear = button("button", "Clear", "", () => edit([]));
  const notices = [notSavedNotice(signal), problem.node, done.node];
  const footer = element("footer", {}, keys, clear, saveButton, button("button", "Next", "N", goNext));
  const node = element(
    "div.desk.draw",
    {},
    element("section.stage", {}, top.node, player.controls),
    element("section.panel", {}, player.tiles.front, list.node, readout, ...notices, footer),
  );
  node.dataset.scenario = task.scenario_id;
  return { node };
}
