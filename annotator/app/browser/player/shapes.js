// Outlines on the road, in metres: x forward, y left.

/** @typedef {[number, number]} Point */
/**
 * @typedef {object} Path
 * @property {Point[]} points one a step, unless it is faint
 * @property {string} colour
 * @property {number[]} [dash]
 * @property {string} [badge] a character for its end
 * @property {boolean} [bold]
 * @property {boolean} [faint]
 */
/** @typedef {{at: Point, heading: number}} Pose */

export const CAR_HALF_WIDTH_M = 0.95;
export const CAR_HEIGHT_M = 1.45;
const CAR_HALF_LENGTH_M = 2.4;

/** @param {Pose} pose @returns {Point} */
export function beside({ at: [x, y], heading }, ahead, left) {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  return [x + ahead * cos - left * sin, y + ahead * sin + left * cos];
}

/** @param {Pose} pose @returns {Point[]} */
export function footprint(pose) {
  const corners = [
    [1, 1],
    [1, -1],
    [-1, -1],
    [-1, 1],
  ];
  return corners.map(([ahead, left]) => beside(pose, ahead * CAR_HALF_LENGTH_M, left * CAR_HALF_WIDTH_M));
}

/** The outline of a band along the points. @param {Point[]} points @returns {Point[]} */
export function ribbon(points, halfWidth) {
  // A standing car's jitter has no direction.
  const kept = points.slice(0, 1);
  for (const [x, y] of points) {
    if (Math.hypot(x - kept.at(-1)[0], y - kept.at(-1)[1]) > 0.25) kept.push([x, y]);
  }
  const poses = kept.map((at, index) => {
    const [from, to] = [kept[index - 1] ?? at, kept[index + 1] ?? at];
    return { at, heading: Math.atan2(to[1] - from[1], to[0] - from[0]) };
  });
  return [
    ...poses.map((pose) => beside(pose, 0, halfWidth)),
    ...poses.reverse().map((pose) => beside(pose, 0, -halfWidth)),
  ];
}
