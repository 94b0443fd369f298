// The page's one link to an engine, here a WebSocket. To run the page on another engine, replace this file alone.

/** @import { Link } from "./client.js" */

/**
 * Starts a new protocol session.
 * @param {(text: string) => void} onText Gets the engine's output, in pieces of any length.
 * @param {() => void} onClose Called when the session has ended.
 * @returns {Link}
 */
export function connect(onText, onClose) {
  const socket = new WebSocket(new URL("engine", location.href).href.replace(/^http/, "ws"));
  /** @type {string[]} */
  const waiting = [];
  socket.onopen = () => waiting.splice(0).forEach((line) => socket.send(line));
  socket.onmessage = (event) => onText(event.data);
  socket.onclose = onClose;
  return {
    send(line) {
      if (socket.readyState === WebSocket.CONNECTING) waiting.push(line);
      if (socket.readyState === WebSocket.OPEN) socket.send(line);
    },
    close() {
      waiting.length = 0;
      // Browsers log an error for a socket that is closed before it has opened.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
    },
  };
}
