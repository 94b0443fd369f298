// Asks the engine about positions and games. The page itself knows no rule of either game.

/** @import { GameKind, GameTree, Line, Position } from "../base/types.js" */
/** @import { Stone } from "../state/tree.js" */
/** @import { Engine } from "./engine.js" */
import { parseScoredTurn } from "./engine.js";
import { parseMoves, parseRows, parseStanding } from "./replies.js";

/**
 * The position at the end of `line`, after a forced pass if there is one.
 * @param {Engine} engine
 * @param {Line} line
 * @returns {Promise<Position>}
 */
export async function describePosition(engine, line) {
  const questions = ["legal_moves", "status", "getboard", "threats", "opening", "book"];
  const [legal, status, board, threats, opening, book] = await engine.askAt(line, questions);
  if (legal === "pass")
    return { ...(await describePosition(engine, { ...line, moves: [...line.moves, legal] })), passed: true };
  const [{ black_threats, white_threats, six } = {}] = parseRows(threats);
  return {
    line,
    ...parseStanding(status, board),
    passed: false,
    legal: parseMoves(legal),
    threats: { black: [...new Set(parseMoves(black_threats))], white: [...new Set(parseMoves(white_threats))] },
    six: parseMoves(six),
    opening,
    book: parseRows(book).map(parseScoredTurn),
  };
}

/**
 * @param {Engine} engine
 * @param {GameKind} game
 * @param {number} size
 * @returns {Promise<GameTree>}
 */
export async function emptyGame(engine, game, size) {
  const [, tree] = await engine.replaceGame([`newgame ${game} ${size}`, "gettree"]);
  return JSON.parse(tree);
}

/**
 * @param {Engine} engine
 * @param {{ game: GameKind, size: number }} board
 */
export async function namedOpenings(engine, { game, size }) {
  /** @type {{ name: string, moves: string }[]} */
  const openings = JSON.parse((await engine.replaceGame([`newgame ${game} ${size}`, "openings"]))[1]);
  return openings.map(({ name, moves }) => ({ name, moves: parseMoves(moves) }));
}

/**
 * A line of play as a game of its own.
 * @param {Engine} engine
 * @param {Line} line
 * @returns {Promise<GameTree>}
 */
export async function gameOf(engine, line) {
  return JSON.parse((await engine.askAt(line, ["gettree"]))[0]);
}

/**
 * The discs or stones that `moves` add to a line, in the engine's spelling and with their colours. Rejects if any is
 * illegal.
 * @param {Engine} engine
 * @param {Line} line
 * @param {string[]} moves
 * @param {string} [coordinates] Those of `moves`, if the user typed them.
 * @returns {Promise<Stone[]>}
 */
export async function stonesAfter(engine, line, moves, coordinates = "native") {
  const play = moves.length ? [`play ${moves.join(" ")}`] : [];
  const commands =
    coordinates === "native" ? play : [`set coordinates ${coordinates}`, ...play, "set coordinates native"];
  /** @type {GameTree} */
  const { nodes } = JSON.parse((await engine.askAt(line, [...commands, "gettree"]))[commands.length]);
  const played = line.moves.filter((move) => move !== "pass").length;
  return nodes.slice(played + 1).map(({ move = "", colour = null }) => ({ move, colour }));
}
