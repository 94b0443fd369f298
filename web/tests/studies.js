// Studies and states for the tests that need no browser and no engine.

/** @import { Colour, GameTree, TreeNode } from "../base/types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Action } from "../state/update.js" */
import { initialState } from "../state/state.js";
import { studyOfFile } from "../state/study.js";
import { update } from "../state/update.js";

/**
 * Stones from text such as `a B c`, where a small letter is Black's move and a capital White's.
 * @param {string} moves
 */
export function stones(moves) {
  /** @type {(move: string) => Colour} */
  const colourOf = (move) => (move >= "a" ? "black" : "white");
  return moves.split(" ").flatMap((move) => (move ? { move, colour: colourOf(move) } : []));
}

/**
 * @param {string} moves
 * @param {Partial<GameTree>} [header]
 * @returns {GameTree}
 */
export function treeOf(moves, header) {
  const nodes = [{}, ...stones(moves).map((stone, parent) => ({ parent, ...stone }))];
  const board = `${"-".repeat(64)} X`;
  const rest = { details: {}, result: "", record: "", prescribed: 0, notes: [] };
  return { version: 1, game: "reversi", size: 8, board, nodes, ...rest, ...header };
}

let clock = 0;

/**
 * @param {State} state
 * @param {Action[]} actions
 */
export function after(state, ...actions) {
  return actions.reduce((before, action) => update(before, action, ++clock), state);
}

/**
 * The state with a file's game on the board, at its end.
 * @param {string} moves
 * @param {Partial<GameTree>} [header]
 */
export function opened(moves, header) {
  return after(initialState(), { type: "open", study: studyOfFile(treeOf(moves, header)) });
}

/** @type {(moves: string) => Action} */
export const play = (moves) => ({ type: "play", stones: stones(moves) });
/** @type {(moves: string) => Action} */
export const goTo = (moves) => ({ type: "goTo", path: moves.split(" ").filter(Boolean) });
/** @type {(text: string) => Action} */
export const comment = (text) => ({ type: "comment", text });

/**
 * A tree as text, such as `a B{note} (c D) (e)`.
 * @param {TreeNode} node
 * @returns {string}
 */
export function outline({ move, comment, marks, children }) {
  const own = move + (comment && `{${comment}}`) + marks.map(({ shape, at }) => `<${shape} ${at}>`).join("");
  const rest = children.length === 1 ? [outline(children[0])] : children.map((child) => `(${outline(child)})`);
  return [own, ...rest].join(" ").trim();
}
