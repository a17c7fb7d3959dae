// Talks to our routes.

const TIMEOUT_MS = 40_000;
/** For what decodes video. */
export const PATIENT_MS = 3_600_000;

/** The window's event, and an error's cause, when this tab's person is not signed in any more. */
export const SIGNED_OUT = "longtail-signed-out";

/** The server's final no, with its reason. */
export class Refusal extends Error {}

export function url(path) {
  return new URL(`api/${path}`, document.baseURI);
}

/** One try, for what can simply be asked again. */
export async function ask(path, body, timeoutMs) {
  return (await request(path, body, timeoutMs)).json();
}

/** @returns {Promise<ImageBitmap>} */
export async function askPicture(path, body) {
  return createImageBitmap(await (await request(path, body)).blob());
}

/** Runs a job for one value at a time. Of the values that come meanwhile, only the latest follows. */
export function latestOnly(job) {
  let waiting = [];
  let isRunning = false;
  return async (value) => {
    waiting = [value];
    if (isRunning) return;
    isRunning = true;
    while (waiting.length) await job(waiting.pop());
    isRunning = false;
  };
}

async function request(path, body, timeoutMs = TIMEOUT_MS) {
  const isAudio = body instanceof Blob;
  const response = await fetch(url(path), {
    method: isAudio ? "PUT" : "POST",
    body: isAudio ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  });
  if (response.ok) return response;
  if (response.status === 401) {
    dispatchEvent(new Event(SIGNED_OUT));
    throw new Error(response.statusText, { cause: SIGNED_OUT }); // no refusal: a new link lets it through
  }
  const { problem } = await response.json().catch(() => ({ problem: response.statusText }));
  throw response.status < 500 ? new Refusal(problem) : new Error(problem, { cause: "server" });
}
