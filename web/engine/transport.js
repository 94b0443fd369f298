// The page's one link to an engine, here a WebSocket. To run the page on another engine, replace this file alone.

/** @import { Link } from "./client.js" */
import { Refused, openSocket } from "./socket.js";

/**
 * Starts a new protocol session.
 * @param {(text: string) => void} onText Gets the engine's output, in pieces of any length.
 * @param {(cause?: Error) => void} onClose Called when the session has ended.
 * @returns {Link}
 */
export function connect(onText, onClose) {
  /** @type {WebSocket | undefined} */
  let socket;
  let isClosed = false;
  /** @type {string[]} */
  const waiting = [];
  openSocket("engine").then(
    (opened) => {
      socket = opened;
      socket.onmessage = (event) => onText(event.data);
      socket.onclose = () => onClose();
      if (isClosed) socket.close();
      else waiting.splice(0).forEach((line) => opened.send(line));
    },
    (error) => onClose(error instanceof Refused ? error : undefined),
  );
  return {
    send(line) {
      if (!socket) waiting.push(line);
      else if (socket.readyState === WebSocket.OPEN) socket.send(line);
    },
    close() {
      isClosed = true;
      socket?.close();
    },
  };
}
