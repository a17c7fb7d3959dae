// The first visit's guide, with the choice of microphone.

import { button, element } from "../dom.js";
import { picker } from "../microphone/picker.js";
import { words } from "../words.js";

export function guide(language, microphone, signal) {
  const seen = `longtail_guide_${language}`;
  const microphones = picker(microphone, signal);
  const steps = ["watch", "speak", "explain"].map((step) => element("li", {}, words(`guide.${step}`)));
  const lead = element("span.lead", {}, words("guide.example_lead"));
  const example = element(
    "blockquote",
    {},
    element("p", {}, element("strong", {}, words("guide.example_question"))),
    element("p", {}, lead, words("guide.example_answer")),
    element("small", {}, words("guide.example_source")),
  );
  const onkeydown = (event) => {
    if (![" ", "Enter"].includes(event.key) || event.target !== node) return;
    event.preventDefault();
    node.close();
  };
  const node = element(
    "dialog.guide",
    { tabIndex: -1, onkeydown, onclose: () => localStorage.setItem(seen, "true") },
    element("h3", {}, words("guide.title")),
    element("ol", {}, ...steps),
    example,
    element("h4", {}, words("microphone.title")),
    element("p", {}, words("guide.test")),
    microphones.node,
    element(
      "footer",
      {},
      button("button.primary", words("guide.start"), "Enter", () => node.close()),
    ),
  );
  node.addEventListener("change", () => node.focus()); // so that Enter starts

  const show = () => {
    node.showModal();
    node.focus();
    microphones.show();
  };
  return { node, show, isSeen: Boolean(localStorage.getItem(seen)) };
}
