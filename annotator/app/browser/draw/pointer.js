// Edits a list of control points with the pointer, in the top view.

const GRAB_PX = 14;
const SPACING_PX = 70; // between the points that one stroke leaves behind
const MAX_POINTS = 100;

/**
 * A drag from the car starts a new path, one from a point moves it, and any other press adds to the path.
 * @param {import("../player/top-view.js").TopView} view
 * @param {{points: () => number[][], onEdit: (points: number[][]) => void}} path
 */
export function editWithPointer(view, { points, onEdit }) {
  const { canvas } = view;
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  const apart = (point, [u, v]) => Math.hypot(view.toPixels(point)[0] - u, view.toPixels(point)[1] - v);
  const grabbed = (pixel) => points().findLastIndex((point) => apart(point, pixel) < GRAB_PX);
  const isOnCar = (pixel) => apart([0, 0], pixel) < GRAB_PX || Math.hypot(...view.toMetres(pixel)) < 2;
  /** @type {((pixel: number[]) => void) | null} */
  let drag = null;

  const stroke = (earlier) => {
    const dropped = [];
    return (pixel) => {
      const point = view.toMetres(pixel);
      const gap = apart(dropped.at(-1) ?? earlier.at(-1) ?? [0, 0], pixel);
      if ((gap < GRAB_PX / 2 && !dropped.length) || earlier.length + dropped.length >= MAX_POINTS) return;
      // A last point close to the one before would kink the path's end, so it takes that one's place.
      onEdit([...earlier, ...(gap < SPACING_PX / 2 ? dropped.slice(0, -1) : dropped), point]);
      if (gap >= SPACING_PX) dropped.push(point);
    };
  };

  canvas.onpointerdown = (event) => {
    const pixel = pixelOf(event);
    const index = grabbed(pixel);
    canvas.setPointerCapture(event.pointerId);
    document.activeElement?.blur();
    if (event.button !== 0 || event.shiftKey) {
      const held = view.toMetres(pixel);
      drag = (to) => view.pan(held, to);
    } else if (index >= 0) {
      drag = (to) => onEdit(points().with(index, view.toMetres(to)));
    } else if (isOnCar(pixel)) {
      drag = stroke([]);
    } else {
      drag = stroke(points());
      drag(pixel);
    }
  };
  canvas.onpointermove = (event) => {
    if (drag) drag(pixelOf(event));
    else canvas.style.cursor = grabbed(pixelOf(event)) >= 0 ? "grab" : "crosshair";
  };
  canvas.onlostpointercapture = () => (drag = null);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY / 600), pixelOf(event));
  };
}
