// Edits a path's control points with the pointer, in the top view or on the camera's picture.

const GRAB_PX = 12;
const ON_LINE_PX = 7;
const ON_CAR_M = 2;
// Between the points that a stroke leaves behind. Closer ones would turn the hand's tremor into swerves.
const SPACING_S = 1.2;
const MIN_SPACING_M = 5;

/**
 * A drag from a point moves it, from the car starts a new path, from the line adds a point there,
 * and from anywhere else carries the path on.
 * @param {import("../player/top-view.js").TopView | import("../player/camera-view.js").CameraView} view
 * @param {{book: () => import("./sketchbook.js").Sketchbook, motion: () => object | null, speedMps: number}} state
 */
export function editWithPointer(view, { book, motion, speedMps }) {
  const { canvas } = view;
  const spacing = Math.max(MIN_SPACING_M, SPACING_S * speedMps);
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  const pixelsApart = (point, pixel) => apart(view.toPixels(point) ?? [Infinity, Infinity], pixel);
  /** @type {((pixel: number[]) => void) | null} */
  let drag = null;

  /** The index of the nearest of the points, if it is within reach. */
  const grabbed = (points, pixel) => {
    const distances = points.map((point) => pixelsApart(point, pixel));
    return distances.lastIndexOf(Math.min(GRAB_PX, ...distances));
  };

  /** The index that a new point on the line would have; -1 off the line or beyond its last point. */
  const indexOnLine = (pixel) => {
    const { line = [], points_before: before } = motion() ?? {};
    const pixels = line.map(view.toPixels);
    const hit = pixels.findIndex(
      (to, at) => to && pixels[at - 1] && fromSegment(pixel, pixels[at - 1], to) < ON_LINE_PX,
    );
    return hit >= 0 && before[hit] < book().points.length ? before[hit] : -1;
  };

  const onRoad = (act) => (pixel) => {
    const point = view.toMetres(pixel);
    if (point) act(point.map((metres) => Math.round(metres * 1000) / 1000));
  };

  /** The point is held where it was grabbed, so that it does not jump under the pointer. */
  const holding = (index, pixel) => {
    const offset = view.toPixels(book().points[index]).map((px, axis) => px - pixel[axis]);
    const move = onRoad((point) => book().move(index, point));
    return (to) => move(to.map((px, axis) => px + offset[axis]));
  };

  const stroke = (isNewPath) => {
    const earlier = isNewPath ? [] : book().points;
    const dropped = [];
    let hasBegun = false;
    return onRoad((point) => {
      const gap = apart(dropped.at(-1) ?? earlier.at(-1) ?? [0, 0], point);
      if (isNewPath && !hasBegun) {
        if (gap < ON_CAR_M) return;
        book().wipe();
      }
      // A last point close to the one before would kink the path's end, so it takes that one's place.
      const drawn = [...(gap < spacing / 2 ? dropped.slice(0, -1) : dropped), point];
      book().splice(earlier.length, book().points.length - earlier.length, ...drawn);
      if (gap >= spacing) dropped.push(point);
      hasBegun = true;
    });
  };

  function begin(pixel) {
    const [index, place] = [grabbed(book().points, pixel), view.toMetres(pixel)];
    if (index >= 0) {
      book().select(index);
      return holding(index, pixel);
    }
    if (!place) return null;
    if (Math.hypot(...place) < ON_CAR_M || pixelsApart([0, 0], pixel) < GRAB_PX) return stroke(true);
    const onLine = indexOnLine(pixel);
    if (onLine >= 0) {
      book().splice(onLine, 0, place);
      return holding(onLine, pixel);
    }
    const carryOn = stroke(false);
    carryOn(pixel);
    return carryOn;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    document.activeElement?.blur();
    if (event.button === 0 && !event.shiftKey) drag = begin(pixelOf(event));
  };
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    if (event.buttons) drag?.(pixel);
    else if (grabbed(book().points, pixel) >= 0) canvas.style.cursor = "grab";
    else if (!view.toMetres(pixel)) canvas.style.cursor = "not-allowed";
    else canvas.style.cursor = indexOnLine(pixel) >= 0 ? "copy" : "crosshair";
  };
  canvas.onlostpointercapture = () => {
    drag = null;
    book().commit();
  };
}

function apart([x, y], [u, v]) {
  return Math.hypot(x - u, y - v);
}

function fromSegment(pixel, from, to) {
  const [along, offset] = [to, pixel].map((end) => end.map((px, axis) => px - from[axis]));
  const share = (along[0] * offset[0] + along[1] * offset[1]) / (apart(from, to) ** 2 || 1);
  return apart(
    along.map((px) => px * Math.min(Math.max(share, 0), 1)),
    offset,
  );
}
