// Reads and writes whole documents, over either store.

/** @import { Study } from "../base/types.js" */
/** @import { Content, Store } from "./contract.js" */
import { merge } from "../state/merge.js";
import { VERSION, bodyOf, contentOf, studyName, studyOf } from "./format.js";

/**
 * Writes what `change` makes of a document, and does so again if another tab has written it meanwhile.
 * @param {Store} store
 * @param {string} name
 * @param {(stored: Content | null) => Content | null} change Null leaves the document as it is.
 */
export async function rewrite(store, name, change) {
  for (;;) {
    const stored = await store.read(name);
    const content = change(stored);
    if (!content || (await store.write(name, stored?.revision ?? "", content))) return;
  }
}

/**
 * The body of a document, or null if there is none.
 * @param {Store} store
 * @param {string} name
 */
export async function read(store, name) {
  const stored = await store.read(name);
  return stored && bodyOf(name, stored);
}

/**
 * Replaces a document. Not for studies, where no tab may overwrite another's work.
 * @param {Store} store
 * @param {string} name
 * @param {unknown} body
 * @param {object} [summary]
 */
export function put(store, name, body, summary = {}) {
  return rewrite(store, name, () => ({ version: VERSION, summary, body }));
}

/**
 * Removes a document, and gives what it held.
 * @param {Store} store
 * @param {string} name
 */
export async function take(store, name) {
  for (;;) {
    const stored = await store.read(name);
    if (!stored || (await store.remove(name, stored.revision))) return stored;
  }
}

/**
 * Adds a study to the library, merged with any that is there under its id.
 * @param {Store} store
 * @param {Study} study
 * @param {Study | null} [base] The version from which `study` was made.
 */
export function addStudy(store, study, base = null) {
  return rewrite(store, studyName(study.id), (stored) =>
    contentOf(stored ? merge(base, study, studyOf(study.id, stored)) : study),
  );
}
