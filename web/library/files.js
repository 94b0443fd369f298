// The documents besides studies: record files that the user has opened, and where the user left off.

/** @import { Upload } from "../base/types.js" */
/** @import { Store } from "./contract.js" */
import { hashOf } from "../base/hash.js";
import { uploadOf } from "../engine/uploads.js";
import { rewrite } from "./documents.js";
import { VERSION } from "./format.js";

/** The id of the study that was last on the board, and the mode. */
export const SESSION = "state/session";
/** The practice that can be resumed. */
export const PRACTICE = "state/practice";
/** The `files` of the collection, and the `board` for records that do not give theirs. */
export const COLLECTION = "state/collection";
const MAX_BYTES = 64 << 20;

/** @param {File[]} files */
export async function readFiles(files) {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > MAX_BYTES) throw new Error(`At most ${MAX_BYTES >> 20} MiB can be opened at a time.`);
  return Promise.all(files.map(async (file) => uploadOf(file.name, new Uint8Array(await file.arrayBuffer()))));
}

/**
 * A set for each file of games. A WTHOR file is followed by the lists of names that it needs.
 * @param {Upload[]} files
 */
export function splitByGameFile(files) {
  const lists = files.filter(({ name }) => /\.(jou|trn)$/i.test(name));
  const sets = files.flatMap((file) =>
    lists.includes(file) ? [] : [[file, ...(/\.wtb$/i.test(file.name) ? lists : [])]],
  );
  return sets.length || !files.length ? sets : [files];
}

/**
 * The explorer's document for a set from {@link splitByGameFile}. It is named after the games, so a file is kept once.
 * @param {Upload[]} files
 */
export function explorerName([{ data }]) {
  return `explorer/${hashOf(data)}`;
}

/**
 * @param {Store} store
 * @param {Upload[]} files
 * @param {string} [board]
 */
export function keepInExplorer(store, files, board = "") {
  const content = { version: VERSION, summary: { name: files[0].name }, body: { files, board } };
  return rewrite(store, explorerName(files), (stored) => (stored ? null : content));
}
