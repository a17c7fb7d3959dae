// The Draw page: the road from above, the camera and the speed beside it, then the categories and the checks.

import { keepLease } from "../attendance.js";
import { button, element } from "../dom.js";
import { reviewOf } from "../history.js";
import { bindKeys } from "../keys.js";
import { notice, notSavedNotice } from "../notice.js";
import { corrections } from "../review/corrections.js";
import { bindings, PRESETS, PROPOSALS } from "./bindings.js";
import { categoryList } from "./categories.js";
import { Editor } from "./editor.js";
import { showHistory } from "./history.js";
import { editWithPointer } from "./pointer.js";
import { scene } from "./scene.js";
import { speedCurve } from "./speed-curve.js";
import { verdict } from "./verdict.js";

const HINTS = {
  drawing: "Press Space for a proposal, or draw: drag from the car, or click along the road in either view.",
  uncalibrated:
    "Press Space for a proposal, or draw in the top view. The camera shows no path until an admin calibrates it.",
  finished: "This scenario has its three references. Enter goes on; or add another.",
  trying: "Draw any path, or take a proposal, to see what a model would score with it. Nothing is stored.",
};

export function create(data, component, signal) {
  const { task, playback, board, desk } = data;
  const editor = new Editor(task, board, corrections(data, "reference"), render);
  const drawingHint = playback.image_from_road ? "drawing" : "uncalibrated";
  const shown = () => ({
    categories: editor.board.categories,
    motion: editor.motion,
    category: editor.chosen?.category,
    handles: editor.book.points.map((at, index) => ({ at, isSelected: index === editor.book.selected })),
  });
  const views = scene(task, playback, shown, signal);
  const { player, top } = views;
  const nowS = () => (player.step - playback.t0) * playback.step_s;
  const speed = speedCurve(() => ({ ...shown(), book: editor.book, nowS: nowS() }), signal);
  player.onStep = () => [top, speed].map((view) => view.redraw());
  const pointing = {
    book: () => editor.book,
    motion: () => editor.motion,
    speedMps: playback.curves.speed_kmh[playback.t0] / 3.6,
  };
  for (const view of [top, player.main]) editWithPointer(view, pointing);
  player.main.canvas.addEventListener("pointerdown", () => player.seek(player.step)); // holds the picture still

  const acts = {
    goNext: () => component.setTriggerValue("next", true),
    accept: async () => {
      if (!editor.isFinished) await editor.save();
      else acts.goNext();
      if (editor.isCorrected) acts.goNext();
    },
    showHistory: () => showHistory(node, editor.board, (id) => editor.open(id)),
  };
  const proposals = buttons(PROPOSALS, (kind) => editor.propose(kind));
  const presets = buttons(PRESETS, (preset) => editor.usePreset(preset));
  const modes = [
    button("button", "References", "", () => editor.try(false)),
    button("button", "Try a prediction", "M", () => editor.try(true)),
  ];
  const list = categoryList(board.categories, signal, {
    choose: (category) => editor.choose(category),
    reopen: (category) => editor.reopen(category),
    remove: task.corrects_id ? null : (category) => editor.remove(category),
  });
  const checks = verdict();
  const notices = { info: notice("info"), problem: notice("problem") };
  const returned = notice("problem");
  const primary = button("button.primary", "", "Enter", acts.accept);
  let framed = null;
  let painting;

  function render() {
    const { board, book, chosen, motion, message, isTrying, isFinished } = editor;
    for (const [kind, node] of Object.entries(proposals))
      node.disabled = !board.proposals.some((offer) => offer.kind === kind);
    const { preset, changes_mps: changes } = book.sketch.speed;
    for (const [name, node] of Object.entries(presets))
      node.ariaPressed = String(name === preset && !changes.some(Boolean));
    presets.driven.disabled = !editor.hasDriven;
    for (const [index, node] of modes.entries()) node.ariaPressed = String(Boolean(index) === isTrying);
    list.render(board.categories, isTrying ? motion?.matched : chosen?.category);
    checks.render(motion, HINTS[isTrying ? "trying" : isFinished ? "finished" : drawingHint]);
    for (const [tone, { say }] of Object.entries(notices)) say(message?.tone === tone && message.text);
    returned.say(...board.sent_back.map((one) => element("p", {}, sentBack(one, board))));
    primary.disabled = !editor.canSave && !isFinished;
    primary.firstChild.textContent = primaryLabel(editor);
    // A proposal or a key can lead out of the view. Never during a drag, which would move under the pointer.
    if (motion && motion !== framed && !book.isMidGesture && !top.isMoved && !top.shows(motion.xy_m.at(-1)))
      views.frame();
    framed = motion;
    // Once a frame, though a move and the answer to the last one both come here.
    cancelAnimationFrame(painting);
    painting = requestAnimationFrame(() => [top, player.main, speed].map((view) => view.redraw()));
  }

  const row = (label, ...children) => element("div.row", {}, element("span", {}, label), ...children);
  const node = element(
    "div.desk.draw",
    {},
    top.node,
    element(
      "section.stage",
      {},
      player.main.node,
      row("Propose", ...Object.values(proposals)),
      element("div.speeds", {}, row("Speed", ...Object.values(presets)), speed.node),
      player.controls,
    ),
    element(
      "section.panel",
      {},
      element("div.modes", {}, ...modes),
      list.node,
      checks.node,
      notSavedNotice(signal),
      returned.node,
      keepLease({ ...task, work: task.corrects_id ? "review" : "references", desk }, signal),
      ...Object.values(notices).map(({ node }) => node),
      element(
        "div.tools",
        {},
        bindKeys(bindings(editor, views, acts), signal),
        button("button.quiet", "Undo", "Z", () => editor.book.undo()),
        button("button.quiet", "Redo", "Y", () => editor.book.redo()),
        button("button.quiet", "History", "V", acts.showHistory),
      ),
      element(
        "footer",
        {},
        button("button", "Clear", "", () => editor.book.start()),
        primary,
        button("button", task.corrects_id ? "Back" : "Next", "N", acts.goNext),
      ),
    ),
  );
  node.dataset.scenario = task.scenario_id;
  views.frame();
  editor.refresh();
  editor.resume();
  return { node, onShown: () => player.redraw() };
}

function buttons(choices, run) {
  const made = Object.entries(choices).map(([name, [key, label, title]]) => [
    name,
    Object.assign(
      button("button", label, key.toUpperCase(), () => run(name)),
      { title },
    ),
  ]);
  return Object.fromEntries(made);
}

function sentBack(revision, { categories }) {
  const { title } = categories.find(({ category }) => category === revision.category);
  return `“${title}” was ${reviewOf(revision).at(-1)}`;
}

function primaryLabel({ book, chosen, motion, isTrying, isFinished }) {
  if (isTrying) return "Not stored";
  if (isFinished) return "Next scenario";
  if (!book.points.length) return "Draw a path first";
  if (!chosen) return "Pick a category";
  const verb = chosen.xy_m ? "Replace" : "Save";
  return motion?.remarks.some(({ tone }) => tone === "fault")
    ? `${verb} anyway`
    : `${verb} with MMS ${chosen.mms}`;
}
