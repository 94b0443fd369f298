// Opens a WebSocket to the `flipsix study` that served the page.

const PROBE_TIMEOUT_MS = 10_000;

/** The server is there, but takes no more sockets. */
export class Refused extends Error {}

/**
 * Rejects if the server is not there, or refuses.
 * @param {string} name The socket's path under the page's URL.
 * @returns {Promise<WebSocket>} An open socket.
 */
export async function openSocket(name) {
  // Ask over HTTP first. After failed WebSockets a browser delays the next one: Firefox by up to a minute.
  const { ok } = await fetch(".", { method: "HEAD", signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  if (!ok) throw new Error("Another server has this port.");
  const socket = new WebSocket(new URL(name, location.href).href.replace(/^http/, "ws"));
  return new Promise((resolve, reject) => {
    socket.onopen = () => resolve(socket);
    socket.onclose = () => reject(new Refused("The server has too many tabs open. Close some."));
  });
}
