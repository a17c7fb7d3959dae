// Keeps up with something that the server knows.

const RETRY_MS = 2000;

/**
 * @param {() => Promise<object>} request
 * @param {(news: object) => void} onNews
 * @param {() => number} pauseMs until the next request
 * @returns {() => Promise<void>} asks at once; the first call starts the polling
 */
export function poll(request, onNews, pauseMs, signal) {
  let latest = null;
  let timer;
  const refresh = () => {
    clearTimeout(timer);
    const asked = request().catch(() => null); // the outbox reports a server that is gone
    const applied = asked.then((news) => {
      if (latest !== applied) return latest; // a later request knows more
      if (signal.aborted) return;
      if (news) onNews(news);
      clearTimeout(timer);
      timer = setTimeout(refresh, news ? pauseMs() : RETRY_MS);
    });
    latest = applied;
    return applied;
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  return refresh;
}
