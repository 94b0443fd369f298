// The caller's end of a session in a worker: `connect`, for browsers and Node.js alike.

/** @import { Link, Options } from "./index.js" */
/** @import { Input, Output, Start } from "./session.js" */

/**
 * @typedef {{ postMessage(message: Start | Input): void, terminate(): unknown }} Thread
 *
 * @typedef {object} CallerPlatform
 * @property {() => Promise<WebAssembly.Module>} compile
 * @property {(cause: Error) => Error} [explain] Makes the error that ends a session if `compile` fails.
 * @property {(receive: (output: Output) => void) => Thread} spawn
 */

/** @param {Error} cause */
function cannotLoad(cause) {
  return new Error(`cannot load flipsix.wasm: ${cause.message}`, { cause });
}

/**
 * Makes the package's `connect` for a platform.
 * @param {CallerPlatform} platform
 */
export function connector({ compile, spawn, explain = cannotLoad }) {
  /** The compiled module, which all sessions share. @type {Promise<WebAssembly.Module> | undefined} */
  let compiled;
  const module = () =>
    (compiled ??= compile().catch((cause) => {
      compiled = undefined;
      throw explain(cause);
    }));

  /**
   * @param {(text: string) => void} onText
   * @param {(error?: Error) => void} [onClose]
   * @param {Options} [options]
   * @returns {Link}
   */
  return function connect(onText, onClose, options = {}) {
    let isOpen = true;
    /** @param {Error} [error] */
    const close = (error) => {
      if (!isOpen) return;
      isOpen = false;
      thread.terminate();
      onClose?.(error);
    };
    const thread = spawn((output) => {
      if (!("text" in output)) close(output.failure === undefined ? undefined : new Error(output.failure));
      else if (isOpen) onText(output.text);
    });
    const started = module()
      .then((module) => thread.postMessage({ module, options }))
      .catch(close);
    const post = (/** @type {Input} */ input) => void started.then(() => isOpen && thread.postMessage(input));
    return {
      // An empty string is sent as an empty line, which ends `analyze_stream`.
      send: (lines) => post(typeof lines === "string" ? new TextEncoder().encode(lines || "\n") : lines),
      end: () => post(null),
      close: () => close(),
    };
  };
}
