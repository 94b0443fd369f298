// How the engine pauses in a Web Worker. That needs JavaScript Promise Integration, but no shared memory and so no
// special HTTP headers. Without it, nothing pauses.

/** @import { Work } from "./session.js" */

/** @type {{ Suspending?: new (wait: Function) => Function, promising?: (work: Work) => Work }} */
const { Suspending, promising } = /** @type {object} */ (WebAssembly);
const { port1, port2 } = new MessageChannel();

/** Yields to the event loop by way of a message, since browsers delay a nested `setTimeout` by 4 ms. */
function nextTurn() {
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

/** A running search polls for input by suspending itself for a turn of the event loop. */
export const pollInput = Suspending ? new Suspending(nextTurn) : () => {};
export const prepare = promising ?? ((/** @type {Work} */ work) => work);
export const suspending = (/** @type {Function} */ wait) => (Suspending ? new Suspending(wait) : wait);
