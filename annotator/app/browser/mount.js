// Keeps one page alive in its Streamlit component, for as long as the task stays the same.

/** @typedef {{author: string, scenario_id: string, language?: string}} Task */

const PAGES = {
  answer: () => import("./answer/page.js"),
  draw: () => import("./draw/page.js"),
};
const YEAR_S = 365 * 24 * 3600;

/** @type {WeakMap<Element, {task: string, life: AbortController}>} */
const mounted = new WeakMap();

/** Streamlit calls this again after every rerun that brings new data. */
export async function mount(component) {
  const { data, parentElement } = component;
  const task = JSON.stringify(data.task);
  if (mounted.get(parentElement)?.task === task) return;
  unmount(component);
  const life = new AbortController();
  mounted.set(parentElement, { task, life });
  remember(data.task);

  const page = await PAGES[data.page]();
  if (life.signal.aborted) return;
  const root = page.create(data, {
    signal: life.signal,
    goNext: () => component.setTriggerValue("next", true),
  });
  root.dataset.scenario = data.task.scenario_id;
  parentElement.append(root);
  life.signal.addEventListener("abort", () => root.remove());
  // The toolbar's widget would keep the focus, and with it the keys.
  document.activeElement?.blur();
}

export function unmount({ parentElement }) {
  mounted.get(parentElement)?.life.abort();
  mounted.delete(parentElement);
}

/** @param {Task} task */
function remember(task) {
  for (const name of ["author", "language"].filter((name) => task[name])) {
    document.cookie = `longtail_${name}=${encodeURIComponent(task[name])}; max-age=${YEAR_S}; path=/; samesite=lax`;
  }
}
