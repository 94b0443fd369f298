// Makes studies, and tells what they hold.

/** @import { Colour, GameTree, Line, Path, Play, Study, TreeNode } from "../base/types.js" */
import { hashOf, randomId } from "../base/hash.js";
import { colourName, otherColour } from "../base/notation.js";
import { isEqual } from "./merge.js";
import { changeAt, flatten, lineThrough, pathOf, unflatten } from "./tree.js";

/** A game against the engine in which no reply is owed. @type {Play} */
export const PLAYING = { name: "play", hint: false, isDue: false };

/**
 * The tree of a game, with its result on the last node of the main line.
 * @param {GameTree} tree
 */
export function rootOf({ game, nodes, result }) {
  const root = unflatten(game, nodes);
  return result ? changeAt(root, pathOf(lineThrough(root)), (end) => ({ ...end, result })) : root;
}

/**
 * A study at the end of its main line.
 * @param {GameTree} tree
 * @returns {Study}
 */
export function newStudy(tree) {
  const { game, size, board, prescribed, record, details } = tree;
  const root = rootOf(tree);
  const state = {
    reviews: [],
    place: pathOf(lineThrough(root)),
    opponent: null,
    original: null,
    opened: 0,
    changed: 0,
  };
  return { id: randomId(), game, size, board, prescribed, record, details, root, ...state };
}

/**
 * A study of a game from a file. Its id comes from the game, so that opening the file again finds the same study.
 * @param {GameTree} tree
 * @returns {Study}
 */
export function studyOfFile(tree) {
  const { game, board, details, result, nodes } = tree;
  return { ...newStudy(tree), id: hashOf(JSON.stringify([game, board, details, result, nodes])), original: tree };
}

/**
 * Whether a study belongs in the library. An untouched empty board does not.
 * @param {Study} study
 */
export function isKept({ id, changed, original }) {
  return Boolean(id && (changed || original));
}

/**
 * @param {Study} study
 * @param {Path} path
 * @returns {Line}
 */
export function lineTo({ game, size, board }, path) {
  return { game, size, board, moves: path };
}

/**
 * Whether the user's changes have left a game other than its file has it.
 * @param {Study} study
 */
export function differsFromFile({ root, details, original }) {
  const workIn = (/** @type {TreeNode} */ tree) =>
    flatten(tree).map(({ parent, move, comment, marks }) => [parent, move, comment, marks]);
  return original && !isEqual([workIn(root), details], [workIn(rootOf(original)), original.details]);
}

/**
 * The moves of the main line.
 * @param {Study} study
 */
export function gamePath({ root }) {
  return pathOf(lineThrough(root));
}

/**
 * The last node of the main line.
 * @param {Study} study
 */
export function endOf({ root }) {
  return lineThrough(root).at(-1) ?? root;
}

/**
 * The result at a node in words, or an empty string.
 * @param {TreeNode} node
 */
export function resultAt({ resigned, result = "" }) {
  return resigned ? `${colourName(otherColour(resigned))} wins by resignation` : result;
}

/**
 * The result of the main line in words, or an empty string.
 * @param {Study} study
 */
export function resultOf(study) {
  return resultAt(endOf(study));
}

/**
 * Whether a study is a game against the engine that has not ended.
 * @param {Study} study
 */
export function isUnfinished(study) {
  return Boolean(study.opponent) && !resultOf(study);
}

/**
 * What to open to go on with a game against the engine.
 * @param {Study} study
 * @returns {{ study: Study, path: Path, mode: Play }}
 */
export function resumed(study) {
  return { study, path: gamePath(study), mode: PLAYING };
}

/**
 * The side that had to pass just before a Reversi move, if any.
 * @param {Pick<Study, "game" | "board">} study
 * @param {TreeNode} parent
 * @param {TreeNode} node
 * @returns {Colour | null}
 */
export function passBefore({ game, board }, parent, { colour }) {
  const previous = parent.colour ?? (board.endsWith(" X") ? "white" : "black");
  return game === "reversi" && colour === previous ? otherColour(previous) : null;
}
