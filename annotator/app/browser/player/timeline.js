// The time axis with the speed and steering curves on it. Dragging along it seeks.

import { AXIS, CAR, DRIVEN, GRID, HIGHLIGHT, LABEL, PAST } from "../colours.js";
import { element, surface, trace } from "../dom.js";
import { words } from "../words.js";

const STEPS = 45;
const MARGIN_PX = 22;
const LABEL_PX = 36;
/** Each curve's range. The margins keep a steady drive from looking eventful. */
const LANES = {
  speed_kmh: (values) => [Math.min(...values) - 6, Math.max(...values) + 6],
  yaw_rate_dps: (values) => [-1, 1].map((sign) => sign * (1.2 * Math.max(...values.map(Math.abs)) + 1.5)),
};

/** @param {() => import("./player.js").Player} state */
export function timeline(playback, state, onSeek, signal) {
  let widthPx = 0; // as last drawn, since asking the canvas for each point is slow
  const toPixels = (step) => MARGIN_PX + (step / STEPS) * (widthPx - 2 * MARGIN_PX);
  const { canvas, redraw } = surface((context, width, height) => {
    widthPx = width;
    const { step, lastStep, loop, curves, curve } = state();
    const floor = height - 20;
    Object.assign(context, { fillStyle: `${HIGHLIGHT}14`, font: "11px sans-serif", textAlign: "center" });
    if (loop[1] - loop[0] < STEPS)
      context.fillRect(toPixels(loop[0]), 0, toPixels(loop[1]) - toPixels(loop[0]), floor);
    for (let tick = 0; tick <= STEPS; tick += 1 / playback.step_s) {
      const seconds = Math.round((tick - playback.t0) * playback.step_s);
      context.fillStyle = seconds ? GRID : LABEL;
      context.fillRect(toPixels(tick) - 0.5, 0, 1, floor);
      if (seconds % 2 && toPixels(1 / playback.step_s) - MARGIN_PX < LABEL_PX) continue;
      context.fillStyle = LABEL;
      context.fillText(
        seconds ? `${seconds > 0 ? "+" : "−"}${Math.abs(seconds)} s` : "t0",
        toPixels(tick),
        height - 6,
      );
    }

    const laneHeight = floor / Object.keys(LANES).length;
    for (const [index, [name, range]] of Object.entries(LANES).entries()) {
      // Scaled to what is shown, so that a hidden future gives nothing away.
      const values = curves[name].slice(0, lastStep + 1);
      const [low, high] = range(values);
      const toHeight = (value) => laneHeight * (index + (high - value) / (high - low));
      const line = (first, last, strokeStyle, lineWidth) => {
        Object.assign(context, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" });
        trace(context, values.map((value, at) => [toPixels(at), toHeight(value)]).slice(first, last + 1));
        context.stroke();
      };
      context.fillStyle = `${HIGHLIGHT}22`;
      const [left, right] = loop.map(toPixels);
      if (name === curve) context.fillRect(left, laneHeight * index, right - left, laneHeight);
      context.fillStyle = AXIS;
      if (name === "yaw_rate_dps")
        context.fillRect(MARGIN_PX, Math.round(toHeight(0)), width - 2 * MARGIN_PX, 1);
      line(0, playback.t0, PAST, 1.75);
      line(playback.t0, lastStep, DRIVEN, 1.75);
      if (name === curve) line(...loop, HIGHLIGHT, 3.5);
      Object.assign(context, { fillStyle: name === curve ? HIGHLIGHT : LABEL, textAlign: "left" });
      const startsHigh = values[2] > (low + high) / 2 + 0.1 * (high - low);
      const baseline = startsHigh ? laneHeight * (index + 1) - 5 : laneHeight * index + 13;
      context.fillText(words(`player.${name}`), MARGIN_PX + 5, baseline);
    }
    const lastShown = Math.min(lastStep, playback.xy_m.length - 1);
    if (lastShown < STEPS) {
      const why = words(playback.xy_m.length > STEPS ? "player.future_later" : "player.future_withheld");
      Object.assign(context, { fillStyle: LABEL, font: "13px sans-serif", textAlign: "center" });
      context.fillText(why, (toPixels(lastShown) + width) / 2, floor / 2 + 5);
    }
    context.fillStyle = CAR;
    context.fillRect(toPixels(step) - 1, 0, 2, floor);
  }, signal);

  const seek = ({ offsetX }) =>
    onSeek(Math.round(((offsetX - MARGIN_PX) / (toPixels(STEPS) - MARGIN_PX)) * STEPS));
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    seek(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && seek(event);
  Object.assign(canvas, { role: "img", ariaLabel: words("player.timeline") });
  return { node: element("div.timeline", {}, canvas), redraw };
}
