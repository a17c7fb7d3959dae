// The Answer page's left side: six cameras, the top view and the timeline.

import { DRIVEN, PAST } from "../colours.js";
import { element } from "../dom.js";
import { Player } from "../player/player.js";
import { TopView } from "../player/top-view.js";

// Round the back of the car, so that left stays left.
const SURROUND = ["front_left", "rear_left", "rear", "rear_right", "front_right"];

export function stage(playback, firstStep, signal) {
  const { xy_m: track, t0 } = playback;
  const between = (first, last) => track.slice(first, last + 1);
  const loopColour = () => (player.loop[1] > t0 ? DRIVEN : PAST);
  const ahead = () => {
    const from = Math.min(player.step, playback.last_filmed);
    return [
      { points: between(from, player.lastStep), colour: loopColour() },
      { points: between(Math.max(from, player.loop[0]), player.loop[1]), colour: loopColour(), bold: true },
    ];
  };
  const player = new Player(
    playback,
    { cameras: ["front", ...SURROUND], step: firstStep, plays: true, paths: ahead },
    signal,
  );
  const plan = () => ({
    car: player.pose,
    paths: [
      { points: between(0, t0), colour: PAST },
      { points: between(t0, player.lastStep), colour: DRIVEN },
      { points: between(...player.loop), colour: loopColour(), bold: true },
    ].filter(({ points }) => points.length > 1),
  });
  const top = new TopView(plan, signal);
  player.onStep = top.redraw;

  const node = element(
    "section.stage",
    {},
    element("div.main", {}, player.tiles.front, top.node),
    element("div.surround", {}, ...SURROUND.map((camera) => player.tiles[camera])),
    player.controls,
  );
  const show = (loop, showsFuture) => {
    const lastStep = showsFuture ? track.length - 1 : t0;
    top.frame(between(0, lastStep), 8);
    player.repeat(loop, lastStep);
  };
  return { node, player, show };
}
