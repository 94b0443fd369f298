// Keeps the studies that this tab has opened in step with the library. A write names the revision that it replaces. If
// another tab was first, the two versions are merged and written again.

/** @import { Study } from "../base/types.js" */
/** @import { Store } from "./contract.js" */
import { Queue } from "../base/queue.js";
import { isEqual, merge } from "../state/merge.js";
import { isKept } from "../state/study.js";
import { Offline } from "./contract.js";
import { contentOf, studyName, studyOf } from "./format.js";

/** The user's changes are written at once. Scores and the place on the board, which change often, wait this long. */
const LAZY_WRITE_MS = 1000;
const RETRY_MS = 3000;

/**
 * @typedef {object} Copy
 * @property {Study} latest This tab's version.
 * @property {Study | null} base The last version read from the library or written to it.
 * @property {string} revision That version's, or empty if the library lacks the study.
 * @property {Study} [unanswered] A version whose write was cut off, and may have been made.
 */

/** @param {Copy} copy */
function hasUnsavedWork({ latest, base }) {
  return latest.changed !== (base?.changed ?? 0);
}

/** @param {Copy} copy */
function needsWriting(copy) {
  // Only new work brings back a study that has been removed.
  const isRemoved = copy.base && !copy.revision;
  return isKept(copy.latest) && (isRemoved ? hasUnsavedWork(copy) : copy.latest !== copy.base);
}

export class Sync {
  #store;
  #listener;
  /** @type {Map<string, Copy>} */
  #copies = new Map();
  /** One request at a time, so that none sees a copy between another's read and its write. */
  #queue = new Queue();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {Store} store
   * @param {object} listener
   * @param {(study: Study) => void} listener.onMerged Gets a study that has changed other than through `keep`.
   * @param {(error?: Error) => void} listener.onWritten Called when all is written, or with the reason why not.
   */
  constructor(store, listener) {
    this.#store = store;
    this.#listener = listener;
  }

  /** The studies with changes of the user's that the library does not have yet. */
  get unsaved() {
    return [...this.#copies.values()].filter((copy) => needsWriting(copy) && hasUnsavedWork(copy));
  }

  /**
   * Takes this tab's next version of a study, and writes it soon.
   * @param {Study} study
   */
  keep(study) {
    if (!study.id) return;
    const copy = this.#copies.get(study.id) ?? { latest: study, base: null, revision: "" };
    this.#copies.set(study.id, copy);
    copy.latest = study;
    if (!needsWriting(copy)) return;
    if (hasUnsavedWork(copy) || !copy.base) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), LAZY_WRITE_MS);
  }

  /**
   * Changes a study that has been loaded or kept, whether or not it is on the board.
   * @param {string} id
   * @param {(study: Study) => Study} change
   */
  change(id, change) {
    const copy = this.#copies.get(id);
    if (!copy) return;
    this.keep(change(copy.latest));
    this.#listener.onMerged(copy.latest);
  }

  /**
   * The latest version of a study, or null if the library lacks it.
   * @param {string} id
   */
  async load(id) {
    await this.#queue.add(() => this.#pull(id));
    const copy = this.#copies.get(id);
    if (copy && (copy.revision || needsWriting(copy))) return copy.latest;
    this.#copies.delete(id);
    return null;
  }

  /**
   * Takes in another tab's changes.
   * @param {string} id
   */
  refresh(id) {
    return this.#queue.add(() => this.#pull(id));
  }

  /** Writes all that is new. It never rejects, but tells the listener and tries again later. */
  flush() {
    return this.#queue.add(async () => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      /** @type {Error | undefined} */
      let failure;
      for (const copy of this.#copies.values()) await this.#push(copy).catch((error) => (failure ??= error));
      if (failure && !(failure instanceof Offline)) this.#timer ??= setTimeout(() => this.flush(), RETRY_MS);
      this.#listener.onWritten(failure);
    });
  }

  /** @param {Copy} copy */
  async #push(copy) {
    while (needsWriting(copy)) {
      const study = copy.latest;
      copy.unanswered ??= study;
      const revision = await this.#store.write(studyName(study.id), copy.revision, contentOf(study));
      if (revision) return void Object.assign(copy, { base: study, revision, unanswered: undefined });
      await this.#pull(study.id);
    }
  }

  /** @param {string} id */
  async #pull(id) {
    const stored = id && (await this.#store.read(studyName(id)));
    const copy = this.#copies.get(id);
    if (!stored) return void (copy && (copy.revision = ""));
    if (stored.revision === copy?.revision) return;
    const theirs = studyOf(id, stored);
    const isOwn = copy?.unanswered && isEqual(contentOf(copy.unanswered).body, stored.body);
    const latest = copy ? merge((isOwn && copy.unanswered) || copy.base, copy.latest, theirs) : theirs;
    const pulled = { latest, base: theirs, revision: stored.revision, unanswered: undefined };
    this.#copies.set(id, Object.assign(copy ?? {}, pulled));
    this.#listener.onMerged(latest);
  }
}
