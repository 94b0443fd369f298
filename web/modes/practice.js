// The commands of practice: the user is asked for a better move where a review found a mistake, or for a forced win.

/** @import { Practice, Puzzle, Study } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { StudySummary } from "../library/format.js" */
/** @import { Whose } from "../state/puzzles.js" */
import { gameOf } from "../engine/position.js";
import { QUICK_REVIEW_MS } from "../engine/reviewer.js";
import { read } from "../library/documents.js";
import { PRACTICE } from "../library/files.js";
import { idOf } from "../library/format.js";
import { puzzleOfWin, puzzlesOf, sidesOf, soughtBy } from "../state/puzzles.js";
import { isReviewed, withReview } from "../state/reviews.js";
import { gamePath, lineTo, newStudy } from "../state/study.js";
import { returnTo, studyFor } from "./open.js";

/** Practice uses at most this many of the player's games, the latest first. */
const MAX_GAMES = 200;

/**
 * Puts the first puzzle on the board. If none is left, goes on to search the next game, or ends the practice. For use
 * within a queued command.
 * @param {App} app
 * @param {Practice} practice
 * @param {Practice["stage"]} [stage]
 */
export async function showPuzzle(app, practice, stage = "asked") {
  const [puzzle] = practice.puzzles;
  const tree = await gameOf(app.engine, puzzle?.line ?? lineTo(app.state.study, app.state.path));
  const study = { ...newStudy(tree), id: "", details: puzzle?.details ?? {} };
  const mode = { ...practice, stage: puzzle ? stage : practice.games.length ? "searching" : "done", verdict: "" };
  app.dispatch({ type: "open", study, mode: /** @type {Practice} */ (mode) });
}

/**
 * The puzzles of a study that the library has. It is reviewed first if it has not been.
 * @param {App} app
 * @param {Study} study
 * @param {Whose} whose
 */
async function reviewedPuzzles(app, study, whose) {
  const path = gamePath(study);
  if (isReviewed(study) || !path.length) return puzzlesOf(study, whose);
  const options = { prescribed: study.prescribed, movetime: QUICK_REVIEW_MS };
  const review = await app.reviewer.review(lineTo(study, path), options);
  if (!review) throw new Error("The review was interrupted.");
  app.sync.change(study.id, (latest) => withReview(latest, review));
  return puzzlesOf(withReview(study, review), whose);
}

/**
 * The first forced win that the wanted sides had in a study, if it is of Connect6 and one is found.
 * @param {App} app
 * @param {Study} study
 * @param {Whose} whose
 */
async function winPuzzles(app, study, whose) {
  const sides = sidesOf(study.details, whose);
  if (study.game !== "connect6" || !sides.length || !whose.longestWin) return [];
  const line = lineTo(study, gamePath(study));
  const found = await app.reviewer.findWin(line, whose.longestWin, sides.length > 1 ? "" : sides[0]);
  if (!found) throw new Error("The search for a forced win was interrupted.");
  return found.problem ? [puzzleOfWin(study, found.problem)] : [];
}

/** @type {(app: App, study: Study, whose: Whose) => Promise<Puzzle[]>} */
const findPuzzles = (app, study, whose) => (whose.longestWin ? winPuzzles : reviewedPuzzles)(app, study, whose);

/**
 * The puzzles of one of a practice's `games`.
 * @param {App} app
 * @param {string | number} game
 * @param {Practice} practice
 */
export async function puzzlesOfGame(app, game, practice) {
  if (typeof game === "number" && (await app.collection.games()).name !== practice.collection) return [];
  const study = await (typeof game === "string" ? app.sync.load(game) : studyFor(app, await app.collection.pick(game)));
  if (!study) return [];
  app.sync.keep(study);
  return findPuzzles(app, study, practice);
}

/**
 * The ids of a player's reviewed games, or for forced wins of their Connect6 games, the latest first.
 * @param {App} app
 * @param {Whose} whose
 */
async function libraryGames(app, whose) {
  await app.sync.flush();
  const all = (await app.library.list("games")).flatMap((listing) =>
    "error" in listing ? [] : { id: idOf(listing.name), .../** @type {StudySummary} */ (listing.summary) },
  );
  const usable = all.filter(({ game, isReviewed }) => (whose.longestWin ? game === "connect6" : isReviewed));
  const own = usable.filter(({ details }) => sidesOf(details, whose).length);
  return own
    .sort((one, other) => other.time - one.time)
    .slice(0, MAX_GAMES)
    .map(({ id }) => id);
}

/**
 * The numbers of a player's games in the collection, the last first.
 * @param {App} app
 * @param {Whose} whose
 */
async function collectedGames(app, whose) {
  const { found } = await app.collection.games(1, whose.player);
  const numbers = [];
  for (let first = Math.max(1, found - MAX_GAMES + 1); first <= found;) {
    const { games } = await app.collection.games(first, whose.player);
    numbers.push(...games.filter((game) => !game.error && sidesOf(game, whose).length).map(({ number }) => number));
    first += games.length || found;
  }
  return numbers.reverse();
}

/**
 * @param {App} app
 * @param {string} source `game`, `library` or `collection`.
 * @param {Whose} whose
 * @param {() => boolean} isWanted Asked once the games have been searched.
 */
export async function startPractice(app, source, whose, isWanted) {
  const { study, mode } = app.state;
  const from = mode?.name === "practice" ? mode.from : study.id;
  const shown = (mode?.name === "practice" && mode.puzzles[0]?.study) || from;
  const puzzles = source === "game" ? await findPuzzles(app, (await app.sync.load(shown)) ?? study, whose) : [];
  const games = source === "game" ? [] : await (source === "library" ? libraryGames : collectedGames)(app, whose);
  const named = whose.player ? ` of ${whose.player}` : "";
  if (source === "game" && !puzzles.length) throw new Error(`No ${soughtBy(whose)}${named} was found in this game.`);
  if (source !== "game" && !games.length) throw new Error(`No game${named} was found there.`);
  const collection = source === "collection" ? (await app.collection.games()).name : "";
  const progress = { verdict: "", missed: false, asked: 0, solved: 0 };
  /** @type {Practice} */
  const practice = { name: "practice", ...whose, puzzles, games, collection, from, stage: "asked", ...progress };
  if (isWanted()) await app.enqueue(() => showPuzzle(app, practice));
}

/**
 * The practice that was left unfinished, if any.
 * @param {App} app
 * @returns {Promise<Practice | null>}
 */
export function storedPractice(app) {
  return read(app.library, PRACTICE);
}

/**
 * Goes on with a stored practice. A puzzle that was solved is not asked again.
 * @param {App} app
 * @param {Practice} practice
 */
export function resumePractice(app, practice) {
  return showPuzzle(app, practice.stage === "right" ? withoutFirst(practice) : practice);
}

/** @param {Practice} practice */
function withoutFirst(practice) {
  return { ...practice, puzzles: practice.puzzles.slice(1), asked: practice.asked + 1, missed: false };
}

/**
 * The commands of a practice's buttons. Each does nothing if the practice has moved on since it was drawn.
 * @param {App} app
 * @param {Practice} practice
 */
export function practiceCommands(app, practice) {
  const command = (/** @type {() => unknown} */ work) => () => app.run(() => app.state.mode === practice && work());
  const studyIt = async (/** @type {string} */ id, /** @type {string[]} */ path) => {
    const study = (await app.sync.load(id)) ?? newStudy(await gameOf(app.engine, lineTo(app.state.study, path)));
    app.dispatch({ type: "open", study, path });
  };
  const [puzzle] = practice.puzzles;
  return {
    tryAgain: command(() => showPuzzle(app, practice)),
    showAnswer: command(() => showPuzzle(app, { ...practice, missed: true }, "shown")),
    next: command(() => showPuzzle(app, withoutFirst(practice))),
    studyIt: command(() => studyIt(puzzle.study, puzzle.line.moves)),
    stop: command(() => returnTo(app, practice.from)),
  };
}
