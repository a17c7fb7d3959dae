// The road from above, on a metre grid. Forward is up.

import { AXIS, CAR, GRID, GROUND, LABEL } from "../colours.js";
import { element, surface, trace } from "../dom.js";
import { words } from "../words.js";
import { footprint } from "./shapes.js";

const GRID_STEPS_M = [1, 2, 5, 10, 20, 50, 100];
const MIN_CELL_PX = 36;
const ZOOMS_PX_PER_M = [1, 120];
const STEPS_PER_SECOND = 5;

/**
 * @typedef {object} Plan
 * @property {import("./shapes.js").Path[]} paths
 * @property {import("./shapes.js").Pose} car
 * @property {import("./shapes.js").Point[]} [handles]
 */

export class TopView {
  #bounds = { xs: [0], ys: [0] };
  #centre = [0, 0];
  #pixelsPerMetre = 1;
  #followsBounds = true;

  /** @param {() => Plan} plan */
  constructor(plan, signal) {
    const { canvas, redraw } = surface(
      (context, width, height) => this.#paint(context, width, height, plan()),
      signal,
    );
    Object.assign(canvas, { role: "img", ariaLabel: words("player.top_view") });
    Object.assign(this, { canvas, redraw, node: element("figure.tile.top", {}, canvas) });
  }

  /** Keeps these points in view, until someone zooms or pans. */
  frame(points, marginMetres) {
    const around = (axis) =>
      points.flatMap((point) => [point[axis] - marginMetres, point[axis] + marginMetres]);
    this.#bounds = { xs: around(0), ys: around(1) };
    this.#followsBounds = true;
  }

  /** The point under the pixel stays where it is. */
  zoom(factor, pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const before = this.toMetres(pixel);
    this.#pixelsPerMetre = Math.min(
      Math.max(this.#pixelsPerMetre * factor, ZOOMS_PX_PER_M[0]),
      ZOOMS_PX_PER_M[1],
    );
    this.pan(before, pixel);
  }

  /** Brings the point under the pixel. */
  pan(point, pixel) {
    const now = this.toMetres(pixel);
    this.#centre = this.#centre.map((value, axis) => value + point[axis] - now[axis]);
    this.#followsBounds = false;
    this.redraw();
  }

  toPixels([x, y]) {
    const [{ clientWidth, clientHeight }, scale] = [this.canvas, this.#pixelsPerMetre];
    return [
      clientWidth / 2 - (y - this.#centre[1]) * scale,
      clientHeight / 2 - (x - this.#centre[0]) * scale,
    ];
  }

  toMetres([u, v]) {
    const [{ clientWidth, clientHeight }, scale] = [this.canvas, this.#pixelsPerMetre];
    return [
      this.#centre[0] + (clientHeight / 2 - v) / scale,
      this.#centre[1] + (clientWidth / 2 - u) / scale,
    ];
  }

  #paint(context, width, height, { paths, car, handles = [] }) {
    if (this.#followsBounds) {
      const [x, y] = [this.#bounds.xs, this.#bounds.ys].map((values) => [
        Math.min(...values),
        Math.max(...values),
      ]);
      this.#centre = [(x[0] + x[1]) / 2, (y[0] + y[1]) / 2];
      this.#pixelsPerMetre = Math.min(height / (x[1] - x[0]), width / (y[1] - y[0]));
    }
    // States the scale, for whatever points at this canvas from outside.
    this.canvas.dataset.view = JSON.stringify({
      origin_px: this.toPixels([0, 0]),
      px_per_m: this.#pixelsPerMetre,
    });
    this.#paintGrid(context, width, height);

    const dot = (point, radius) => {
      context.beginPath();
      context.arc(...this.toPixels(point), radius, 0, 2 * Math.PI);
      context.fill();
    };
    for (const { points, colour, bold } of paths) {
      Object.assign(context, {
        strokeStyle: colour,
        fillStyle: colour,
        lineWidth: bold ? 3.5 : 1.75,
        lineJoin: "round",
      });
      trace(
        context,
        points.map((point) => this.toPixels(point)),
      );
      context.stroke();
      for (let step = 0; step < points.length; step += STEPS_PER_SECOND) dot(points[step], bold ? 4 : 3);
    }
    Object.assign(context, { fillStyle: `${CAR}55`, strokeStyle: CAR, lineWidth: 1.5 });
    trace(
      context,
      footprint(car).map((point) => this.toPixels(point)),
    );
    context.closePath();
    context.fill();
    context.stroke();
    Object.assign(context, { fillStyle: GROUND, lineWidth: 2 });
    for (const handle of handles) {
      dot(handle, 6);
      context.stroke();
    }
  }

  #paintGrid(context, width, height) {
    const step =
      GRID_STEPS_M.find((metres) => metres * this.#pixelsPerMetre >= MIN_CELL_PX) ?? GRID_STEPS_M.at(-1);
    const [high, low] = [this.toMetres([0, 0]), this.toMetres([width, height])];
    Object.assign(context, { fillStyle: LABEL, font: "11px sans-serif", lineWidth: 1 });
    for (const axis of [1, 0]) {
      for (let metres = Math.ceil(low[axis] / step) * step; metres < high[axis]; metres += step) {
        const [u, v] = this.toPixels([metres, metres]).map((pixel) => Math.round(pixel) + 0.5);
        context.strokeStyle = metres === 0 ? AXIS : GRID;
        trace(
          context,
          axis === 0
            ? [
                [0, v],
                [width, v],
              ]
            : [
                [u, 0],
                [u, height],
              ],
        );
        context.stroke();
        if (axis === 0 && v > 16 && v < height - 20)
          context.fillText(`${metres || 0} m`.replace("-", "−"), 6, v - 4);
        if (axis === 1 && u > 44 && u < width - 20) context.fillText(Math.abs(metres), u + 3, height - 6);
      }
    }
  }
}
