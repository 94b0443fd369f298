// What the browser keeps between visits: the studies, the settings, and the files that were opened.

/** @import { FlatNode, GameTree, Study } from "./types.js" */
import { allNodes, endOf, flatten, unflatten } from "./tree.js";

const VERSION = 1;
const PREFIX = "flipsix.study.";
/** How many are kept of the games that were only looked at. Those that were changed stay. */
const MOST_UNEDITED = 60;

/** @typedef {Omit<Study, "root" | "node"> & { format: number, nodes: FlatNode[], place: number }} Stored */

/**
 * A short text that differs for different texts.
 * @param {string} text
 */
function digest(text) {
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
 * A value, or null if it is missing, damaged or out of reach.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
export function recall(storage, key) {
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
export function remember(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The stored studies, the latest first.
 * @returns {Stored[]}
 */
export function storedStudies() {
  try {
    const all = Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => recall("localStorage", key));
    return all.filter((stored) => stored?.format === VERSION).sort((one, other) => other.saved - one.saved);
  } catch {
    return [];
  }
}

/**
 * @param {Stored} stored
 * @returns {Study}
 */
export function revive({ nodes, place, ...header }) {
  const all = unflatten(header.game, nodes);
  return { ...header, root: all[0], node: all[place] ?? all[0] };
}

/**
 * A game with the work that was done on it before, or else at its last move.
 * @param {GameTree} tree
 * @returns {Study}
 */
export function studyOf(tree) {
  const origin = digest(JSON.stringify(tree));
  const earlier = storedStudies().find((stored) => stored.origin === origin);
  if (earlier) return { ...revive(earlier), mode: null };
  const study = newStudy(tree);
  return { ...study, origin, node: endOf(study.root) };
}

/** @param {string} id */
export function forget(id) {
  localStorage.removeItem(PREFIX + id);
}

/**
 * Stores a study, and tells whether there was room.
 * @param {Study} study
 */
export function store(study) {
  const before = recall("localStorage", PREFIX + study.id);
  // Another tab has stored it meanwhile. Both are kept.
  if (before && before.saved !== study.saved) study.id = newId();
  const { root, node, ...header } = study;
  const nodes = allNodes(root);
  const stored = { ...header, format: VERSION, saved: Date.now(), nodes: flatten(nodes), place: nodes.indexOf(node) };
  const spare = () => storedStudies().filter(({ id, edited }) => !edited && id !== study.id);
  if (!before)
    spare()
      .slice(MOST_UNEDITED)
      .forEach(({ id }) => forget(id));
  while (!remember("localStorage", PREFIX + study.id, stored)) {
    const oldest = spare().pop();
    if (!oldest) return false;
    forget(oldest.id);
  }
  study.saved = stored.saved;
  return true;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @typedef {{ name: string, bytes: Uint8Array }} Upload */

/**
 * Gives the files kept under a name, or replaces them.
 * @param {"collection" | "databases"} name
 * @param {Upload[][]} [replacement] In the groups in which they were opened.
 * @returns {Promise<Upload[][]>}
 */
export async function keptFiles(name, replacement) {
  const opening = indexedDB.open("flipsix", VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await settled(opening);
  const files = database.transaction("files", replacement ? "readwrite" : "readonly").objectStore("files");
  database.close();
  if (replacement) await settled(files.put(replacement, name));
  return replacement ?? (await settled(files.get(name))) ?? [];
}
