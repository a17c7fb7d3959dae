// A scenario's references and one more trajectory, from above and in the camera, on one clock.

import { CAR, CATEGORY, DASH, PAST } from "../colours.js";
import { element } from "../dom.js";
import { Player } from "../player/player.js";
import { roadPicture } from "../player/road.js";
import { TopView } from "../player/top-view.js";

const ORIGIN = [0, 0];
const FUTURE_STEPS = 25;
// On a motorway a lane would otherwise be ten pixels wide, and all references one line.
const [LANE_PX, LANE_M] = [40, 3.5];

/**
 * @typedef {object} Shown
 * @property {object[]} categories as annotator/work/boards.py makes them
 * @property {object | null} motion as annotator/work/feedback.py makes it
 * @property {string | null} [category] of the motion, if it is to be a reference
 * @property {import("../player/marks.js").Drawing["handles"]} [handles]
 */

/** @param {() => Shown} shown */
export function scene(task, playback, shown, signal) {
  const { t0 } = playback;

  function drawing(inCamera) {
    const { categories, motion, category, handles } = shown();
    const stressed = [...(motion?.confused_with ?? []), motion?.matched];
    const trajectories = categories
      .map((entry, index) => ({
        ...entry,
        colour: CATEGORY[entry.category],
        dash: DASH[entry.category],
        badge: String(index + 1),
      }))
      .filter(({ xy_m: points }) => points);
    if (motion) trajectories.push({ ...motion, colour: CATEGORY[category] ?? CAR, bold: true });
    const ahead = player.step - t0;
    // While there are frames, the camera itself rides in the driven car.
    const hasGhost = ({ is_driven: isDriven }) => ahead > 0 && !(inCamera && isDriven && !player.isHeld);
    return {
      paths: [
        ...(motion?.line ? [{ points: motion.line, colour: CAR, faint: true }] : []),
        ...trajectories.map(({ xy_m: points, colour, dash, badge, bold }) => ({
          points,
          colour,
          dash,
          badge,
          bold,
        })),
      ],
      zones: trajectories
        .filter(({ zone }) => zone)
        .map(({ zone, colour, category }) => ({
          corners: zone,
          colour,
          bold: category && stressed.includes(category),
        })),
      ghosts: trajectories
        .filter(hasGhost)
        .map(({ xy_m, heading_rad, colour }) => ({ at: xy_m[ahead], heading: heading_rad[ahead], colour })),
      handles,
    };
  }

  const player = new Player(
    playback,
    { cameras: [playback.main_camera], step: t0, drawing: () => drawing(true) },
    signal,
  );
  player.lastStep = t0 + FUTURE_STEPS;
  player.loop = [0, player.lastStep];
  const past = { points: playback.xy_m.slice(0, t0 + 1), colour: PAST };
  const fromAbove = () => {
    const [all, step] = [drawing(false), Math.min(player.step, t0)];
    const car = { at: playback.xy_m[step], heading: playback.heading_rad[step] };
    return { ...all, paths: [past, ...all.paths], car };
  };
  const top = new TopView(fromAbove, signal, roadPicture(task, signal));
  top.node.append(element("p.about", {}, `Instruction: ${playback.instruction}`));
  top.followPointer();
  player.onStep = top.redraw;

  /** With room for a faster drive than any there is. */
  function frame() {
    const { paths, handles = [] } = drawing(false);
    const reach = (playback.curves.speed_kmh[t0] / 3.6) * 5.5;
    const points = [
      ...paths.filter(({ faint }) => !faint).flatMap((path) => path.points),
      ...handles.map(({ at }) => at),
    ];
    const all = [ORIGIN, [Math.max(reach, 15), 0], ...points];
    top.frame(all, 5 + 0.1 * Math.max(...all.map((point) => Math.hypot(...point))), LANE_PX / LANE_M);
    top.redraw();
  }
  return { player, top, frame };
}
