// How the pages show cells. Moves are held and stored in the protocol's native spelling, and renamed only to be shown.

/** @import { GameKind } from "./types.js" */

/**
 * A board, and the user's choice of coordinates for Connect6, as the engine's option of that name takes it.
 * @typedef {{ game: GameKind, size: number, coordinates?: string }} Notation
 */

/** The choices, each with the centre of 19×19 as an example. */
export const COORDINATES = {
  native: "flipsix (J9)",
  "little-golem": "Little Golem (j10)",
  championship: "Championship (J10)",
};

/** @param {Notation} notation */
function countsFromBottom({ game, coordinates }) {
  return game === "connect6" && (coordinates === "little-golem" || coordinates === "championship");
}

/**
 * @param {Notation} notation
 * @param {number} index From 0 at the left.
 */
export function columnName({ game, coordinates }, index) {
  return String.fromCharCode((game === "reversi" || coordinates === "little-golem" ? 97 : 65) + index);
}

/**
 * @param {Notation} notation
 * @param {number} index From 0 at the top.
 */
export function rowName(notation, index) {
  if (countsFromBottom(notation)) return String(notation.size - index);
  return String(notation.game === "reversi" ? index + 1 : index);
}

/**
 * Renames the Connect6 cells in a text of the engine's. Not for the user's own text, which may hold anything.
 * @param {string} text
 * @param {Notation} notation
 */
export function displayText(text, notation) {
  if (!countsFromBottom(notation)) return text;
  const rename = (/** @type {string} */ cell) =>
    columnName(notation, cell.charCodeAt(0) - 65) + rowName(notation, Number(cell.slice(1)));
  return text.replace(/\b[A-Z]\d{1,2}\b/g, rename);
}

/**
 * A move as people write it: `c4` for Reversi's `4c`, and a Connect6 cell in the chosen coordinates.
 * @param {string} move
 * @param {Notation} [notation] Without it, a Connect6 cell keeps its native name.
 */
export function displayMove(move, notation) {
  return (notation ? displayText(move, notation) : move).replace(/^(\d+)([a-z])$/, "$2$1");
}

/**
 * @param {string[]} moves
 * @param {Notation} [notation]
 */
export function displayMoves(moves, notation) {
  return moves.map((move) => displayMove(move, notation)).join(" ");
}
