// The page's one link to an engine. To run the page on another engine, replace this file alone.

/**
 * @typedef {object} Link
 * @property {(line: string) => void} send Sends a line of the protocol. It may be called at once.
 * @property {() => void} close Ends the session, and any search in it.
 */

/**
 * Starts a protocol session of its own.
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
