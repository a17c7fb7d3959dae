// The road from above, on a metre grid. Forward is up.

import { AXIS, BRIGHT_LABEL, CAR, GRID, GROUND } from "../colours.js";
import { backdrop, element, surface, trace } from "../dom.js";
import { words } from "../words.js";
import { handle, line, patch, seconds } from "./marks.js";
import { footprint } from "./shapes.js";

const GRID_STEPS_M = [1, 10, 100, 1000, 10_000, 100_000].flatMap((metres) => [
  metres,
  2 * metres,
  5 * metres,
]);
const MIN_CELL_PX = 36;
const ZOOMS_PX_PER_M = [0.5, 120];
const MAX_SIDE_MARGIN_M = 12;
const WORTH_WIDENING = 1.4;

export class TopView {
  /** By someone's zooming or panning. */
  isMoved = false;

  #wanted = { spans: [1, 1], widenedTo: 0 };
  #size = [0, 0];
  #fitted = [1, 1];
  #zoom = 1;
  #centre = [0, 0];
  #road;
  #backdrop = backdrop();

  /**
   * @param {() => import("./marks.js").Drawing & {car?: import("./shapes.js").Pose}} drawing
   * @param {ReturnType<import("./road.js").roadPicture>} [road]
   */
  constructor(drawing, signal, road) {
    this.#road = road;
    const { canvas, redraw } = surface(
      (context, width, height) => this.#paint(context, width, height, drawing()),
      signal,
    );
    Object.assign(canvas, { role: "img", ariaLabel: words("player.top_view") });
    Object.assign(this, { canvas, redraw, node: element("figure.tile.top", {}, canvas) });
  }

  /** Pixels to a metre, forward and sideways. Zooming in takes a widened view back to true proportions. */
  get scale() {
    const [along, across] = this.#fitted;
    return [along * this.#zoom, Math.max(along * this.#zoom, across * Math.min(this.#zoom, 1))];
  }

  /**
   * Keeps these points in view, until someone zooms or pans.
   * @param {number} [widenedTo] pixels to a metre sideways, where a long drive would leave far fewer
   */
  frame(points, marginMetres, widenedTo = 0) {
    const margins = [marginMetres, widenedTo ? Math.min(marginMetres, MAX_SIDE_MARGIN_M) : marginMetres];
    const ranges = margins.map((margin, axis) => {
      const values = points.map((point) => point[axis]);
      return [Math.min(...values) - margin, Math.max(...values) + margin];
    });
    this.#centre = ranges.map(([low, high]) => (low + high) / 2);
    this.#wanted = { spans: ranges.map(([low, high]) => high - low), widenedTo };
    [this.#zoom, this.isMoved] = [1, false];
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
    const [least, most] = ZOOMS_PX_PER_M.map((scale) => scale / this.#fitted[0]);
    this.#zoom = Math.min(Math.max(this.#zoom * factor, Math.min(least, 1)), most);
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
    const [[width, height], [along, across]] = [this.#size, this.scale];
    return [width / 2 - (y - this.#centre[1]) * across, height / 2 - (x - this.#centre[0]) * along];
  };

  toMetres([u, v]) {
    const [[width, height], [along, across]] = [this.#size, this.scale];
    return [this.#centre[0] + (height / 2 - v) / along, this.#centre[1] + (width / 2 - u) / across];
  }

  #fit([width, height]) {
    const { spans, widenedTo } = this.#wanted;
    const along = Math.min(height / spans[0], width / spans[1]);
    const across = Math.min(widenedTo, width / spans[1]);
    this.#fitted = [along, across > WORTH_WIDENING * along ? across : along];
  }

  #paint(context, width, height, { paths, car, zones = [], ghosts = [], handles = [] }) {
    this.#size = [width, height];
    if (!this.isMoved) this.#fit(this.#size);
    // States the scale, for whatever points at this canvas from outside.
    this.canvas.dataset.view = JSON.stringify({ origin_px: this.toPixels([0, 0]), px_per_m: this.scale });
    const road = this.#road?.(this);
    this.#backdrop(context, [road, this.canvas.dataset.view], (own) => {
      if (road) this.#paintRoad(own, road);
      this.#paintGrid(own, width, height);
    });

    const inPixels = (points) => points.map(this.toPixels);
    for (const { corners, colour, bold } of zones)
      patch(context, inPixels(corners), colour, bold ? 0.35 : 0.08);
    for (const path of paths) line(context, inPixels(path.points), path);
    for (const path of paths) seconds(context, path, this.toPixels);
    for (const ghost of ghosts) patch(context, inPixels(footprint(ghost)), ghost.colour, 0.45);
    if (car) patch(context, inPixels(footprint(car)), CAR, 0.33);
    for (const { at, isSelected } of handles) handle(context, this.toPixels(at), isSelected);
  }

  #paintRoad(context, { bitmap, area }) {
    const size = [1, 0].map((axis) => (area.size_px[1 - axis] * this.scale[axis]) / area.px_per_m[axis]);
    context.globalAlpha = 0.62; // dimmed, so that paths stand out on snow too
    context.drawImage(bitmap, ...this.toPixels(area.top_left_m), ...size);
    context.globalAlpha = 1;
  }

  #paintGrid(context, width, height) {
    const [high, low] = [this.toMetres([0, 0]), this.toMetres([width, height])];
    const label = (text, u, v) => {
      Object.assign(context, { strokeStyle: `${GROUND}aa`, lineWidth: 3, lineJoin: "round" });
      context.strokeText(text, u, v);
      context.fillText(text, u, v);
    };
    Object.assign(context, { fillStyle: BRIGHT_LABEL, font: "11px sans-serif", textAlign: "left" });
    for (const axis of [1, 0]) {
      const step =
        GRID_STEPS_M.find((metres) => metres * this.scale[axis] >= MIN_CELL_PX) ?? GRID_STEPS_M.at(-1);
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
    const widening = this.scale[1] / this.scale[0];
    context.textAlign = "right";
    if (widening > 1.05) label(`drawn ${widening.toFixed(1)}× as wide`, width - 8, height - 24);
  }
}
