// Gets the engine's files for all sessions of a tab: each once, with retries, and with its progress on show.

import { download, isCached, readCached } from "./download.js";
import { ENGINE_FILES } from "./release.js";

/** The pauses before the automatic retries. After the last, the user is asked. */
const RETRY_MS = [300, 1000, 3000];
/** How long nothing must have been wanted before a file is fetched for later. */
const QUIET_MS = 2000;

/**
 * @typedef {object} Transfer
 * @property {string} name
 * @property {number} received In bytes.
 * @property {boolean} isWanted Whether a session waits for it. Otherwise it is for later, and is not shown.
 * @property {Error} [error] Set while it waits for `retry` or `giveUp`.
 * @property {(isRetry: boolean) => void} [resume] Ends its wait.
 */

export class Loader {
  /** @type {Map<string, { transfer: Transfer, content: Promise<Uint8Array<ArrayBuffer>> }>} */
  #running = new Map();
  #lastWanted = performance.now();
  #show;

  /** @param {(transfers: Transfer[]) => void} show Gets the downloads that sessions wait for, whenever they change. */
  constructor(show) {
    this.#show = show;
  }

  /** The content of a file. It rejects only if the user gives up. @param {string} name */
  async load(name) {
    const cached = this.#running.has(name) ? undefined : await readCached(ENGINE_FILES[name]);
    const content = cached ?? (await this.#join(name, true));
    this.#lastWanted = performance.now();
    return content;
  }

  /** Fills the cache, one file at a time, while no session waits. Rejects at the first file that fails. */
  async fetchRest() {
    for (const [name, file] of Object.entries(ENGINE_FILES)) {
      while (!(await isCached(file))) {
        if (this.#running.size || performance.now() - this.#lastWanted < QUIET_MS) await sleep(QUIET_MS / 4);
        else if ((await this.#join(name, false)) && !(await isCached(file))) throw new Error("the cache takes no file");
      }
    }
  }

  retry() {
    for (const { transfer } of this.#running.values()) transfer.resume?.(true);
  }

  giveUp() {
    for (const { transfer } of this.#running.values()) if (transfer.error) transfer.resume?.(false);
  }

  /**
   * @param {string} name
   * @param {boolean} isWanted
   */
  #join(name, isWanted) {
    let running = this.#running.get(name);
    if (!running) {
      const transfer = { name, received: 0, isWanted };
      const content = this.#downloadWithRetries(transfer).finally(() => (this.#running.delete(name), this.#report()));
      this.#running.set(name, (running = { transfer, content }));
    }
    running.transfer.isWanted ||= isWanted;
    this.#report();
    return running.content;
  }

  /** @param {Transfer} transfer */
  async #downloadWithRetries(transfer) {
    const onProgress = (/** @type {number} */ bytes) => ((transfer.received = bytes), this.#report());
    for (let failures = 0; ; failures++) {
      try {
        return await download(ENGINE_FILES[transfer.name], failures > 0, onProgress);
      } catch (cause) {
        const [error, pause] = [/** @type {Error} */ (cause), RETRY_MS[failures]];
        if (!pause && !transfer.isWanted) throw error;
        if (!pause) transfer.error = error;
        const isRetry = await new Promise((resolve) => {
          transfer.resume = resolve;
          if (pause) setTimeout(resolve, pause, true);
          this.#report();
        });
        if (!isRetry) throw new Error(`Could not download ${describe(transfer.name)}. ${error.message}`, { cause });
        transfer.error = undefined;
        onProgress(0);
      }
    }
  }

  #report() {
    this.#show([...this.#running.values()].map(({ transfer }) => transfer).filter(({ isWanted }) => isWanted));
  }
}

/** What a file is, in words for the user. @param {string} name */
export function describe(name) {
  if (name.endsWith(".wasm")) return "the engine";
  return `the ${name.startsWith("reversi") ? "Reversi" : "Connect6"} ${name.includes("book") ? "book" : "weights"}`;
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
