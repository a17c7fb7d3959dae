// The form that cuts a scenario at the present moment, with the suggestions and the cuts so far.

import { button, element } from "../dom.js";
import { isComposing } from "../keys.js";

/** @param {{onSeek: Function, onCut: (cuts: object[]) => void}} acts */
export function cutter({ instructions, types, splits }, { onSeek, onCut }) {
  const time = element("input", {
    type: "number",
    min: 0,
    step: "any",
    onchange: () => onSeek(time.valueAsNumber || 0),
  });
  const instruction = element("input", { value: instructions[0], required: true });
  instruction.setAttribute("list", "known-instructions");
  const known = element(
    "datalist",
    { id: "known-instructions" },
    ...instructions.map((text) => new Option(text)),
  );
  const type = element("select", {}, ...types.map((name) => new Option(name.slice(2), name)));
  const split = element(
    "select",
    {},
    new Option("train, or as its neighbour", ""),
    ...splits.map((name) => new Option(name)),
  );
  let now;
  const cut = () =>
    cutButton.disabled ||
    onCut([{ at: now.at, instruction: instruction.value, type: type.value, split: split.value || null }]);
  const cutButton = button("button.primary", "Cut here", "Enter", cut);
  const acceptAll = button("button", "Accept all", "A", () => onCut(now.drive.suggestions));
  instruction.onkeydown = (event) => event.key === "Enter" && !isComposing(event) && cut();
  const refusal = element("p.refusal");
  const list = element("ol.moments");

  const pick = (moment) => {
    instruction.value = moment.instruction;
    type.value = moment.type ?? type.value;
    onSeek(moment.at);
  };
  const row = (moment) => {
    const { at, what, instruction, scenario_id: id, split } = moment;
    const go = button("button.quiet", `${at.toFixed(1)} s`, "", () => pick(moment));
    go.append(element("b", {}, id ?? what), element("span", {}, id ? `${instruction} · ${split}` : ""));
    const link = (page) =>
      element("a", { href: `${page.toLowerCase()}?${new URLSearchParams({ scenario: id })}` }, page);
    const acts = id ? ["Answer", "Draw"].map(link) : [button("button", "Accept", "", () => onCut([moment]))];
    return element(id ? "li.cut" : "li.suggested", {}, go, ...acts);
  };

  /** @param {{drive: object, at: number, refusal: string | null, isBusy: boolean}} state */
  function render(state) {
    const { suggestions, cuts } = state.drive;
    if (state.drive !== now?.drive)
      list.replaceChildren(...[...suggestions, ...cuts].sort((a, b) => a.at - b.at).map(row));
    if (state.at !== now?.at) time.value = state.at;
    now = state;
    refusal.textContent = state.refusal ?? "";
    cutButton.disabled = state.isBusy || Boolean(state.refusal);
    acceptAll.disabled = state.isBusy || !suggestions.length;
    heading.textContent = `${suggestions.length} suggested, ${cuts.length} cut`;
  }
  const heading = element("b");
  const field = (label, input) => element("label", {}, element("span", {}, label), input);
  const node = element(
    "div.form",
    {},
    field("t0, s", time),
    field("Instruction", instruction),
    known,
    field("Type", type),
    field("Split", split),
    cutButton,
    refusal,
    element("header", {}, heading, acceptAll),
    list,
  );
  /** To the next suggestion, going round. */
  const next = () => {
    const moment = now.drive.suggestions.find(({ at }) => at > now.at) ?? now.drive.suggestions[0];
    if (moment) pick(moment);
  };
  return { node, render, cut, next, acceptAll: () => acceptAll.click() };
}
