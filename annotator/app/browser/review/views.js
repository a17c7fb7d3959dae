// The Review page's left side: all cameras for an answer, and the road from above for a reference.

import { element } from "../dom.js";
import { scene } from "../draw/scene.js";
import { stage } from "../stage.js";

/** @param {import("./docket.js").Docket} docket */
export function views(task, playback, docket, signal) {
  const node = element("div.scenery");
  const lastStep = playback.xy_m.length - 1;
  let [cameras, road, player] = [null, null, null];

  function showReference() {
    const shown = () => {
      const { categories, current } = docket;
      const own = categories.find(({ category }) => category === current?.category);
      return { categories, category: own?.category, motion: own?.xy_m && { ...own, ...current.checks } };
    };
    road ??= scene(task, playback, shown, signal);
    const beside = element("section.stage", {}, road.player.main.node, road.player.controls);
    node.replaceChildren(road.top.node, beside);
    player = road.player;
    road.frame();
    player.seek(playback.t0); // from where the camera sees all of it
  }

  function showQuestion(entry) {
    cameras ??= stage(playback, entry?.steps[0] ?? 0, signal);
    if (cameras.node.parentNode !== node) node.replaceChildren(cameras.node);
    player = cameras.player;
    // Question 1 is judged on what its author could see.
    cameras.show(entry, entry?.number !== 1 && lastStep > playback.t0);
  }

  function show(entry) {
    player?.seek(player.step); // holds it still while it is out of sight
    node.dataset.kind = entry?.kind;
    (entry?.kind === "reference" ? showReference : showQuestion)(entry);
  }
  const enlarge = (index) => player === cameras?.player && player.enlarge(cameras.cameras[index]);
  return { node, show, enlarge, player: () => player };
}
