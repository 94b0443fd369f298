// The Web Worker. A running search polls for input by suspending itself for a turn of the event loop. That needs
// JavaScript Promise Integration, but no shared memory and so no special HTTP headers.

/** @import { Work } from "./session.js" */
import { Session } from "./session.js";

/** @type {{ Suspending?: new (wait: () => Promise<unknown>) => Function, promising?: (work: Work) => Work }} */
const { Suspending, promising } = /** @type {object} */ (WebAssembly);
const { port1, port2 } = new MessageChannel();

/** Yields to the event loop by way of a message, since browsers delay a nested `setTimeout` by 4 ms. */
function nextTurn() {
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

/** @param {URL} url */
function read(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} has the HTTP status ${request.status}`);
  return new Uint8Array(request.response);
}

const session = new Session({
  post: (output) => postMessage(output),
  read,
  pollInput: Suspending ? new Suspending(nextTurn) : () => {},
  prepare: promising ?? ((work) => work),
});
addEventListener("message", (event) => session.receive(event.data));
