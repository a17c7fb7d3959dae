// Says what the speech model is doing, unless it is simply ready.

import { element } from "../dom.js";
import { notice } from "../notice.js";

const MEANWHILE = "You can record meanwhile: takes are kept, and transcribed later.";

export function modelNotice() {
  const { node, say } = notice("info");
  const reason = element("small");
  const why = element("details", {}, element("summary", {}, "Why"), reason);
  const render = (worker, takesWait) => {
    node.dataset.model = worker?.state ?? "starting";
    if (worker?.state === "downloading") {
      const [done, total] = [worker.downloaded_bytes, worker.total_bytes].map((bytes) =>
        Math.round(bytes / 1e6),
      );
      const words = `Downloading the speech model, once: ${done} of ${total} MB. ${MEANWHILE}`;
      say(words, element("progress", { max: total || 1, value: done }));
    } else if (worker?.state === "no_model") {
      reason.textContent = worker.problem;
      say(`There is no speech model yet. ${MEANWHILE}`, why);
    } else {
      say(worker?.state !== "ready" && takesWait ? "The speech model is starting. Your takes are kept." : "");
    }
  };
  return { node, render };
}
