// The road from above, on a metre grid. Forward is up.

import { AXIS, BRIGHT_LABEL, CAR, GRID, GROUND } from "../colours.js";
import { element, surface, trace } from "../dom.js";
import { words } from "../words.js";
import { handle, line, patch, seconds } from "./marks.js";
import { footprint } from "./shapes.js";

const GRID_STEPS_M = [1, 2, 5, 10, 20, 50, 100];
const MIN_CELL_PX = 36;
const ZOOMS_PX_PER_M = [0.5, 120];

export class TopView {
  pixelsPerMetre = 1;
  /** By someone's zooming or panning. */
  isMoved = false;

  #bounds = { xs: [0], ys: [0] };
  #centre = [0, 0];
  #paintRoad;

  /**
   * @param {() => import("./marks.js").Drawing & {car: import("./shapes.js").Pose}} drawing
   * @param {ReturnType<import("./road.js").roadPicture>} [paintRoad]
   */
  constructor(drawing, signal, paintRoad) {
    this.#paintRoad = paintRoad;
    const { canvas, redraw } = surface(
      (context, width, height) => this.#paint(context, width, height, drawing()),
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
    this.isMoved = false;
  }

  /** Lets the wheel zoom, and a drag pan: with Shift, or another button than the first. */
  followPointer() {
    const pixelOf = (event) => [event.offsetX, event.offsetY];
    let held = null;
    const listeners = {
      pointerdown: (event) => {
        held = event.button || event.shiftKey ? this.toMetres(pixelOf(event)) : null;
        this.canvas.setPointerCapture(event.pointerId);
      },
      pointermove: (event) => held && event.buttons && this.pan(held, pixelOf(event)),
      contextmenu: (event) => event.preventDefault(),
      wheel: (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY / 600), pixelOf(event));
      },
    };
    for (const [type, listener] of Object.entries(listeners)) this.canvas.addEventListener(type, listener);
  }

  shows(point) {
    const [u, v] = this.toPixels(point);
    return u >= 0 && u <= this.canvas.clientWidth && v >= 0 && v <= this.canvas.clientHeight;
  }

  /** The point under the pixel stays where it is. */
  zoom(factor, pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const before = this.toMetres(pixel);
    this.pixelsPerMetre = Math.min(
      Math.max(this.pixelsPerMetre * factor, ZOOMS_PX_PER_M[0]),
      ZOOMS_PX_PER_M[1],
    );
    this.pan(before, pixel);
  }

  /** Brings the point under the pixel. */
  pan(point, pixel) {
    const now = this.toMetres(pixel);
    this.#centre = this.#centre.map((value, axis) => value + point[axis] - now[axis]);
    this.isMoved = true;
    this.redraw();
  }

  toPixels = ([x, y]) => {
    const [{ clientWidth, clientHeight }, scale] = [this.canvas, this.pixelsPerMetre];
    return [
      clientWidth / 2 - (y - this.#centre[1]) * scale,
      clientHeight / 2 - (x - this.#centre[0]) * scale,
    ];
  };

  toMetres([u, v]) {
    const [{ clientWidth, clientHeight }, scale] = [this.canvas, this.pixelsPerMetre];
    return [
      this.#centre[0] + (clientHeight / 2 - v) / scale,
      this.#centre[1] + (clientWidth / 2 - u) / scale,
    ];
  }

  #paint(context, width, height, { paths, car, zones = [], ghosts = [], handles = [] }) {
    if (!this.isMoved) {
      const [x, y] = [this.#bounds.xs, this.#bounds.ys].map((values) => [
        Math.min(...values),
        Math.max(...values),
      ]);
      this.#centre = [(x[0] + x[1]) / 2, (y[0] + y[1]) / 2];
      this.pixelsPerMetre = Math.min(height / (x[1] - x[0]), width / (y[1] - y[0]));
    }
    // States the scale, for whatever points at this canvas from outside.
    this.canvas.dataset.view = JSON.stringify({
      origin_px: this.toPixels([0, 0]),
      px_per_m: this.pixelsPerMetre,
    });
    this.#paintRoad?.(context, this);
    this.#paintGrid(context, width, height);

    const inPixels = (points) => points.map(this.toPixels);
    for (const { corners, colour, bold } of zones)
      patch(context, inPixels(corners), colour, bold ? 0.35 : 0.08);
    for (const path of paths) line(context, inPixels(path.points), path);
    for (const path of paths) seconds(context, path, this.toPixels);
    for (const ghost of ghosts) patch(context, inPixels(footprint(ghost)), ghost.colour, 0.45);
    patch(context, inPixels(footprint(car)), CAR, 0.33);
    for (const { at, isSelected } of handles) handle(context, this.toPixels(at), isSelected);
  }

  #paintGrid(context, width, height) {
    const step =
      GRID_STEPS_M.find((metres) => metres * this.pixelsPerMetre >= MIN_CELL_PX) ?? GRID_STEPS_M.at(-1);
    const [high, low] = [this.toMetres([0, 0]), this.toMetres([width, height])];
    const label = (text, u, v) => {
      Object.assign(context, { strokeStyle: `${GROUND}aa`, lineWidth: 3, lineJoin: "round" });
      context.strokeText(text, u, v);
      context.fillText(text, u, v);
    };
    Object.assign(context, { fillStyle: BRIGHT_LABEL, font: "11px sans-serif", textAlign: "left" });
    for (const axis of [1, 0]) {
      for (let metres = Math.ceil(low[axis] / step) * step; metres < high[axis]; metres += step) {
        const [u, v] = this.toPixels([metres, metres]).map((pixel) => Math.round(pixel) + 0.5);
        Object.assign(context, { strokeStyle: metres === 0 ? AXIS : GRID, lineWidth: 1 });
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
        if (axis === 0 && v > 16 && v < height - 20) label(`${metres || 0} m`.replace("-", "−"), 6, v - 4);
        if (axis === 1 && u > 44 && u < width - 20) label(Math.abs(metres), u + 3, height - 6);
      }
    }
  }
}
