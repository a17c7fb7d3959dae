// One scored prediction among its scenario's references.

import { element } from "../dom.js";
import { categoryList } from "../draw/categories.js";
import { scene } from "../draw/scene.js";
import { verdict } from "../draw/verdict.js";
import { bindKeys } from "../keys.js";
import { playerBindings } from "../player/player.js";

export function create({ task, playback, categories, motion }, _component, signal) {
  const { player, top, frame } = scene(task, playback, () => ({ categories, motion }), signal);
  const [legend, checks] = [categoryList(categories, signal), verdict()];
  legend.render(categories, motion.matched);
  checks.render(motion);
  frame();
  const node = element(
    "div.desk.score",
    {},
    top.node,
    element("section.stage", {}, player.main.node, player.controls),
    element(
      "section.panel",
      {},
      checks.node,
      element("p.status", {}, "The prediction is the white line."),
      legend.node,
      element(
        "footer",
        {},
        bindKeys(
          playerBindings(() => player),
          signal,
        ),
      ),
    ),
  );
  node.dataset.scenario = task.scenario_id;
  return { node, onShown: () => player.redraw() };
}
