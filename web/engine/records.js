// Hands record files to the engine, which reads and writes every format.

/** @import { GameTree, Study, TreeNode } from "../base/types.js" */
/** @import { Engine } from "./engine.js" */
import { displayMove } from "../base/coordinates.js";
import { endOf, gamePath } from "../state/study.js";
import { changeAt, flatten } from "../state/tree.js";
import { textFile, upload, uploadOf } from "./uploads.js";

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
