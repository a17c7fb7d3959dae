// What the top view and the camera draw alike, given their pixels: lines, dots, badges and handles.

import { CAR, GROUND } from "../colours.js";
import { trace } from "../dom.js";

const STEPS_PER_SECOND = 5;

/**
 * @typedef {object} Drawing what lies on the road
 * @property {import("./shapes.js").Path[]} paths
 * @property {{corners: import("./shapes.js").Point[], colour: string, bold?: boolean}[]} [zones]
 * @property {(import("./shapes.js").Pose & {colour: string})[]} [ghosts]
 * @property {{at: import("./shapes.js").Point, isSelected: boolean}[]} [handles]
 */

/** With a dark edge, to be seen on any picture. */
export function line(context, pixels, { colour, bold, dash = [], faint }) {
  const width = bold ? 3.5 : faint ? 1 : 2;
  trace(context, pixels);
  context.setLineDash(dash);
  Object.assign(context, { lineJoin: "round", strokeStyle: `${GROUND}99`, lineWidth: width + 2 });
  context.stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.stroke();
  context.setLineDash([]);
}

/** A dot each second, and the path's badge on its end. toPixels gives null for what cannot be seen. */
export function seconds(context, { points, colour, bold, badge, faint }, toPixels) {
  for (let step = 0; step < points.length && !faint; step += STEPS_PER_SECOND) {
    const pixel = toPixels(points[step]);
    if (pixel) disc(context, pixel, bold ? 4 : 3, colour, GROUND, 1);
  }
  const end = badge && toPixels(points.at(-1));
  if (!end) return;
  disc(context, end, 7.5, colour, GROUND, 1);
  Object.assign(context, { fillStyle: GROUND, font: "bold 11px sans-serif", textAlign: "center" });
  context.fillText(badge, end[0], end[1] + 4);
}

export function handle(context, pixel, isSelected) {
  if (pixel) disc(context, pixel, 6, isSelected ? CAR : GROUND, isSelected ? GROUND : CAR, 2);
}

/** Fills an outline faintly, and draws its edge. */
export function patch(context, pixels, colour, opacity) {
  trace(context, pixels);
  context.closePath();
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.5, lineJoin: "round" });
  context.globalAlpha = opacity;
  context.fill();
  context.globalAlpha = Math.min(0.85, 0.35 + 4 * opacity);
  context.stroke();
  context.globalAlpha = 1;
}

function disc(context, pixel, radius, fillStyle, strokeStyle, lineWidth) {
  Object.assign(context, { fillStyle, strokeStyle, lineWidth });
  context.beginPath();
  context.arc(...pixel, radius, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}
