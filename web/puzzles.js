// Finds the positions in which a player made a mistake.

/** @import { App } from "./app.js" */
/** @import { Details, Puzzle, Study } from "./types.js" */
import { COLOURS } from "./notation.js";
import { lineTo } from "./position.js";
import { QUICK_REVIEW } from "./reviewer.js";
import { store, studyOf } from "./store.js";
import { endOf, lineThrough, turnBefore } from "./tree.js";

/** Of a collection, at most this many games are practised at a time. */
const MOST_GAMES = 200;

/**
 * The sides that a player had. With no name, both.
 * @param {Details} details
 * @param {string} player
 */
function sidesOf(details, player) {
  return COLOURS.filter((colour) => (details[colour] ?? "").toLowerCase().includes(player.trim().toLowerCase()));
}

/**
 * The errors of a reviewed game's main line. Inaccuracies count only if it has nothing worse.
 * @param {Study} study
 * @param {string} player
 * @returns {Puzzle[]}
 */
export function puzzlesOf(study, player) {
  const sides = sidesOf(study.details, player);
  const errors = lineThrough(study.root).flatMap((node) => {
    const { judgement, colour } = node;
    if (!judgement?.notable || !judgement.best.length || !colour || !sides.includes(colour)) return [];
    return { line: lineTo(study, turnBefore(node)), judgement, details: study.details };
  });
  const serious = errors.filter(({ judgement }) => judgement.mark !== "inaccuracy");
  return serious.length ? serious : errors;
}

/**
 * The puzzles of a study, which is reviewed first if it has not been.
 * @param {App} app
 * @param {Study} study
 * @param {string} player
 */
export async function reviewedPuzzles(app, study, player) {
  const end = endOf(study.root);
  if (end.parent && !end.summary && (await app.reviewer.review(study, lineThrough(end), QUICK_REVIEW, () => {}))) {
    store(study);
  }
  return puzzlesOf(study, player);
}

/**
 * A game of the collection, with its review if it has had one.
 * @param {App} app
 * @param {number} number
 */
export async function collectedStudy(app, number) {
  return studyOf(await app.library.pick(number));
}

/**
 * The numbers of a player's games in the collection, the last first.
 * @param {App} app
 * @param {string} player
 */
export async function gamesOf(app, player) {
  const { found } = await app.library.games(1, player);
  const numbers = [];
  for (let first = Math.max(1, found - MOST_GAMES + 1); first <= found;) {
    const { games } = await app.library.games(first, player);
    numbers.push(...games.filter((game) => !game.error && sidesOf(game, player).length).map(({ number }) => number));
    first += games.length || found;
  }
  return numbers.reverse();
}
