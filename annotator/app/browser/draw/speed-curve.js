// The sketch's speed over the five seconds, beside the references'. It has a handle at each second.

import { CAR, CATEGORY, DASH, GRID, LABEL } from "../colours.js";
import { element, surface } from "../dom.js";
import { handle, line } from "../player/marks.js";

const HORIZON_S = 5;
const KMH_PER_MPS = 3.6;
const [LEFT_PX, RIGHT_PX, TOP_PX, BOTTOM_PX] = [66, 20, 10, 20];
const TICKS_KMH = [5, 10, 20, 50, 100, 200, 500];
const MIN_TICK_PX = 17;

/** @param {() => {categories: object[], motion: object | null, book: object, nowS: number}} state */
export function speedCurve(state, signal) {
  let range = [0, 1];
  let dragged = null;
  const box = () => [canvas.clientWidth - LEFT_PX - RIGHT_PX, canvas.clientHeight - TOP_PX - BOTTOM_PX];
  const toPixels = (seconds, kmh) => [
    LEFT_PX + (seconds / HORIZON_S) * box()[0],
    TOP_PX + ((range[1] - kmh) / (range[1] - range[0])) * box()[1],
  ];

  const { canvas, redraw } = surface((context) => {
    const { categories, motion, book, nowS } = state();
    const curves = categories
      .filter(({ speeds_kmh: speeds }) => speeds)
      .map(({ category, speeds_kmh: speeds }) => ({
        speeds,
        colour: CATEGORY[category],
        dash: DASH[category],
      }));
    if (motion)
      curves.push({ speeds: motion.speeds_kmh, colour: CATEGORY[book.sketch.category] ?? CAR, bold: true });
    const all = curves.length ? curves.flatMap(({ speeds }) => speeds) : [0];
    // Not during a drag, or the scale would run away under the pointer.
    if (dragged === null) range = [Math.max(Math.min(...all) - 25, 0), Math.max(...all) + 20];

    paintAxes(context, nowS);
    for (const curve of curves) {
      const pixels = curve.speeds.map((kmh, at, { length }) =>
        toPixels((at / (length - 1)) * HORIZON_S, kmh),
      );
      line(context, pixels, curve);
    }
    for (const [index, mps] of (motion?.preset_mps ?? []).entries()) {
      const kmh = Math.max(mps + book.sketch.speed.changes_mps[index], 0) * KMH_PER_MPS;
      handle(context, toPixels(index + 1, kmh), index === dragged);
    }
    canvas.dataset.scale = JSON.stringify([toPixels(0, 0), toPixels(1, 1)]); // for whatever points at it from outside
  }, signal);

  function paintAxes(context, nowS) {
    const [width, height] = box();
    const label = (text, u, v, textAlign) => {
      Object.assign(context, { fillStyle: LABEL, font: "11px sans-serif", textAlign });
      context.fillText(text, u, v);
      context.fillStyle = GRID;
    };
    const tick = TICKS_KMH.find((kmh) => (kmh / (range[1] - range[0])) * height >= MIN_TICK_PX) ?? range[1];
    for (let kmh = Math.ceil(range[0] / tick) * tick; kmh < range[1]; kmh += tick) {
      const [, v] = toPixels(0, kmh);
      label(`${kmh} km/h`, LEFT_PX - 6, v + 4, "right");
      context.fillRect(LEFT_PX, Math.round(v), width, 1);
    }
    for (let second = 0; second <= HORIZON_S; second++) {
      const [u] = toPixels(second, 0);
      label(second ? `+${second} s` : "t0", u, TOP_PX + height + 15, "center");
      context.fillRect(Math.round(u), TOP_PX, 1, height);
    }
    context.fillStyle = CAR;
    if (nowS > 0) context.fillRect(toPixels(nowS, 0)[0] - 1, TOP_PX, 2, height);
  }

  function drag({ offsetY }) {
    const { motion, book } = state();
    if (dragged === null || !motion) return;
    const kmh = Math.max(range[1] - ((offsetY - TOP_PX) / box()[1]) * (range[1] - range[0]), 0);
    book.changeSpeed(
      book.sketch.speed.changes_mps.with(dragged, kmh / KMH_PER_MPS - motion.preset_mps[dragged]),
    );
  }
  canvas.onpointerdown = (event) => {
    const second = Math.round(((event.offsetX - LEFT_PX) / box()[0]) * HORIZON_S);
    dragged = Math.min(Math.max(second, 1), HORIZON_S) - 1;
    canvas.setPointerCapture(event.pointerId);
    drag(event);
  };
  canvas.onpointermove = drag;
  canvas.onlostpointercapture = () => {
    dragged = null;
    state().book.commit();
    redraw();
  };
  Object.assign(canvas, { role: "img", ariaLabel: "speed curve" });
  return { node: element("div.curve", {}, canvas), redraw };
}
