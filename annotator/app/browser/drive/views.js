// A drive's map and camera at one moment. The server is asked for each, the latest last.

import { CAR, DRIVEN, HIGHLIGHT, PAST } from "../colours.js";
import { element } from "../dom.js";
import { CameraView } from "../player/camera-view.js";
import { TopView } from "../player/top-view.js";
import { ask, askPicture, latestOnly } from "../server.js";

const RAILS = [1.75, -1.75].map((y) => ({
  points: [
    [0, y],
    [250, y],
  ],
  colour: CAR,
  dash: [8, 6],
}));
const MAP_MARGIN = 0.06;

/**
 * @param {() => {drive: object, showsRails: boolean}} state
 * @param {{onSeek: Function, onMoment: Function, onProblem: Function}} listeners
 */
export function driveViews(task, state, { onSeek, onMoment, onProblem }, signal) {
  let shown = { moment: null, frame: undefined, key: "" };
  const samples = () => state().drive.stretches.flat();

  const picture = () => ({
    frame: shown.frame,
    matrix: shown.moment?.matrix,
    drawing: {
      paths: [
        { points: shown.moment?.past_m ?? [], colour: PAST },
        { points: shown.moment?.future_m ?? [], colour: DRIVEN, bold: true },
        ...(state().showsRails ? RAILS : []),
      ],
    },
  });
  const camera = new CameraView(Object.keys(state().drive.offsets_s)[0], picture, signal);
  camera.node.classList.add("large");

  const placeAt = (at) =>
    samples()
      .reduce((best, one) => (Math.abs(one[0] - at) < Math.abs(best[0] - at) ? one : best))
      .slice(1, 3);
  let marked = { drive: null };
  const drawing = () => {
    const { drive } = state();
    if (drive !== marked.drive) {
      const dots = (moments, colour) =>
        moments.map(({ at }) => ({ points: [placeAt(at)], colour, bold: true }));
      const route = drive.stretches.map((stretch) => ({
        points: stretch.map((one) => one.slice(1, 3)),
        colour: PAST,
        faint: true,
      }));
      marked = {
        drive,
        paths: [...route, ...dots(drive.suggestions, HIGHLIGHT), ...dots(drive.cuts, DRIVEN)],
      };
    }
    return {
      paths: marked.paths,
      handles: shown.moment?.place ? [{ at: shown.moment.place, isSelected: true }] : [],
    };
  };
  const map = new TopView(drawing, signal);
  const places = samples().map((one) => one.slice(1, 3));
  map.frame(places, 10 + MAP_MARGIN * Math.max(...places.map((place) => Math.hypot(...place))));
  map.followPointer();
  map.node.append(element("figcaption", {}, "route"));
  map.canvas.onclick = ({ offsetX, offsetY, shiftKey }) => {
    const [x, y] = map.toMetres([offsetX, offsetY]);
    const away = (one) => Math.hypot(one[1] - x, one[2] - y);
    if (!shiftKey) onSeek(samples().reduce((best, one) => (away(one) < away(best) ? one : best))[0]);
  };

  const show = latestOnly(async (query) => {
    try {
      const moment = await ask("drive-moment", { ...task, ...query });
      const key = `${query.camera} ${moment.frame}`;
      const frame =
        key === shown.key
          ? shown.frame
          : await askPicture("drive-frame", { ...task, camera: query.camera, index: moment.frame });
      if (frame !== shown.frame) shown.frame?.close();
      shown = { moment, frame, key };
      camera.node.querySelector("figcaption").textContent = query.camera.replace("_", " ");
      camera.node.dataset.frame = key;
      camera.redraw();
      map.redraw();
      onMoment(moment);
    } catch (error) {
      onProblem(error);
    }
  });
  return { camera, map, show };
}
