// Finds the positions in which a player made a mistake.

/** @import { GameDetails, Puzzle, Study } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
import { COLOURS } from "../base/notation.js";
import { lineTo } from "../engine/position.js";
import { QUICK_REVIEW_MS } from "../engine/reviewer.js";
import { storeStudy } from "../state/store.js";
import { endOf, lineThrough, turnBefore } from "../state/tree.js";

/** Practice on a collection uses at most this many of the player's games, from the collection's end. */
const MAX_GAMES = 200;

/**
 * The colours whose player's name contains `player`: both, if `player` is empty.
 * @param {GameDetails} details
 * @param {string} player
 */
function sidesOf(details, player) {
  return COLOURS.filter((colour) => (details[colour] ?? "").toLowerCase().includes(player.trim().toLowerCase()));
}

/**
 * A player's errors in the main line of a reviewed game. Inaccuracies count only if there is no other error.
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
  if (end.parent && !end.summary && (await app.reviewer.review(study, lineThrough(end), QUICK_REVIEW_MS, () => {}))) {
    storeStudy(study);
  }
  return puzzlesOf(study, player);
}

/**
 * The numbers of a player's games in the collection, the last first.
 * @param {App} app
 * @param {string} player
 */
export async function gameNumbersOf(app, player) {
  const { found } = await app.library.games(1, player);
  const numbers = [];
  for (let first = Math.max(1, found - MAX_GAMES + 1); first <= found;) {
    const { games } = await app.library.games(first, player);
    numbers.push(...games.filter((game) => !game.error && sidesOf(game, player).length).map(({ number }) => number));
    first += games.length || found;
  }
  return numbers.reverse();
}
