// Finds the positions in which a player made a mistake, and makes a puzzle of a forced win.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { GameDetails, Practice, Problem, Puzzle, Study } from "../base/types.js" */
import { displayMoves } from "../base/coordinates.js";
import { COLOURS } from "../base/notation.js";
import { findingsOn } from "./reviews.js";
import { gamePath, lineTo } from "./study.js";
import { lineThrough, pathOf, turnBefore } from "./tree.js";

/** @typedef {Pick<Practice, "player" | "colour" | "longestWin">} Whose */

/** What a practice asks for. @param {Whose} whose */
export function soughtBy({ longestWin }) {
  return longestWin ? "forced win" : "mistake";
}

/**
 * The sides of a game that have the wanted colour, and a name that contains the wanted one.
 * @param {GameDetails} details
 * @param {Whose} whose
 */
export function sidesOf(details, { player, colour }) {
  const isNamed = (/** @type {string} */ name) => name.toLowerCase().includes(player.toLowerCase());
  return COLOURS.filter((side) => (!colour || side === colour) && isNamed(details[side] ?? ""));
}

/**
 * A player's errors in the main line of a reviewed game. Inaccuracies count only if there is no other error. The
 * engine's errors in a game against it count only if they are asked for by colour or name.
 * @param {Study} study
 * @param {Whose} whose
 * @returns {Puzzle[]}
 */
export function puzzlesOf(study, whose) {
  const isOwn = study.opponent && !whose.player && !whose.colour;
  const sides = isOwn ? [study.opponent?.human] : sidesOf(study.details, whose);
  const line = lineThrough(study.root);
  const errors = findingsOn(study.reviews, pathOf(line)).judgements.flatMap((judgement, at) => {
    if (!judgement?.notable || !judgement.best.length || !sides.some((side) => side === line[at].colour)) return [];
    return {
      study: study.id,
      line: lineTo(study, pathOf(line, turnBefore(line, at))),
      judgement,
      details: study.details,
    };
  });
  const serious = errors.filter(({ judgement }) => judgement.mark !== "inaccuracy");
  return serious.length ? serious : errors;
}

/**
 * @param {Study} study
 * @param {Problem} problem A forced win in its main line.
 * @returns {Puzzle}
 */
export function puzzleOfWin(study, problem) {
  const line = lineTo(study, gamePath(study).slice(0, problem.stones));
  return { study: study.id, line, problem, details: study.details };
}

/**
 * A sentence that lists further winning turns by the length of their win, or nothing if there are none.
 * @param {Pick<Problem, "wins" | "more">} problem
 * @param {Notation} notation
 */
export function otherWinsText({ wins, more }, notation) {
  const groups = [...new Set(wins.map(({ turns }) => turns))].map((length) => {
    const turns = wins.filter(({ turns }) => turns === length).map(({ turn }) => displayMoves(turn, notation));
    return `${turns.join(", ")} (in ${length})`;
  });
  return groups.length ? `Also winning: ${groups.join("; ")}${more ? "; and more" : ""}.` : "";
}
