// Says what the speech model is doing, unless it is simply ready.

import { element } from "../dom.js";
import { notice } from "../notice.js";
import { words } from "../words.js";

export function modelNotice() {
  const { node, say } = notice("info");
  const reason = element("small");
  const why = element("details", {}, element("summary", {}, words("model.why")), reason);
  const render = (worker, takesWait) => {
    node.dataset.model = worker?.state ?? "starting";
    if (worker?.state === "downloading") {
      const [done, total] = [worker.downloaded_bytes, worker.total_bytes].map((bytes) =>
        Math.round(bytes / 1e6),
      );
      say(words("model.downloading", { done, total }), element("progress", { max: total || 1, value: done }));
    } else if (worker?.state === "no_model") {
      reason.textContent = worker.problem;
      say(words("model.missing"), why);
    } else {
      say(worker?.state !== "ready" && takesWait ? words("model.starting") : "");
    }
  };
  return { node, render };
}
