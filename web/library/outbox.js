// Work that has not reached the library, because the server is down or the tab is closing, waits in localStorage. The
// next page to open the library merges it in.

/** @import { Study } from "../base/types.js" */
/** @import { Content, Store } from "./contract.js" */
import { randomId } from "../base/hash.js";
import { keysWith, readJson, writeJson } from "../base/storage.js";
import { addStudy } from "./documents.js";
import { contentOf, studyOf } from "./format.js";

/** @typedef {{ id: string, latest: Content, base: Content | null }} Waiting */

const PREFIX = "flipsix.outbox.";

export class Outbox {
  #key = PREFIX + randomId();
  /** Where this page's library is. One port may serve different libraries in turn, and one library many addresses. */
  #place = "";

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
    return (
      writeJson("localStorage", this.#key, waiting.length ? { place: this.#place, waiting } : null) || !waiting.length
    );
  }

  /**
   * Writes the work that other pages have left.
   * @param {Store} store
   */
  async deliver(store) {
    this.#place = await store.place();
    for (const key of keysWith(PREFIX).filter((each) => each !== this.#key)) {
      /** @type {{ place?: string, waiting: Waiting[] }} */
      const { place, waiting } = readJson("localStorage", key) ?? {};
      if (place !== this.#place) continue;
      for (const { id, latest, base } of waiting) await addStudy(store, studyOf(id, latest), base && studyOf(id, base));
      writeJson("localStorage", key, null);
    }
  }
}
