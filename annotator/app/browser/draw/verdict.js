// What the checks say of a trajectory, and for a prediction its score.

import { CATEGORY } from "../colours.js";
import { element } from "../dom.js";

const SIGNS = { good: "✓", note: "!", fault: "✕" };

export function verdict() {
  const node = element("div.verdict", { role: "status" });
  let shown;
  /** The hint stands in while there is no motion. */
  const render = (motion, hint) => {
    if (shown === (motion ?? hint)) return;
    shown = motion ?? hint;
    if (!motion) return node.replaceChildren(element("p.hint", {}, hint));
    const figure = motion.mms && element("strong.mms", {}, `MMS ${motion.mms}`);
    if (motion.matched) figure.style.setProperty("--colour", CATEGORY[motion.matched]);
    const remarks = motion.remarks.map(({ tone, text }) =>
      element(`li.${tone}`, {}, element("b", { ariaLabel: tone }, SIGNS[tone]), text),
    );
    node.replaceChildren(
      element("p.headline", {}, figure ?? "", motion.headline),
      element("ul", {}, ...remarks),
    );
  };
  return { node, render };
}
