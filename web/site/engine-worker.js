// A session's worker on the static site. Unlike the npm package's, it gets its data files from the page, which shows
// their progress, retries them, and downloads each once for all sessions.

import { Session } from "./session.js";
import { pollInput, prepare, suspending } from "./suspension.js";

/** The files that the page has sent unasked. @type {Map<string, Uint8Array>} */
const supplied = new Map();
/** Takes the file that the engine waits for. @type {((content: Uint8Array) => void) | undefined} */
let deliver;

/** @param {string} name */
function read(name) {
  /** @type {() => Promise<Uint8Array>} */
  const ask = () => new Promise((resolve) => ((deliver = resolve), postMessage({ wanted: name })));
  return supplied.get(name) ?? ask();
}

const session = new Session({ post: (output) => postMessage(output), read, pollInput, prepare, suspending });
addEventListener("message", ({ data }) => {
  if (!data?.content) session.receive(data);
  else if (deliver) deliver(data.content);
  else supplied.set(data.name, data.content);
});
