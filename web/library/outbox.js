// Work that has not reached the library, because the server is down or the tab is closing, waits in localStorage. The
// next page to open the library merges it in.

/** @import { Study } from "../base/types.js" */
/** @import { Content, Store } from "./contract.js" */
import { randomId } from "../base/hash.js";
import { keysWith, ownKey, readJson, writeJson } from "../base/storage.js";
import { addStudy } from "./documents.js";
import { contentOf, studyOf } from "./format.js";

/** @typedef {{ id: string, latest: Content, base: Content | null }} Waiting */

export class Outbox {
  #prefix = `${ownKey("outbox")} `;
  #key = this.#prefix + randomId();

  /**
   * Replaces this page's waiting work, and tells whether the browser has taken it.
   * @param {{ latest: Study, base: Study | null }[]} copies
   */
  hold(copies) {
    /** @type {Waiting[]} */
    const waiting = copies.map(({ latest, base }) => ({
      id: latest.id,
      latest: contentOf(latest),
      base: base && contentOf(base),
    }));
    return writeJson("localStorage", this.#key, waiting.length ? waiting : null) || !waiting.length;
  }

  /**
   * Writes the work that other pages have left.
   * @param {Store} store
   */
  async deliver(store) {
    for (const key of keysWith(this.#prefix).filter((each) => each !== this.#key)) {
      /** @type {Waiting[]} */
      const waiting = readJson("localStorage", key) ?? [];
      for (const { id, latest, base } of waiting) await addStudy(store, studyOf(id, latest), base && studyOf(id, base));
      writeJson("localStorage", key, null);
    }
  }
}
