// Every revision of a scenario's references.

import { pickRevision } from "../history.js";

/** @param {(id: number) => void} [onOpen] without it, they are only listed */
export async function showHistory(parent, { history, categories }, onOpen) {
  const revisions = history.map((revision) => ({
    ...revision,
    what: categories.find(({ category }) => category === revision.category).title,
  }));
  const way = onOpen ? "open it and save it" : "correct the reference (E) and open this list there";
  const hint = history.length ? `To bring a revision back, ${way}.` : "Nothing has been saved here yet.";
  const offers = ({ can_reopen: canReopen }) => Boolean(onOpen) && canReopen;
  const picked = await pickRevision(parent, revisions, { hint, label: "Open", offers });
  if (picked) onOpen(picked);
}
