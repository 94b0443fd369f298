// An engine session that holds files of the library. Reading them may take seconds, so it is not the board's session.

import { Queue } from "../base/queue.js";
import { Engine } from "./engine.js";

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
