// An engine session that holds files of the library. Reading them may take seconds, so it is not the board's session.

import { Queue } from "../base/queue.js";
import { Offline } from "../library/contract.js";
import { Disconnected, Engine } from "./engine.js";

/**
 * A handler for `catch` that reports a failure and goes on, unless the engine or the library cannot be reached.
 * @param {(error: Error) => void} report
 * @returns {(error: Error) => undefined}
 */
export function reportTo(report) {
  return (error) => {
    if (error instanceof Disconnected || error instanceof Offline) throw error;
    report(error);
  };
}

export class FileSession {
  #engine = new Engine();
  #queue = new Queue();
  #restore;

  /** @param {(engine: Engine) => Promise<void>} restore Gives a new session its files. */
  constructor(restore) {
    this.#restore = restore;
  }

  /**
   * Runs `work` after the earlier requests, once the session has its files.
   * @template T
   * @param {(engine: Engine) => Promise<T>} work
   */
  run(work) {
    return this.#queue.add(async () => {
      if (!this.#engine.isConnected) {
        await this.#restore(this.#engine).catch((error) => {
          this.#engine.close();
          throw error;
        });
      }
      return work(this.#engine);
    });
  }

  /** Makes the next request start from the library's files again. */
  reset() {
    return this.#queue.add(() => this.#engine.close());
  }
}
