// What the browser keeps between visits: the studies, the settings, and the files that were opened.

/** @import { FlatNode, GameTree, Study } from "../base/types.js" */
import { allNodes, endOf, flatten, unflatten } from "./tree.js";

/** The version of both the `StoredStudy` format and the IndexedDB database. */
const VERSION = 1;
const TAB_KEY = "flipsix.tab";
const STUDY_PREFIX = "flipsix.study.";
/** The limit on stored studies that the user has not edited. Edited studies are never evicted. */
const MAX_UNEDITED = 60;

/**
 * A study as localStorage holds it. `place` is the index in `nodes` of the node on the board.
 * @typedef {Omit<Study, "root" | "node"> & { format: number, nodes: FlatNode[], place: number }} StoredStudy
 */

/**
 * A 32-bit polynomial hash of `text`, with its length. Stored studies hold it as `origin`, so it must not change.
 * @param {string} text
 */
function hashText(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${hash}.${text.length}`;
}

function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * @param {GameTree} tree
 * @returns {Study}
 */
export function newStudy({ nodes, ...header }) {
  const [root] = unflatten(header.game, nodes);
  return { ...header, id: newId(), root, node: root, saved: 0, edited: false, origin: "", mode: null };
}

/**
 * The value under `key`, or null if it is missing or not JSON, or if the browser forbids storage.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
export function readJson(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Stores a value, and tells whether the browser took it.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
export function writeJson(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The stored studies, the latest first.
 * @returns {StoredStudy[]}
 */
export function storedStudies() {
  try {
    const all = Object.keys(localStorage)
      .filter((key) => key.startsWith(STUDY_PREFIX))
      .map((key) => readJson("localStorage", key));
    return all.filter((stored) => stored?.format === VERSION).sort((one, other) => other.saved - one.saved);
  } catch {
    return [];
  }
}

/**
 * @param {StoredStudy} stored
 * @returns {Study}
 */
export function restoreStudy({ nodes, place, ...header }) {
  const all = unflatten(header.game, nodes);
  return { ...header, root: all[0], node: all[place] ?? all[0] };
}

/**
 * The stored study that was opened from the same game, or else a new study at the game's last move.
 * @param {GameTree} tree
 * @returns {Study}
 */
export function studyOf(tree) {
  const origin = hashText(JSON.stringify(tree));
  const earlier = storedStudies().find((stored) => stored.origin === origin);
  if (earlier) return { ...restoreStudy(earlier), mode: null };
  const study = newStudy(tree);
  return { ...study, origin, node: endOf(study.root) };
}

/** The stored study that this tab had on its board before a reload. */
export function studyOfTab() {
  const { id, path } = readJson("sessionStorage", TAB_KEY) ?? {};
  return path === location.pathname ? storedStudies().find((stored) => stored.id === id) : undefined;
}

/** @param {Study} study */
export function setStudyOfTab({ id }) {
  writeJson("sessionStorage", TAB_KEY, { id, path: location.pathname });
}

/** @param {string} id */
export function deleteStudy(id) {
  localStorage.removeItem(STUDY_PREFIX + id);
}

/**
 * Stores a study, evicting the oldest unedited ones to make room. Gives false if there is still no room.
 * @param {Study} study
 */
export function storeStudy(study) {
  const before = readJson("localStorage", STUDY_PREFIX + study.id);
  // If another tab has stored this study meanwhile, a new id keeps both versions.
  if (before && before.saved !== study.saved) study.id = newId();
  const { root, node, ...header } = study;
  const nodes = allNodes(root);
  const stored = { ...header, format: VERSION, saved: Date.now(), nodes: flatten(nodes), place: nodes.indexOf(node) };
  const evictable = () => storedStudies().filter(({ id, edited }) => !edited && id !== study.id);
  if (!before)
    evictable()
      .slice(MAX_UNEDITED)
      .forEach(({ id }) => deleteStudy(id));
  while (!writeJson("localStorage", STUDY_PREFIX + study.id, stored)) {
    const oldest = evictable().pop();
    if (!oldest) return false;
    deleteStudy(oldest.id);
  }
  study.saved = stored.saved;
  return true;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function promisify(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @typedef {{ name: string, bytes: Uint8Array }} Upload */

/**
 * Gives the files that IndexedDB holds under `name`, or replaces them.
 * @param {"collection" | "databases"} name
 * @param {Upload[][]} [replacement] The new files, as one inner array for each set that was opened together.
 * @returns {Promise<Upload[][]>}
 */
export async function storedFiles(name, replacement) {
  const opening = indexedDB.open("flipsix", VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await promisify(opening);
  const files = database.transaction("files", replacement ? "readwrite" : "readonly").objectStore("files");
  database.close();
  if (replacement) await promisify(files.put(replacement, name));
  return replacement ?? (await promisify(files.get(name))) ?? [];
}
