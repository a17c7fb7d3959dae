// Talks to our routes.

const TIMEOUT_MS = 40_000;

/** The server's final no, with its reason. */
export class Refusal extends Error {}

export function url(path) {
  return new URL(`api/${path}`, document.baseURI);
}

/** One try, for what can simply be asked again. */
export async function ask(path, body) {
  return (await request(path, body)).json();
}

/** @returns {Promise<ImageBitmap>} */
export async function askPicture(path, body) {
  return createImageBitmap(await (await request(path, body)).blob());
}

async function request(path, body) {
  const isAudio = body instanceof Blob;
  const response = await fetch(url(path), {
    method: isAudio ? "PUT" : "POST",
    body: isAudio ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return response;
  const { problem } = await response.json().catch(() => ({ problem: response.statusText }));
  throw response.status < 500 ? new Refusal(problem) : new Error(problem, { cause: "server" });
}
