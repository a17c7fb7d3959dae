// A reviewer's unsaved corrections. The browser keeps them, so that a reload loses none.

/**
 * @param {{project: string, task: {author: string}}} data of the page
 * @param {"answer" | "reference"} kind
 * @returns {{read: (id: number) => any, keep: (id: number, correction: any) => void}} by revision; null drops one
 */
export function corrections({ project, task }, kind) {
  const key = (id) => JSON.stringify(["longtail_correction", project, task.author, kind, id]);
  return {
    read: (id) => JSON.parse(localStorage.getItem(key(id))),
    keep: (id, correction) =>
      correction === null
        ? localStorage.removeItem(key(id))
        : localStorage.setItem(key(id), JSON.stringify(correction)),
  };
}
