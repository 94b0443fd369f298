// Copies into the library what version 1 of the study format left in this browser. The originals stay, and the library
// remembers what it has taken, so that each library takes each thing once.

/** @import { FlatNode, GameTree, Judgement, LineReview, Mode, Path, Study, Summary } from "../base/types.js" */
/** @import { Store } from "./contract.js" */
import { hashOf } from "../base/hash.js";
import { keysWith, readJson } from "../base/storage.js";
import { uploadOf } from "../engine/uploads.js";
import { newStudy, rootOf } from "../state/study.js";
import { changeAt, lineThrough, pathOf } from "../state/tree.js";
import { addStudy, put, read } from "./documents.js";
import { COLLECTION, PRACTICE, SESSION, keepInExplorer, splitByGameFile } from "./files.js";

const TAKEN = "state/migrated";

/** @typedef {FlatNode & { lead?: number, judgement?: Judgement, summary?: Summary }} OldNode */
/**
 * @typedef {Omit<GameTree, "nodes"> & OldState} OldStudy
 * @typedef {object} OldState
 * @property {string} id
 * @property {OldNode[]} nodes
 * @property {number} place An index into `nodes`.
 * @property {number} saved
 * @property {boolean} edited
 * @property {string} origin A hash of the game as its file had it; empty for a game begun in the page.
 * @property {any} mode
 */

/** @param {string} origin */
function idOfOrigin(origin) {
  return `v1-${hashOf(origin)}`;
}

/**
 * The id under which the earlier work on a file's game is found.
 * @param {GameTree} tree
 */
export function migratedId(tree) {
  const text = JSON.stringify(tree, (key, value) => (key === "marks" ? undefined : value));
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return idOfOrigin(`${hash}.${text.length}`);
}

/**
 * Version 1 kept each verdict in its node. A line ends at totals, or where its verdicts do.
 * @param {OldNode[]} nodes
 * @param {(at: number) => OldNode[]} lineTo
 * @returns {LineReview[]}
 */
function reviewsOf(nodes, lineTo) {
  const judged = [...nodes.keys()].filter((at) => nodes[at].judgement);
  const continued = new Set(judged.flatMap((at) => lineTo(at).slice(0, -1)));
  const ends = [...nodes.entries()].filter(([, node]) => node.summary || (node.judgement && !continued.has(node)));
  return ends.map(([at, { summary }]) => ({
    path: lineTo(at).map(({ move = "" }) => move),
    lead: nodes[0].lead ?? 0,
    turns: lineTo(at).flatMap(({ judgement }) => judgement ?? []),
    summary,
  }));
}

/**
 * @param {OldStudy} old
 * @param {Path} recorded The line of the file, which is the one that the result is of.
 * @returns {Study}
 */
export function convertStudy(old, recorded) {
  const { version, game, size, board, details, record, result, prescribed, notes, mode } = old;
  /** @type {(at: number) => OldNode[]} */
  const lineTo = (at) => (at > 0 && old.nodes[at] ? [...lineTo(old.nodes[at].parent ?? 0), old.nodes[at]] : []);
  const bare = old.nodes.map(({ parent, move, colour, comment }) => ({ parent, move, colour, comment }));
  const nodes = old.nodes.map(({ lead }, at) => ({ ...bare[at], ...(lead !== undefined && { score: { lead } }) }));
  const tree = { version, game, size, board, details, record, result: "", prescribed, notes, nodes };
  const study = newStudy(tree);
  return {
    ...study,
    // Several copies of one file's game get one id, and so are merged.
    id: idOfOrigin(old.origin || old.id),
    root: result ? changeAt(study.root, recorded, (end) => ({ ...end, result })) : study.root,
    reviews: reviewsOf(old.nodes, lineTo),
    place: lineTo(old.place).map(({ move = "" }) => move),
    opponent: mode?.name === "play" ? { human: mode.human, level: mode.level } : null,
    original: old.origin && !old.edited ? { ...tree, result, nodes: bare } : null,
    opened: old.saved,
    changed: old.edited || !old.origin ? old.saved : 0,
  };
}

/**
 * @param {OldStudy} old
 * @returns {Mode | null}
 */
function convertMode({ mode }) {
  if (mode?.name === "play") return { name: "play", hint: false, isDue: mode.due };
  if (mode?.name === "edit") {
    const setup = { cells: mode.cells, side: mode.side, stonesLeft: 2 };
    return { name: "edit", setup, brush: mode.brush, past: [], future: [], previous: null };
  }
  const puzzles = mode?.puzzles.map((/** @type {object} */ puzzle) => ({ ...puzzle, study: "" }));
  return mode && { ...mode, puzzles, collection: "", colour: "", from: "" };
}

/**
 * The files of the collection and of the explorer.
 * @returns {Promise<{ name: string, bytes: Uint8Array }[][][]>}
 */
async function oldFiles() {
  /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const database = await result(indexedDB.open("flipsix"));
  const files = database.transaction("files").objectStore("files");
  database.close();
  return Promise.all(["collection", "databases"].map(async (key) => (await result(files.get(key))) ?? []));
}

/** @param {Store} store */
async function moveFiles(store) {
  const [[collection], databases] = (await oldFiles()).map((sets) =>
    sets.map((files) => files.map(({ name, bytes }) => uploadOf(name, bytes))),
  );
  const board = readJson("localStorage", "flipsix.collection") ?? "";
  if (collection && !(await store.read(COLLECTION))) await put(store, COLLECTION, { files: collection, board });
  for (const files of databases.flatMap(splitByGameFile)) await keepInExplorer(store, files);
}

/**
 * @param {Store} store
 * @param {OldStudy[]} studies The earliest first.
 * @param {(record: string) => Promise<GameTree>} readRecord
 */
async function moveStudies(store, studies, readRecord) {
  const isFirstUse = !(await store.read(SESSION));
  for (const old of studies) {
    const mode = convertMode(old);
    if (mode?.name === "practice") await put(store, PRACTICE, mode);
    if (mode?.name === "practice" || !(old.edited || old.origin || mode)) continue;
    const recorded = old.result ? pathOf(lineThrough(rootOf(await readRecord(old.record)))) : [];
    const study = convertStudy(old, recorded);
    await addStudy(store, study);
    if (isFirstUse) await put(store, SESSION, { id: study.id, mode });
  }
}

/**
 * @param {Store} store
 * @param {(record: string) => Promise<GameTree>} readRecord
 */
export async function migrate(store, readRecord) {
  const keys = keysWith("flipsix.study.");
  const hasFiles = (await indexedDB.databases().catch(() => [])).some(({ name }) => name === "flipsix");
  if (!keys.length && !hasFiles) return;
  /** @type {string[]} */
  const taken = (await read(store, TAKEN)) ?? [];
  const label = (/** @type {OldStudy} */ { id, saved }) => `${id} ${saved}`;
  const studies = keys
    .map((key) => readJson("localStorage", key))
    .filter((old) => old?.format === 1 && !taken.includes(label(old)))
    .sort((one, other) => one.saved - other.saved);
  // The files have no id, so a browser is known by its studies. Version 1 stored one on every visit.
  const isNew = studies.length > 0 || !taken.length;
  if (!isNew) return;
  await moveStudies(store, studies, readRecord);
  if (hasFiles) await moveFiles(store);
  await put(store, TAKEN, [...taken, ...studies.map(label), ...(taken.length ? [] : ["files"])]);
}
