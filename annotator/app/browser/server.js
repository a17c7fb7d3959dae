// Talks to our routes. What must not be lost waits in an outbox until the server has committed it.

const RETRY_MS = 1000;
const TIMEOUT_MS = 40_000;

/** The server's final no, with its reason. */
class Refusal extends Error {}

/** @type {{path: string, body: object | Blob, replaces?: string, resolve: Function, reject: Function}[]} */
const outbox = [];
const changes = new EventTarget();
let trouble = "";

export function url(path) {
  return new URL(`api/${path}`, document.baseURI);
}

/** One try, for what can simply be asked again. */
export async function ask(path, body) {
  const isAudio = body instanceof Blob;
  const response = await fetch(url(path), {
    method: isAudio ? "PUT" : "POST",
    body: isAudio ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return response.json();
  const { problem } = await response.json().catch(() => ({ problem: response.statusText }));
  throw response.status < 500 ? new Refusal(problem) : new Error(problem, { cause: "server" });
}

/**
 * Delivers in order, trying until the server answers.
 * @param {string} [replaces] a name shared by messages of which only the latest matters, such as drafts
 */
export function send(path, body, replaces) {
  return new Promise((resolve, reject) => {
    const message = { path, body, replaces, resolve, reject };
    if (replaces && outbox.length > 1 && outbox.at(-1).replaces === replaces) outbox.pop().resolve();
    outbox.push(message);
    if (outbox.length === 1) deliver();
  });
}

/** Calls back with "" or, while deliveries fail, the reason. */
export function watchTrouble(callback, signal) {
  changes.addEventListener("trouble", () => callback(trouble), { signal });
  callback(trouble);
}

async function deliver() {
  while (outbox.length) {
    const message = outbox[0];
    try {
      message.resolve(await ask(message.path, message.body));
    } catch (error) {
      if (!(error instanceof Refusal)) {
        report(error.cause === "server" ? error.message : "the server does not answer");
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        continue;
      }
      message.reject(error);
    }
    outbox.shift();
    report("");
  }
}

function report(reason) {
  trouble = reason;
  changes.dispatchEvent(new Event("trouble"));
}

addEventListener("beforeunload", (event) => {
  if (outbox.length) event.preventDefault();
});
