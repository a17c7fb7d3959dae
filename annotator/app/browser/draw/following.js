// Asks the server about a sketch while it is being drawn: one request at a time, the latest last.

import { ask } from "../server.js";

/** @returns {(route: string, sketch: object) => Promise<void>} */
export function follower(task, onMotion, onProblem) {
  let wanted = { route: null, sketch: null };
  let isAsking = false;
  const isDrawn = () => wanted.sketch.control_points.length > 0;
  return async (route, sketch) => {
    if (route !== wanted.route || !sketch.control_points.length) onMotion(null);
    wanted = { route, sketch };
    if (isAsking) return;
    isAsking = true;
    for (let asked = null; asked !== wanted && isDrawn(); ) {
      asked = wanted;
      const motion = await ask(asked.route, { ...task, sketch: asked.sketch }).catch(onProblem);
      if (isDrawn() && asked.route === wanted.route) onMotion(motion ?? null);
    }
    isAsking = false;
  };
}
