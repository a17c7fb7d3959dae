// The road's picture behind a top view. The server paints it for the view, and again once that has moved.

import { askPicture } from "../server.js";

const SETTLE_MS = 120;
const SHARPNESS = 2; // picture pixels to a CSS pixel; with fewer, thin lane lines break up
const MAX_SIDE_PX = 2400;

/** @returns {(view: import("./top-view.js").TopView) => {bitmap: ImageBitmap, area: object} | null} the latest */
export function roadPicture(task, signal) {
  let shown = null;
  let wanted = "";
  let timer;

  async function load(area, view) {
    const asked = wanted;
    // The grid serves meanwhile, and the next change of view asks again.
    const bitmap = await askPicture("road", { ...task, area }).catch(() => null);
    if (!bitmap || asked !== wanted || signal.aborted) return bitmap?.close();
    shown?.bitmap.close();
    shown = { bitmap, area };
    view.canvas.dataset.road = asked;
    view.redraw();
  }
  signal.addEventListener("abort", () => shown?.bitmap.close());

  return (view) => {
    const size = [view.canvas.clientWidth, view.canvas.clientHeight];
    const scale = Math.min(SHARPNESS, MAX_SIDE_PX / Math.max(...size));
    const area = {
      top_left_m: view.toMetres([0, 0]),
      px_per_m: view.scale.map((pixels) => pixels * scale),
      size_px: size.map((side) => Math.ceil(side * scale)),
    };
    if (JSON.stringify(area) !== wanted) {
      clearTimeout(timer);
      timer = setTimeout(() => load(area, view), wanted ? SETTLE_MS : 0);
      wanted = JSON.stringify(area);
    }
    return shown;
  };
}
