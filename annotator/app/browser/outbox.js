// What must not be lost waits here until the server has committed it.

import { ask, Refusal, SIGNED_OUT } from "./server.js";
import { openStash } from "./stash.js";

const RETRY_MS = 1000;
const RESUME_MS = 3000;

/** @type {{path: string, body: object | Blob, replaces?: string, forget: Function, resolve: Function, reject: Function}[]} */
const outbox = [];
const changes = new EventTarget();
let trouble = null;
let stash = null;
let resuming = null;
let author = null;

/**
 * Sends what closed tabs have left behind. A page waits for that, briefly, so as to show it.
 * @param {string | null} account what others have left in this browser waits until they sign in again
 */
export function resume(project, account) {
  resuming ??= openStash(project).then(
    (opened) => {
      stash = opened;
      const own = opened.orphans.filter((message) => !account || message.author === account);
      const delivered = Promise.allSettled(own.map(enqueue));
      return Promise.race([delivered, pause(RESUME_MS)]);
    },
    (error) => console.warn("Unsent work will not outlive this tab:", error),
  );
  return resuming;
}

export function actAs(name) {
  author = name;
}

/**
 * Delivers in order, trying until the server answers.
 * @param {string} [replaces] a name shared by messages of which only the latest matters, such as drafts
 */
export function send(path, body, replaces) {
  return enqueue({ path, body, replaces, forget: stash?.keep({ path, body, author }) });
}

/** Calls back with null or, while deliveries fail, the error. */
export function watchTrouble(callback, signal) {
  changes.addEventListener("trouble", () => callback(trouble), { signal });
  callback(trouble);
}

function enqueue(message) {
  return new Promise((resolve, reject) => {
    if (message.replaces && outbox.length > 1 && outbox.at(-1).replaces === message.replaces) {
      const outdated = outbox.pop();
      outdated.forget?.();
      outdated.resolve();
    }
    outbox.push({ ...message, resolve, reject });
    if (outbox.length === 1) deliver();
  });
}

async function deliver() {
  while (outbox.length) {
    const message = outbox[0];
    try {
      message.resolve(await ask(message.path, message.body));
    } catch (error) {
      if (!(error instanceof Refusal)) {
        report(error);
        await pause(RETRY_MS);
        continue;
      }
      message.reject(error);
    }
    outbox.shift().forget?.();
    report(null);
  }
}

function report(error) {
  trouble = error;
  changes.dispatchEvent(new Event("trouble"));
}

function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

// With nothing to lose, the sign-in page says more than a dead page would.
addEventListener(SIGNED_OUT, () => outbox.length || location.reload());

addEventListener("beforeunload", (event) => {
  if (outbox.length) event.preventDefault();
});
