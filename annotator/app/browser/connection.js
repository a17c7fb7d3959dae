// What happens when Streamlit loses its connection. By itself, it would only cover the page with an error.

import "./outbox.js"; // it reloads on SIGNED_OUT, unless something is unsent
import { SIGNED_OUT } from "./server.js";

const CHECK_MS = 1000;

const isConnected = () => Boolean(document.querySelector("[data-test-connection-state=CONNECTED]"));

// The cause may be a revoked session.
setInterval(async () => {
  const response = isConnected() ? null : await fetch(location, { method: "HEAD" }).catch(() => null);
  if (response?.status === 401) dispatchEvent(new Event(SIGNED_OUT));
}, CHECK_MS);

// Work goes on without the server, and says itself what is not saved yet. The error would take its keys.
new MutationObserver(() => {
  if (isConnected() || !document.querySelector(".desk:is(.answer, .draw, .review)")) return;
  document.querySelector("[role=dialog] button[aria-label=Close]")?.click();
}).observe(document.body, { childList: true });
