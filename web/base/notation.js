// How the pages spell moves for the engine, and write scores and names.

/** @import { Colour, GameDetails, GameKind, Mark, ScoredTurn } from "./types.js" */
import { columnName, displayMove, rowName } from "./coordinates.js";

/** @type {Colour[]} */
export const COLOURS = ["black", "white"];
export const GAME_NAMES = { reversi: "Reversi", connect6: "Connect6" };
const upTo = (/** @type {number} */ last) => [...Array(last + 1).keys()];
export const SIZES = { reversi: upTo(20).filter((size) => size >= 4 && size % 2 === 0), connect6: upTo(26).slice(6) };
/** @type {Record<Mark, string>} */
export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {Colour} colour */
export function colourName(colour) {
  return colour === "black" ? "Black" : "White";
}

/**
 * @param {Colour} colour
 * @returns {Colour}
 */
export function otherColour(colour) {
  return colour === "black" ? "white" : "black";
}

/** @param {string} level */
export function levelName(level) {
  return { max: "Full strength", random: "Random", greedy: "Greedy" }[level] ?? `Level ${level}`;
}

/**
 * The move that plays on `cell`, in the protocol's spelling. Cells are numbered row by row from the top left.
 * @param {{ game: GameKind, size: number }} board
 * @param {number} cell
 */
export function moveAt({ game, size }, cell) {
  const [column, row] = [columnName({ game, size }, cell % size), rowName({ game, size }, Math.floor(cell / size))];
  return game === "reversi" ? row + column : column + row;
}

/**
 * The index of a move's cell, counting row by row from the top left.
 * @param {{ game: GameKind, size: number }} board
 * @param {string} move
 */
export function cellOf({ game, size }, move) {
  const name = displayMove(move).toLowerCase();
  return (Number(name.slice(1)) - Number(game === "reversi")) * size + name.charCodeAt(0) - 97;
}

/**
 * `+1.5` or `−1.5`, with no sign on a value that rounds to zero.
 * @param {number} value
 * @param {number} decimals
 */
export function signed(value, decimals) {
  const digits = Math.abs(value).toFixed(decimals);
  return Number(digits) ? (value > 0 ? "+" : "−") + digits : digits;
}

/**
 * A score for the side to move. In Reversi, `+3.7` discs, or `+4` if the search reached the end of the game. In
 * Connect6, a winning chance such as `62%`, `draw` or `win in 3`, with a `?` if the win or loss is not proved.
 * @param {GameKind} game
 * @param {ScoredTurn} turn
 */
export function scoreText(game, { score, lead, certainty }) {
  if (game === "reversi") return signed(lead, certainty === "estimate" ? 1 : 0);
  const forced = /^(win|loss)(\d+)$/.exec(score);
  if (forced) return `${forced[1]} in ${forced[2]}${certainty === "exact" ? "" : "?"}`;
  return certainty === "exact" ? "draw" : `${Math.round(lead + 50)}%`;
}

/**
 * `1 game` or `1,200 games`.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {{ game: GameKind, size: number }} board */
export function boardName({ game, size }) {
  return `${GAME_NAMES[game]} ${size}×${size}`;
}

/**
 * `Ann – Bob`, or an empty string if neither player has a name.
 * @param {GameDetails} details
 */
export function playerNames({ black, white }) {
  return black || white ? `${black || "Black"} – ${white || "White"}` : "";
}

/** A path without its folders. @param {string} path */
export function fileName(path) {
  return path.replace(/.*[/\\]/, "");
}
