// The five categories, each with its MMS and whether the scenario has such a reference.

import { CATEGORY } from "../colours.js";
import { element } from "../dom.js";

export function categoryList(categories, onChoose) {
  const rows = categories.map(({ category, title, mms, meaning }, index) => {
    const state = element("span.status");
    const node = element(
      "button.category",
      {
        type: "button",
        role: "radio",
        onclick: () => onChoose(category),
        onmousedown: (event) => event.preventDefault(),
      },
      element("kbd", { ariaHidden: "true" }, String(index + 1)),
      element("span.title", {}, title, element("small", {}, meaning)),
      state,
      element("span.mms", {}, `MMS ${mms}`),
    );
    node.style.setProperty("--colour", CATEGORY[category]);
    return { node, state };
  });

  const render = (now, chosen) => {
    for (const [index, { category, waypoints, is_driven: isDriven }] of now.entries()) {
      rows[index].node.ariaChecked = String(category === chosen);
      rows[index].state.textContent = isDriven ? "As driven" : waypoints ? "Saved" : "";
    }
  };
  return {
    node: element(
      "div.categories",
      { role: "radiogroup", ariaLabel: "Category" },
      ...rows.map(({ node }) => node),
    ),
    render,
  };
}
