// Lists the revisions of some work, any of which can be brought back.

import { button, element } from "./dom.js";
import { ask } from "./server.js";
import { words } from "./words.js";

/**
 * @param {object[]} revisions with the facts of annotator/work/histories.py, and what and how of their own
 * @param {{hint: string, label: string, offers: (revision: object) => boolean}} wording
 * @returns {Promise<number | null>} the id of the one picked
 */
export function pickRevision(parent, revisions, { hint, label, offers }) {
  const { promise, resolve } = Promise.withResolvers();
  const when = new Intl.DateTimeFormat(parent.lang || "en", { dateStyle: "medium", timeStyle: "short" });
  const rows = revisions.map((revision) => {
    const pick = () => {
      resolve(revision.id);
      dialog.close();
    };
    const facts = [revision.how, revision.author, when.format(new Date(revision.at)), ...reviewOf(revision)];
    const cells = [
      [element("p", {}, revision.what), element("small", {}, facts.filter(Boolean).join(" · "))],
      [revision.is_current ? words("history.current") : ""],
      [offers(revision) ? button("button", label, "", pick) : ""],
    ];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, ...cell)));
  });
  const onclose = () => {
    resolve(null);
    dialog.remove();
  };
  const dialog = element(
    "dialog.history",
    { closedBy: "any", onclose, tabIndex: -1 },
    element("h3", {}, words("history.title")),
    element("small", {}, hint),
    element("table", {}, ...rows),
  );
  parent.append(dialog);
  dialog.showModal();
  dialog.focus(); // or Space, from habit, would pick the first
  return promise;
}

/** @returns {Promise<object | null>} the request that restores the one picked */
export async function pickAnswerRevision(parent, author, answerId) {
  const revisions = (await ask("history", { author, answer_id: answerId })).map((revision) => ({
    ...revision,
    what: revision.text,
    how: words(`history.${revision.origin}`),
  }));
  const offers = ({ is_current: isCurrent }) => !isCurrent;
  const wording = { hint: words("history.hint"), label: words("history.restore"), offers };
  const picked = await pickRevision(parent, revisions, wording);
  return picked && { author, answer_id: picked };
}

/** What others than the author have done to a revision. */
export function reviewOf({ editor, verdict, reviewer, note }) {
  return [
    editor && words("history.edited", { name: editor }),
    verdict && words(`history.${verdict}`, { name: reviewer, note }),
  ].filter(Boolean);
}
