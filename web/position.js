// Asks the engine what a position is. The page itself knows no rule of either game.

/** @import { Engine } from "./engine.js" */
/** @import { Colour, GameTree, Kind, Line, Node, Position, Study } from "./types.js" */
import { movesIn, rows } from "./engine.js";
import { movesTo } from "./tree.js";

/**
 * @param {Study} study
 * @param {Node} node
 * @returns {Line}
 */
export function lineTo({ game, size, board }, node) {
  return { game, size, board, moves: movesTo(node) };
}

/**
 * @param {Engine} engine
 * @param {Line} line
 * @returns {Promise<Position>}
 */
export async function describe(engine, line) {
  const questions = ["legal_moves", "status", "getboard", "threats", "opening", "book"];
  const [legal, status, board, threats, opening, book] = await engine.about(line, questions);
  if (legal === "pass")
    return { ...(await describe(engine, { ...line, moves: [...line.moves, legal] })), passed: true };
  const [{ turn, result, stones_left = "1" }] = rows(status);
  const [{ black_threats, white_threats, six } = {}] = rows(threats);
  return {
    line,
    cells: board.split(" ")[0],
    turn: turn === "none" ? null : /** @type {Colour} */ (turn),
    result,
    stonesLeft: Number(stones_left),
    passed: false,
    legal: movesIn(legal),
    threats: { black: [...new Set(movesIn(black_threats))], white: [...new Set(movesIn(white_threats))] },
    six: movesIn(six),
    opening,
    book: rows(book).map(({ move, score, certainty }) => ({ turn: movesIn(move), score, certainty })),
  };
}

/**
 * @param {Engine} engine
 * @param {Kind} game
 * @param {number} size
 * @returns {Promise<GameTree>}
 */
export async function emptyGame(engine, game, size) {
  const [, tree] = await engine.replaceGame([`newgame ${game} ${size}`, "gettree"]);
  return JSON.parse(tree);
}

/**
 * A line of play as a game of its own.
 * @param {Engine} engine
 * @param {Line} line
 * @returns {Promise<GameTree>}
 */
export async function gameOf(engine, line) {
  return JSON.parse((await engine.about(line, ["gettree"]))[0]);
}
