// One camera's picture, with paths and a ghost car laid onto its road.

import { CAR, LABEL } from "../colours.js";
import { element, surface, trace } from "../dom.js";
import { words } from "../words.js";
import { CAR_HALF_WIDTH_M, CAR_HEIGHT_M, footprint, ribbon } from "./shapes.js";

const NEAR_M = 1.5;

/**
 * @typedef {object} Picture
 * @property {ImageBitmap | "missing" | "absent" | undefined} frame
 * @property {number[][]} [matrix] 3×4, from the road to (u·depth, v·depth, depth), u and v from 0 to 1
 * @property {import("./shapes.js").Path[]} [paths]
 * @property {import("./shapes.js").Pose} [ghost]
 */

/** @param {() => Picture} picture */
export function cameraView(camera, picture, signal) {
  const { canvas, redraw } = surface((context, width, height) => {
    const { frame, matrix, paths, ghost } = picture();
    if (!(frame instanceof ImageBitmap)) {
      Object.assign(context, { fillStyle: LABEL, font: "13px sans-serif", textAlign: "center" });
      return context.fillText(frame ? words(`player.${frame}`) : "", width / 2, height / 2);
    }
    const scale = Math.min(width / frame.width, height / frame.height);
    const size = [frame.width * scale, frame.height * scale];
    context.translate((width - size[0]) / 2, (height - size[1]) / 2);
    context.drawImage(frame, 0, 0, ...size);
    if (!matrix) return;
    context.rect(0, 0, ...size);
    context.clip();
    const fill = (outline, colour, opacity) =>
      polygon(context, project(outline, matrix, size), colour, opacity);
    for (const { points, colour, bold } of paths) {
      fill(ribbon(points, bold ? CAR_HALF_WIDTH_M : 0.12), colour, bold ? 0.3 : 0.7);
    }
    if (ghost) {
      const corners = footprint(ghost);
      for (const [index, corner] of corners.entries()) {
        const next = corners[(index + 1) % corners.length];
        fill([corner, next, [...next, CAR_HEIGHT_M], [...corner, CAR_HEIGHT_M]], CAR, 0.1);
      }
    }
  }, signal);
  const name = words(`camera.${camera}`);
  Object.assign(canvas, { role: "img", ariaLabel: name });
  return { node: element(`figure.tile.${camera}`, {}, canvas, element("figcaption", {}, name)), redraw };
}

/** The part of an outline that is in front of the camera, in pixels. */
function project(outline, matrix, [width, height]) {
  const points = outline.map(([x, y, z = 0]) =>
    matrix.map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]),
  );
  const visible = points.flatMap((from, index) => {
    const to = points[(index + 1) % points.length];
    const share = (NEAR_M - from[2]) / (to[2] - from[2]);
    const crossing =
      share > 0 && share < 1 ? [from.map((value, axis) => value + share * (to[axis] - value))] : [];
    return from[2] >= NEAR_M ? [from, ...crossing] : crossing;
  });
  return visible.map(([u, v, depth]) => [(u / depth) * width, (v / depth) * height]);
}

function polygon(context, points, colour, opacity) {
  trace(context, points);
  context.closePath();
  Object.assign(context, {
    fillStyle: colour,
    strokeStyle: colour,
    lineWidth: 1.5,
    lineJoin: "round",
    globalAlpha: opacity,
  });
  context.fill();
  context.globalAlpha = 0.85;
  context.stroke();
}
