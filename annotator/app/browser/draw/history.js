// Every revision of a scenario's references, any of which can be opened again.

import { button, element } from "../dom.js";

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function showHistory(parent, { history, categories }, onOpen) {
  const rows = history.map(
    ({ id, category, how, author, at, is_current: isCurrent, can_reopen: canReopen }) => {
      const open = () => {
        dialog.close();
        onOpen(id);
      };
      const cells = [
        element("b", {}, categories.find((entry) => entry.category === category).title),
        how,
        author ?? "",
        WHEN.format(new Date(at)),
        isCurrent ? "current" : "",
        canReopen ? button("button", "Open", "", open) : "",
      ];
      return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
    },
  );
  const hint = rows.length
    ? "To bring a revision back, open it and save it."
    : "Nothing has been saved here yet.";
  const dialog = element(
    "dialog.history",
    { closedBy: "any", onclose: () => dialog.remove() },
    element("h3", {}, "History"),
    element("p", {}, hint),
    element("table", {}, ...rows),
  );
  parent.append(dialog);
  dialog.showModal();
}
