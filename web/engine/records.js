// Hands record files to the engine, which reads and writes every format.

/** @import { GameTree, Study, TreeNode, Upload } from "../base/types.js" */
/** @import { Engine } from "./engine.js" */
import { displayMove } from "../base/notation.js";
import { textFile, uploadOf } from "../library/files.js";
import { endOf, gamePath } from "../state/study.js";
import { changeAt, flatten } from "../state/tree.js";

/** The Base64 in one `upload` command: a quarter of the protocol's longest line. */
const CHUNK_LENGTH = 1 << 18;
const MAX_NAME_LENGTH = 50;

/**
 * Quotes a user's text as one command argument, cut to 60 characters. The protocol has no escapes, so quotes and
 * control characters become spaces.
 * @param {string} text
 */
export function quoted(text) {
  return `"${text
    .replace(/["\p{Cc}]/gu, " ")
    .slice(0, 60)
    .toWellFormed()}"`;
}

/**
 * Replaces the files that an engine session holds in memory.
 * @param {Engine} engine
 * @param {Upload[]} files
 */
export async function upload(engine, files) {
  await engine.ask("upload");
  const names = new Set();
  for (const file of files) {
    // The end of a long name has the extension.
    const name = file.name.slice(-MAX_NAME_LENGTH);
    // The engine appends to a file of the same name, so a repeated name gets a number.
    const word = quoted(names.has(name) ? `${names.size} ${name}` : name);
    names.add(name);
    for (let start = 0; start === 0 || start < file.data.length; start += CHUNK_LENGTH) {
      await engine.ask(`upload ${word} "${file.data.slice(start, start + CHUNK_LENGTH)}"`);
    }
  }
}

/**
 * @param {Engine} engine
 * @param {string} text The record of one game.
 * @returns {Promise<GameTree>}
 */
export async function readRecord(engine, text) {
  await upload(engine, textFile(text));
  return JSON.parse((await engine.replaceGame(["open", "gettree"]))[1]);
}

/**
 * The lines that start at `node`'s children as text, with variations in brackets and comments in braces.
 * @param {TreeNode} node
 * @returns {string}
 */
function linesAfter({ children }) {
  const moveText = (/** @type {TreeNode} */ { move, comment }) => displayMove(move) + (comment && ` {${comment}}`);
  const [first, ...others] = children;
  const variations = others.map((other) => `(${linesAfter({ ...other, children: [other] })})`);
  return first ? [moveText(first), ...variations, linesAfter(first)].join(" ").trimEnd() : "";
}

/**
 * A game's last node as a record can hold it. No format has variations after the end, so those become a comment.
 * @param {TreeNode} end
 */
function withoutChildren(end) {
  if (!end.children.length) return end;
  return { ...end, children: [], comment: `${end.comment}\nAfter the end: ${linesAfter(end)}`.trimStart() };
}

/**
 * A study as the text of a record file. `note` says what the format could not hold.
 * @param {Engine} engine
 * @param {Study} study
 * @param {string} format
 * @returns {Promise<{ extension: string, text: string, note?: string }>}
 */
export async function writeRecord(engine, study, format) {
  const { game, board, details, record, root } = study;
  const nodes = flatten(changeAt(root, gamePath(study), withoutChildren));
  const tree = { version: 1, game, board, details, record, nodes, resigned: endOf(study).resigned };
  const json = JSON.stringify(tree, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  await upload(engine, [uploadOf("tree", new TextEncoder().encode(json))]);
  return JSON.parse((await engine.replaceGame(["settree", `export ${format}`]))[1]);
}
