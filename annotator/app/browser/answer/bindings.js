// The Answer page's keys.

import { playerBindings } from "../player/player.js";
import { words } from "../words.js";

/**
 * @param {import("./flow.js").Flow} flow
 * @returns {import("../keys.js").Binding[]}
 */
export function bindings(flow, { showGuide, toggleContinuous }) {
  const player = () => flow.visit.stage.player;
  const bind = (name, keys, shown, run) => ({ keys, shown, does: words(`keys.${name}`), run });
  return [
    bind("take", [" "], words("keys.space"), () => flow.toggleTake()),
    bind("redo", ["r"], "R", () => flow.redo()),
    bind("discard", ["Escape"], "Esc", () => (player().enlarged ? player().enlarge(null) : flow.discard())),
    bind("back", ["ArrowUp", "Backspace", "ArrowDown"], "↑ ↓", (key) =>
      flow.step(key === "ArrowDown" ? 1 : -1),
    ),
    bind("listen", ["l"], "L", () => flow.listen()),
    bind("edit", ["e"], "E", () => flow.edit()),
    bind("history", ["v"], "V", () => flow.showHistory()),
    bind("check", ["c"], "C", () => flow.check()),
    bind("accept", ["Enter"], "Enter", () => flow.acceptUsualOffer()),
    bind("action", ["a"], "A", () => flow.changeAction()),
    bind("skip", ["s", "x"], "S X", (key) => flow.skip(key === "s" ? "question" : "scenario")),
    bind("next", ["n"], "N", () => flow.next()),
    bind("continuous", ["h"], "H", toggleContinuous),
    bind("guide", ["m"], "M", showGuide),
    ...playerBindings(player),
    bind("enlarge", [..."123456"], "1–6", (key) => player().enlarge(flow.visit.stage.cameras[key - 1])),
  ];
}
