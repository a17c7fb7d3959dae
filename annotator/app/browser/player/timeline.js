// The time axis with the speed curve on it. Dragging along it seeks.

import { CAR, DRIVEN, GRID, HIGHLIGHT, LABEL, PAST } from "../colours.js";
import { element, surface, trace } from "../dom.js";

const STEPS = 45;
const MARGIN_PX = 22;

/** @param {() => {step: number, lastStep: number, loop: number[]}} state */
export function timeline(playback, state, onSeek, signal) {
  const toPixels = (step) => MARGIN_PX + (step / STEPS) * (canvas.clientWidth - 2 * MARGIN_PX);
  const { canvas, redraw } = surface((context, width, height) => {
    const { step, lastStep, loop } = state();
    const floor = height - 20;
    Object.assign(context, { fillStyle: `${HIGHLIGHT}22`, font: "11px sans-serif", textAlign: "center" });
    if (loop[1] - loop[0] < STEPS)
      context.fillRect(toPixels(loop[0]), 0, toPixels(loop[1]) - toPixels(loop[0]), floor);
    for (let tick = 0; tick <= STEPS; tick += 1 / playback.step_s) {
      const seconds = Math.round((tick - playback.t0) * playback.step_s);
      context.fillStyle = seconds ? GRID : LABEL;
      context.fillRect(toPixels(tick) - 0.5, 0, 1, floor);
      context.fillStyle = LABEL;
      context.fillText(
        seconds ? `${seconds > 0 ? "+" : "−"}${Math.abs(seconds)} s` : "t0",
        toPixels(tick),
        height - 6,
      );
    }

    // Scaled to what is shown, so that a hidden future gives nothing away.
    const speeds = playback.speed_kmh.slice(0, lastStep + 1);
    const [slowest, fastest] = [Math.min(...speeds) - 6, Math.max(...speeds) + 6];
    const curve = speeds.map((kmh, at) => [toPixels(at), (floor * (fastest - kmh)) / (fastest - slowest)]);
    for (const [points, strokeStyle] of [
      [curve.slice(0, playback.t0 + 1), PAST],
      [curve.slice(playback.t0), DRIVEN],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth: 2 });
      trace(context, points);
      context.stroke();
    }
    if (lastStep < STEPS) {
      const words =
        playback.xy_m.length > STEPS ? "The future appears after question 1" : "The future is withheld";
      Object.assign(context, { fillStyle: LABEL, font: "13px sans-serif" });
      context.fillText(words, (toPixels(lastStep) + width) / 2, floor / 2 + 5);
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
  Object.assign(canvas, { role: "img", ariaLabel: "timeline with the speed curve" });
  return { node: element("div.timeline", {}, canvas), redraw };
}
