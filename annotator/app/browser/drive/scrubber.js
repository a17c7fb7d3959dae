// A whole drive's speed, with where it can be cut, where it has been, and what is suggested. Dragging seeks.

import { CAR, DRIVEN, GRID, HIGHLIGHT, LABEL, PAST } from "../colours.js";
import { element, surface, trace } from "../dom.js";

const [MARGIN_PX, TOP_PX, BOTTOM_PX] = [22, 16, 20];
const TICKS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];
const MIN_TICK_PX = 64;
const [PAST_S, FUTURE_S] = [4, 5];

/** @param {() => {drive: object, at: number}} state */
export function scrubber(state, onSeek, signal) {
  const pixelsPerSecond = () => (canvas.clientWidth - 2 * MARGIN_PX) / state().drive.duration_s;
  const toPixels = (seconds) => MARGIN_PX + seconds * pixelsPerSecond();
  const { canvas, redraw } = surface((context, width, height) => {
    const { drive, at } = state();
    const floor = height - BOTTOM_PX;
    const band = (from, to, fillStyle, top = 0, bottom = floor) => {
      context.fillStyle = fillStyle;
      context.fillRect(toPixels(from), top, Math.max((to - from) * pixelsPerSecond(), 1), bottom - top);
    };
    for (const [from, to] of drive.allowed_s) band(from, to, DRIVEN, floor, floor + 3);
    band(at - PAST_S, at + FUTURE_S, `${CAR}14`);

    const tick = TICKS_S.find((seconds) => seconds * pixelsPerSecond() >= MIN_TICK_PX) ?? TICKS_S.at(-1);
    Object.assign(context, { font: "11px sans-serif", textAlign: "center" });
    for (let seconds = 0; seconds <= drive.duration_s; seconds += tick) {
      band(seconds, seconds, GRID);
      context.fillStyle = LABEL;
      context.fillText(`${seconds} s`, toPixels(seconds), height - 4);
    }
    const fastest = Math.max(...drive.stretches.flat().map(([, , , kmh]) => kmh), 1);
    Object.assign(context, { strokeStyle: PAST, lineWidth: 1.75, lineJoin: "round" });
    for (const stretch of drive.stretches) {
      trace(
        context,
        stretch.map(([seconds, , , kmh]) => [toPixels(seconds), floor - (kmh / fastest) * (floor - TOP_PX)]),
      );
      context.stroke();
    }
    for (const [moments, fillStyle, sign] of [
      [drive.suggestions, HIGHLIGHT, "▼"],
      [drive.cuts, DRIVEN, "■"],
    ]) {
      context.fillStyle = fillStyle;
      for (const moment of moments) context.fillText(sign, toPixels(moment.at), 11);
    }
    context.fillStyle = CAR;
    context.fillRect(Math.min(toPixels(at), width) - 1, 0, 2, floor);
  }, signal);

  const seek = ({ offsetX }) => onSeek((offsetX - MARGIN_PX) / pixelsPerSecond());
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    document.activeElement?.blur();
    seek(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && seek(event);
  Object.assign(canvas, { role: "img", ariaLabel: "the drive's speed over time" });
  return { node: element("div.timeline", {}, canvas), redraw };
}
