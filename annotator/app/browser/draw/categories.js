// The five categories, each with its MMS, its line, and what can be done with the scenario's reference of it.

import { CATEGORY, DASH } from "../colours.js";
import { button, element, surface } from "../dom.js";

/** @param {{choose: Function, reopen: Function, remove: Function | null}} [acts] each of a category; none for a legend */
export function categoryList(categories, signal, acts) {
  const rows = categories.map(({ category, title, mms, meaning }, index) => {
    const choice = element(
      acts ? "button.choice" : "div.choice",
      acts && {
        type: "button",
        role: "radio",
        onclick: () => acts.choose(category),
        onmousedown: (event) => event.preventDefault(),
      },
      element("kbd", { ariaHidden: "true" }, String(index + 1)),
      element(
        "span.title",
        {},
        element("span", {}, title, sample(category, signal)),
        element("small", {}, meaning),
      ),
      element("span.mms", {}, `MMS ${mms}`),
    );
    const act = (label, run) =>
      Object.assign(
        button("button.quiet", label, "", () => run(category)),
        { ariaLabel: `${label} ${category}` },
      );
    const buttons = acts
      ? { copy: act("Copy", acts.reopen), edit: act("Edit", acts.reopen), remove: act("Delete", acts.remove) }
      : {};
    const node = element("div.category", {}, choice, element("span.acts", {}, ...Object.values(buttons)));
    node.style.setProperty("--colour", CATEGORY[category]);
    return { node, choice, ...buttons };
  });

  const render = (now, chosen) => {
    for (const [index, { category, xy_m: points, is_driven: isDriven }] of now.entries()) {
      const { node, choice, copy, edit, remove } = rows[index];
      Object.assign(node.dataset, { exists: Boolean(points), chosen: category === chosen });
      if (!acts) continue;
      choice.ariaChecked = String(category === chosen);
      copy.hidden = !isDriven;
      edit.hidden = isDriven || !points;
      remove.hidden = edit.hidden || !acts.remove;
    }
  };
  const group = acts && { role: "radiogroup", ariaLabel: "Category" };
  return { node: element("div.categories", group, ...rows.map(({ node }) => node)), render };
}

function sample(category, signal) {
  const { canvas } = surface((context, width, height) => {
    Object.assign(context, { strokeStyle: CATEGORY[category], lineWidth: 2.5 });
    context.setLineDash(DASH[category]);
    context.moveTo(0, height / 2);
    context.lineTo(width, height / 2);
    context.stroke();
  }, signal);
  return element("span.sample", {}, canvas);
}
