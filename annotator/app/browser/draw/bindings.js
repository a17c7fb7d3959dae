// The Draw page's keys.

import { bind } from "../keys.js";
import { playerBindings } from "../player/player.js";

/** Each with its key, its button's label and what the list of keys calls it. */
export const PROPOSALS = {
  speed: ["w", "Speed", "a wrong speed"],
  lane: ["l", "Lane", "the neighbouring lane"],
  turn: ["t", "Turn", "straight on, or another turn"],
  drift: ["o", "Off road", "drifting off the road"],
  brake: ["b", "No brake", "not braking"],
};
export const PRESETS = {
  driven: ["d", "As driven", "as driven"],
  keep: ["k", "Keep", "keep the present speed"],
  stop: ["s", "Stop at", "stop at the selected point"],
  hit: ["h", "Hit", "hit the selected point at speed"],
  reach: ["r", "Reach", "be at the selected point after 5 s"],
};
const NUDGES_M = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 0.25], ArrowRight: [0, -0.25] };
const SPEED_NUDGE_MPS2 = 0.2;
const NEW_POINT_M = 10;

/**
 * @param {import("./editor.js").Editor} editor
 * @returns {import("../keys.js").Binding[]}
 */
export function bindings(editor, { player, top, frame }, { accept, goNext, showHistory }) {
  const letter = (key, does, run) => bind([key], key.toUpperCase(), does, run);
  const edit = (act) => (key) => {
    act(editor.book, key);
    editor.book.commit();
  };
  const editDrawn = (act) => edit((book, key) => book.points.length && act(book, key));
  const add = (book) => {
    const [x, y] = book.points.at(-1) ?? [0, 0];
    book.splice(book.points.length, 0, [x + NEW_POINT_M, y]);
  };
  const nudge = (book, key) =>
    book.move(
      book.selected,
      book.points[book.selected].map((metres, axis) => metres + NUDGES_M[key][axis]),
    );
  const nudgeSpeed = (book, key) => {
    const rate = key === "i" ? SPEED_NUDGE_MPS2 : -SPEED_NUDGE_MPS2;
    book.changeSpeed(book.sketch.speed.changes_mps.map((mps, index) => mps + rate * (index + 1)));
  };
  const selectBefore = (book) => book.select((book.selected || book.points.length) - 1);

  return [
    bind([" "], "Space", "Propose a start; again for the next", () => editor.propose()),
    ...Object.entries(PROPOSALS).map(([kind, [key, , what]]) =>
      letter(key, `Propose ${what}`, () => editor.propose(kind)),
    ),
    bind([..."12345"], "1–5", "Pick the category", (key) =>
      editor.choose(editor.board.categories[key - 1].category),
    ),
    bind(["Enter"], "Enter", "Save; with three references, go on", accept),
    letter("n", "Next scenario", goNext),
    letter("e", "Edit the category's reference", () => editor.reopen(editor.chosen?.category)),
    letter("x", "Delete the category's reference", () => editor.remove(editor.chosen?.category)),
    letter("v", "History", showHistory),
    letter("m", "Try a prediction, and back", () => editor.try(!editor.isTrying)),
    bind(["z", "Ctrl+z"], "Z", "Undo; Ctrl+Z too", () => editor.book.undo(), true),
    bind(["y", "Ctrl+y", "Ctrl+Shift+z"], "Y", "Redo", () => editor.book.redo(), true),
    bind(["Escape"], "Esc", "Clear the drawing", () => editor.book.start()),
    ...Object.entries(PRESETS).map(([preset, [key, , what]]) =>
      letter(key, `Speed: ${what}`, () => editor.usePreset(preset)),
    ),
    bind(["u", "i"], "U I", "Slower, faster", editDrawn(nudgeSpeed), true),
    letter("a", `Add a point ${NEW_POINT_M} m ahead`, edit(add)),
    letter("q", "Select the point before", editDrawn(selectBefore)),
    bind(Object.keys(NUDGES_M), "← ↑ ↓ →", "Move the selected point", editDrawn(nudge), true),
    bind(
      ["Backspace", "Delete"],
      "Backspace",
      "Remove the selected point",
      editDrawn((book) => book.splice(book.selected, 1)),
    ),
    bind(["+", "=", "-"], "+ −", "Zoom, like the wheel; Shift and drag pans", (key) =>
      top.zoom(key === "-" ? 0.8 : 1.25),
    ),
    letter("f", "Fit everything into the view", frame),
    ...playerBindings(() => player),
  ];
}
