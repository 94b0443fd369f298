// The eight ways to turn and mirror a board, and a name for a position that is the same in all of them.

/** @import { GameKind, Position } from "./types.js" */
import { hashOf } from "./hash.js";
import { cellOf, moveAt, otherColour } from "./notation.js";

/** @typedef {{ turns: number, mirrored: boolean }} Orientation Mirrored left to right, then turned clockwise. */
/** @typedef {{ size: number, orientation?: Orientation }} Grid */

/**
 * @typedef {object} Identity
 * @property {string} key The same for a position in every orientation, and by every order of moves.
 * @property {Orientation} orientation Turns the position to its canonical form, whose cells sort first.
 * @property {number} symmetries How many of the eight orientations leave the position as it is.
 */

/** @type {Orientation[]} */
const ORIENTATIONS = [false, true].flatMap((mirrored) => [0, 1, 2, 3].map((turns) => ({ turns, mirrored })));

/**
 * The column and row in which a cell is seen.
 * @param {Grid} grid
 * @param {number} cell
 * @returns {[number, number]}
 */
export function placeOf({ size, orientation }, cell) {
  let [x, y] = [cell % size, Math.floor(cell / size)];
  if (orientation?.mirrored) x = size - 1 - x;
  for (let turn = 0; turn < (orientation?.turns ?? 0); turn++) [x, y] = [size - 1 - y, x];
  return [x, y];
}

/**
 * The cell that is seen in a column and row.
 * @param {Grid} grid
 * @param {[number, number]} place
 */
export function cellIn({ size, orientation }, [x, y]) {
  for (let turn = 0; turn < (orientation?.turns ?? 0); turn++) [x, y] = [y, size - 1 - x];
  return y * size + (orientation?.mirrored ? size - 1 - x : x);
}

/**
 * A drill's schedule is stored under these keys, so they must not change.
 * @param {Pick<Position, "cells" | "turn" | "stonesLeft"> & { passed?: boolean }} position
 * @returns {Identity}
 */
export function identify({ cells, turn, stonesLeft, passed }) {
  const size = Math.sqrt(cells.length);
  const forms = ORIENTATIONS.map((orientation) =>
    Array.from(cells, (_, at) => cells[cellIn({ size, orientation }, placeOf({ size }, at))]).join(""),
  );
  const [canonical] = forms.toSorted();
  // A tree has no passes, so a position is named as it was before a forced one.
  const side = turn && `${passed ? otherColour(turn) : turn} ${stonesLeft}`;
  return {
    key: hashOf(`${canonical} ${side}`),
    orientation: ORIENTATIONS[forms.indexOf(canonical)],
    symmetries: forms.filter((form) => form === canonical).length,
  };
}

/**
 * A move of a position, as it is in that position's canonical form.
 * @param {{ game: GameKind, size: number }} board
 * @param {Identity} position
 * @param {string} move
 */
export function toCanonical(board, { orientation }, move) {
  const { size } = board;
  return moveAt(board, cellIn({ size }, placeOf({ size, orientation }, cellOf(board, move))));
}

/**
 * A move of a position's canonical form, as it is in the position itself.
 * @param {{ game: GameKind, size: number }} board
 * @param {Identity} position
 * @param {string} move
 */
export function fromCanonical(board, { orientation }, move) {
  const { size } = board;
  return moveAt(board, cellIn({ size, orientation }, placeOf({ size }, cellOf(board, move))));
}
