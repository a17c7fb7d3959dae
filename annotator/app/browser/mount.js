// Keeps one page alive in its Streamlit component, for as long as the task stays the same.

import { actAs, resume } from "./outbox.js";
import { useWords } from "./words.js";

/** @typedef {{author: string, scenario_id?: string, language?: string}} Task */

const PAGES = {
  answer: () => import("./answer/page.js"),
  draw: () => import("./draw/page.js"),
  drive: () => import("./drive/page.js"),
  review: () => import("./review/page.js"),
  score: () => import("./score/page.js"),
};
const YEAR_S = 365 * 24 * 3600;

/** @type {WeakMap<Element, {task: string, life: AbortController, page: Promise<object | undefined>}>} */
const mounted = new WeakMap();

/** Streamlit calls this again after every rerun that brings new data. */
export async function mount(component) {
  const { parentElement } = component;
  const [data] = component.data;
  const task = JSON.stringify(data.task);
  if (mounted.get(parentElement)?.task === task) {
    (await mounted.get(parentElement).page)?.update?.(data);
    return;
  }
  unmount(component);
  const life = new AbortController();
  mounted.set(parentElement, { task, life, page: create(data, component, life.signal) });
  remember(data.task);
}

export function unmount({ parentElement }) {
  mounted.get(parentElement)?.life.abort();
  mounted.delete(parentElement);
}

async function create(data, component, signal) {
  const { parentElement } = component;
  const [module] = await Promise.all([PAGES[data.page](), resume(data.project, data.account)]);
  if (signal.aborted) return;
  actAs(data.task.author);
  useWords(data.words);
  const page = await module.create(data, component, signal);
  if (signal.aborted) return;
  parentElement.append(page.node);
  signal.addEventListener("abort", () => page.node.remove());
  // The toolbar's widget would keep the focus, and with it the keys.
  document.activeElement?.blur();
  page.onShown?.();
  return page;
}

/** @param {Task} task */
function remember(task) {
  for (const name of ["author", "language"].filter((name) => task[name])) {
    document.cookie = `longtail_${name}=${encodeURIComponent(task[name])}; max-age=${YEAR_S}; path=/; samesite=lax`;
  }
}
