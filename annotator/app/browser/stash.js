// A copy of the outbox in the browser's own database, for a tab that closes while the server is away.

const TAB = crypto.randomUUID();
const STORE = "outbox";

/** @param {string} project tells apart the projects that take turns at one address */
export async function openStash(project) {
  // The browser lets go of this lock when the tab is gone, however that happens.
  await new Promise((onHeld) => navigator.locks.request(TAB, () => new Promise(() => onHeld())));
  const opening = indexedDB.open(`longtail-${project}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "key" });
  const database = await resultOf(opening);
  let isClosed = false; // by clearing the site's data, which must not stop the outbox itself
  database.onclose = () => (isClosed = true);
  const store = () => (isClosed ? null : database.transaction(STORE, "readwrite").objectStore(STORE));
  const openedMs = Date.now();
  let count = 0;

  const stored = await resultOf(store().getAll());
  const living = new Set((await navigator.locks.query()).held.map(({ name }) => name));
  return {
    /** What tabs that are gone have left, in their order. */
    orphans: stored
      .filter(({ key: [, tab] }) => !living.has(tab))
      .map(({ key, message }) => ({ ...message, forget: () => store()?.delete(key) })),
    /** @returns {Function} forgets the message again */
    keep(message) {
      const key = [openedMs, TAB, count++];
      store()?.put({ key, message });
      return () => store()?.delete(key);
    },
  };
}

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
