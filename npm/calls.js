// Runs an engine's calls one after another, and stops or aborts their searches.
//
// A typed call may be several commands, and the command `stop` ends every search that was sent before it. So a call
// is sent only when the one before it has ended, which lets a signal abort its own search and no other.

/** @import { Client } from "./client.js" */
/** @import { SearchOptions } from "./index.js" */
// build.js copies these two from web/ into the package.
import { Queue } from "./queue.js";
import { parseRows } from "./replies.js";

const LIMITS = /** @type {const} */ (["movetime", "depth", "nodes"]);
const STOP = /^\s*(\d+\s+)?stop\s*(#.*)?$/i;

/**
 * Quotes a caller's value as one argument. The protocol has no escapes, so a value that could end the argument or the
 * line is refused.
 * @param {unknown} value
 */
export function argument(value) {
  const text = String(value);
  if (/["\p{Cc}]/u.test(text)) throw new TypeError(`not one argument: ${JSON.stringify(text)}`);
  return `"${text}"`;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function setCommand(name, value) {
  return `set ${argument(name)} ${argument(typeof value === "boolean" ? (value ? "on" : "off") : value)}`;
}

/**
 * Settles as `start` says, or rejects as soon as the signal aborts.
 * @template T
 * @param {AbortSignal | undefined} signal
 * @param {() => void} onAbort
 * @param {(resolve: (result: T) => void) => Promise<unknown>} start
 * @returns {Promise<T>}
 */
function abortable(signal, onAbort, start) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      onAbort();
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    start(resolve)
      .catch(reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}

export class Calls {
  #client;
  #queue = new Queue();
  /** Counts the requests to stop. A call that sees it grow while it waits in the queue has been stopped. */
  #stops = 0;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /**
   * Sends a command in its turn. Later calls do not wait for its reply, since `analyze_stream` needs them to end it.
   * @param {string} command
   * @param {(line: string) => void} [onLine]
   */
  async ask(command, onLine) {
    if (STOP.test(command)) {
      this.#stops++;
      if (!this.#client.isIdle) this.#notify("stop");
    }
    const send = this.#sender();
    // In an array, so that the queue does not wait for the promise.
    const [reply] = await this.#queue.add(() => [send(command, onLine)]);
    return reply;
  }

  /**
   * Runs commands with no other call's among them.
   * @template T
   * @param {(client: Client) => Promise<T>} work
   */
  run(work) {
    return this.#queue.add(() => work(this.#client));
  }

  /**
   * Runs a command that searches, within the limits of `options` if it has any.
   * @param {string} command
   * @param {SearchOptions} options
   * @param {object} [hooks]
   * @param {(line: string) => void} [hooks.onLine]
   * @param {(reply: string) => string[]} [hooks.revert] Gives the commands that take back an aborted command's effect.
   * @returns {Promise<string>}
   */
  search(command, options, { onLine, revert } = {}) {
    const { signal } = options;
    const hasLimits = LIMITS.some((name) => options[name] !== undefined);
    const limit = (/** @type {(typeof LIMITS)[number]} */ name) => (options[name] === undefined ? 0 : options[name]);
    const limits = hasLimits ? LIMITS.map((name) => setCommand(name, limit(name))) : [];
    const send = this.#sender();
    let isSearching = false;

    const search = async () => {
      // Waiting for this reply also waits for the searches of `ask`, which an abort must not stop.
      const [before] = signal || hasLimits ? parseRows(await this.#client.ask("get")) : [];
      try {
        await this.#askAll(limits);
        signal?.throwIfAborted();
        isSearching = true;
        return await send(command, (line) => signal?.aborted || onLine?.(line));
      } finally {
        isSearching = false;
        if (hasLimits) for (const name of LIMITS) this.#notify(setCommand(name, before[name]));
      }
    };
    const stop = () => isSearching && this.#notify("stop");
    return abortable(signal, stop, (resolve) =>
      this.#queue.add(async () => {
        const reply = await search();
        if (signal?.aborted) await this.#askAll(revert?.(reply) ?? []);
        else resolve(reply);
      }),
    );
  }

  /**
   * Runs a command that replies until the next one comes.
   * @param {string} command
   * @param {AbortSignal | undefined} signal
   * @param {(line: string) => void} onLine
   * @returns {Promise<string>}
   */
  stream(command, signal, onLine) {
    // Any command ends a stream. Unlike `stop`, this one leaves other searches alone.
    const end = () => void this.ask("name").catch(() => {});
    return abortable(signal, end, (resolve) => this.ask(command, onLine).then(resolve));
  }

  /** Makes a function that sends a command, and `stop` after it if a stop has been requested in the meantime. */
  #sender() {
    const stops = this.#stops;
    /** @type {Client["ask"]} */
    return (command, onLine) => {
      const reply = this.#client.ask(command, onLine);
      if (this.#stops > stops) this.#notify("stop");
      return reply;
    };
  }

  /** @param {string[]} commands */
  #askAll(commands) {
    return Promise.all(commands.map((command) => this.#client.ask(command)));
  }

  /**
   * Sends a command that fails only if the session has ended, which the callers learn from their own commands.
   * @param {string} command
   */
  #notify(command) {
    this.#client.ask(command).catch(() => {});
  }
}
