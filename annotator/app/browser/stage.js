// The cameras, the top view and the timeline, beside a question.

import { CAR, DRIVEN, HIGHLIGHT, PAST } from "./colours.js";
import { element } from "./dom.js";
import { Player } from "./player/player.js";
import { TopView } from "./player/top-view.js";

// Round the back of the car, so that left stays left.
const CAMERAS = ["front", "front_left", "rear_left", "rear", "rear_right", "front_right"];

export function stage(playback, firstStep, signal) {
  const { xy_m: track, t0 } = playback;
  const others = CAMERAS.filter((camera) => camera !== playback.main_camera && camera in playback.frames);
  const cameras = [playback.main_camera, ...others];
  const between = (first, last) => track.slice(first, last + 1);
  const loopColour = () => (player.curve ? HIGHLIGHT : player.loop[1] > t0 ? DRIVEN : PAST);
  const ahead = () => {
    const from = Math.min(player.step, playback.last_filmed);
    const paths = [
      { points: between(from, player.lastStep), colour: player.lastStep > t0 ? DRIVEN : PAST },
      { points: between(Math.max(from, player.loop[0]), player.loop[1]), colour: loopColour(), bold: true },
    ];
    return { paths, ghosts: player.isHeld ? [{ ...player.pose, colour: CAR }] : [] };
  };
  const player = new Player(playback, { cameras, step: firstStep, drawing: ahead }, signal);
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

  for (const [index, camera] of cameras.entries()) {
    player.tiles[camera].onclick = () => player.enlarge(camera);
    player.tiles[camera].querySelector("figcaption").prepend(element("kbd", {}, String(index + 1)));
  }
  const views = element(
    "div.views",
    {},
    element("div.main", {}, player.main.node, top.node),
    element("div.surround", {}, ...others.map((camera) => player.tiles[camera])),
  );
  /** Without a question, it loops the whole scenario. */
  const show = (question, showsFuture) => {
    const lastStep = showsFuture ? track.length - 1 : t0;
    top.frame(between(0, lastStep), 8);
    const curve = question?.action && (question.number % 2 ? "yaw_rate_dps" : "speed_kmh");
    player.repeat(question?.steps ?? [0, lastStep], lastStep, curve);
  };
  return { node: element("section.stage", {}, views, player.controls), player, cameras, show };
}
