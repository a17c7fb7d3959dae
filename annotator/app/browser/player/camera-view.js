// One camera's picture, with paths and ghost cars laid onto its road.

import { LABEL } from "../colours.js";
import { element, surface } from "../dom.js";
import { words } from "../words.js";
import { handle, line, patch, seconds } from "./marks.js";
import { CAR_HALF_WIDTH_M, CAR_HEIGHT_M, footprint, ribbon } from "./shapes.js";

const NEAR_M = 1.5;
const FAR_M = 300;

/**
 * @typedef {object} Picture
 * @property {ImageBitmap | "missing" | "absent" | undefined} frame
 * @property {number[][]} [matrix] 3×4, from the road to (u·depth, v·depth, depth), u and v from 0 to 1
 * @property {number[][]} [inverse] 3×3, from (u, v, 1) to the road's (x, y, 1) over its depth
 * @property {import("./marks.js").Drawing} [drawing]
 */

export class CameraView {
  /** The matrices, and where on the canvas the frame lies; null while nothing calibrated is shown. */
  #shown = null;

  /** @param {() => Picture} picture */
  constructor(camera, picture, signal) {
    const { canvas, redraw } = surface((...all) => this.#paint(picture(), ...all), signal);
    const name = words(`camera.${camera}`);
    Object.assign(canvas, { role: "img", ariaLabel: name });
    const node = element(`figure.tile.${camera}`, {}, canvas, element("figcaption", {}, name));
    Object.assign(this, { canvas, redraw, node });
  }

  /** Null for a place beside or behind the camera. */
  toPixels = (point) => {
    const seen = this.#shown && this.#seen(point);
    return seen?.[2] >= NEAR_M ? this.#onCanvas(seen) : null;
  };

  /** The place on the road that a pixel shows. Null for the sky. */
  toMetres(pixel) {
    if (!this.#shown) return null;
    const { inverse, corner, size } = this.#shown;
    const [x, y, nearness] = times(inverse, [
      ...pixel.map((px, axis) => (px - corner[axis]) / size[axis]),
      1,
    ]);
    return nearness > 1 / FAR_M ? [x / nearness, y / nearness] : null;
  }

  #paint({ frame, matrix, inverse, drawing }, context, width, height) {
    this.#shown = null;
    if (!(frame instanceof ImageBitmap)) {
      Object.assign(context, { fillStyle: LABEL, font: "13px sans-serif", textAlign: "center" });
      return context.fillText(frame ? words(`player.${frame}`) : "", width / 2, height / 2);
    }
    this.node.style.setProperty("--shape", (frame.width / frame.height).toFixed(2));
    const scale = Math.min(width / frame.width, height / frame.height);
    const size = [frame.width * scale, frame.height * scale];
    const corner = [(width - size[0]) / 2, (height - size[1]) / 2];
    context.drawImage(frame, ...corner, ...size);
    if (!matrix) return;
    this.#shown = { matrix, inverse, corner, size };
    this.canvas.dataset.frame = JSON.stringify([...corner, ...size]); // for whatever points at it from outside
    context.rect(...corner, ...size);
    context.clip();
    this.#paintDrawing(context, drawing);
  }

  #paintDrawing(context, { paths, zones = [], ghosts = [], handles = [] }) {
    const fill = (outline, colour, opacity) =>
      patch(context, this.#project([...outline, ...outline.slice(0, 1)]), colour, opacity);
    for (const { corners, colour, bold } of zones) fill(corners, colour, bold ? 0.3 : 0.06);
    for (const path of paths) {
      if (path.bold) fill(ribbon(path.points, CAR_HALF_WIDTH_M), path.colour, 0.3);
      else line(context, this.#project(path.points), path);
      if (path.badge) seconds(context, path, this.toPixels);
    }
    for (const ghost of ghosts) {
      const corners = footprint(ghost);
      for (const [index, corner] of corners.entries()) {
        const next = corners[(index + 1) % corners.length];
        fill([corner, next, [...next, CAR_HEIGHT_M], [...corner, CAR_HEIGHT_M]], ghost.colour, 0.12);
      }
    }
    for (const { at, isSelected } of handles) handle(context, this.toPixels(at), isSelected);
  }

  /** The part of a line that is in front of the camera, in pixels. */
  #project(points) {
    const visible = points
      .map((point) => this.#seen(point))
      .flatMap((from, index, all) => {
        const to = all[index + 1] ?? from;
        const share = (NEAR_M - from[2]) / (to[2] - from[2]);
        const crossing =
          share > 0 && share < 1 ? [from.map((value, axis) => value + share * (to[axis] - value))] : [];
        return from[2] >= NEAR_M ? [from, ...crossing] : crossing;
      });
    return visible.map((seen) => this.#onCanvas(seen));
  }

  #seen([x, y, z = 0]) {
    return times(this.#shown.matrix, [x, y, z, 1]);
  }

  #onCanvas([u, v, depth]) {
    const { corner, size } = this.#shown;
    return [u, v].map((value, axis) => corner[axis] + (value / depth) * size[axis]);
  }
}

function times(matrix, vector) {
  return matrix.map((row) => row.reduce((sum, value, index) => sum + value * vector[index], 0));
}
