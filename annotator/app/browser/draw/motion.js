// Asks the server for the waypoints of a path while it is being drawn: one request at a time, the latest last.

import { ask } from "../server.js";

export function followPath(task, onMotion, onProblem) {
  let wanted = null;
  let isAsking = false;
  return async (points) => {
    wanted = points;
    if (!points.length) return onMotion(null);
    if (isAsking) return;
    isAsking = true;
    for (let asked = null; asked !== wanted && wanted.length; ) {
      asked = wanted;
      const motion = await ask("motion", { ...task, control_points: asked }).catch(onProblem);
      if (wanted.length) onMotion(motion ?? null);
    }
    isAsking = false;
  };
}

export function describe({ length_m: length, end_speed_kmh: endSpeed, acceleration_mps2: acceleration }) {
  const change = `${acceleration < 0 ? "braking" : "accelerating"} at ${Math.abs(acceleration).toFixed(1)} m/s²`;
  return `${length.toFixed(0)} m, ${change} to ${endSpeed < 0.5 ? "a stop" : `${endSpeed.toFixed(0)} km/h`}.`;
}
