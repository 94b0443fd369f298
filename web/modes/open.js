// Puts games on the board. All of these are for use within a queued command.

/** @import { GameKind, GameTree, Study, Upload } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { counted } from "../base/notation.js";
import { emptyGame, gameOf } from "../engine/position.js";
import { migratedId } from "../library/migrate.js";
import { differsFromFile, isUnfinished, newStudy, resumed, studyOfFile } from "../state/study.js";
import { lineThrough, pathOf } from "../state/tree.js";

/**
 * The library's study of a file's game, or a new one.
 * @param {App} app
 * @param {GameTree} tree
 * @returns {Promise<Study>}
 */
export async function studyFor(app, tree) {
  const fresh = studyOfFile(tree);
  const stored = (await app.sync.load(fresh.id)) ?? (await app.sync.load(migratedId(tree)));
  return stored ? { ...stored, original: stored.original ?? tree } : fresh;
}

/**
 * Opens a game, with the user's variations, comments and review if it was opened before.
 * @param {App} app
 * @param {GameTree} tree
 * @param {number} [moves] Where in its main line to start, if not where it was left.
 */
export async function openGame(app, tree, moves) {
  const study = await studyFor(app, tree);
  const path = moves === undefined ? study.place : pathOf(lineThrough(studyOfFile(tree).root), moves);
  app.dispatch({ type: "open", study, path });
  const notes = [...tree.notes];
  if (differsFromFile(study)) notes.push("This game has your earlier changes. Revert, in the menu, shows the file's.");
  if (notes.length) app.notify(notes.join(" "));
}

/**
 * Opens a study of the library. An unfinished game against the engine goes on.
 * @param {App} app
 * @param {string} id
 */
export async function openStored(app, id) {
  const study = await app.sync.load(id);
  if (!study) throw new Error("This game is no longer in the library.");
  app.dispatch({ type: "open", ...(isUnfinished(study) ? resumed(study) : { study }) });
}

/**
 * Opens the game of record files. If they hold several, they become the collection and this gives true.
 * @param {App} app
 * @param {Upload[]} files
 * @param {string} board The game, size and coordinates, for records that do not give them.
 */
export async function openFiles(app, files, board = "") {
  const { count, broken, tree } = await app.collection.open(files, board);
  if (count > 1) app.dispatch({ type: "filesChanged" });
  else await openGame(app, tree);
  if (broken) app.notify(new Error(`${counted(broken, "game")} could not be read; the list says why.`));
  return count > 1;
}

/**
 * Goes back to the game that was on the board, or to an empty board if the library lacks it.
 * @param {App} app
 * @param {string} id
 */
export async function returnTo(app, id) {
  const study = await app.sync.load(id);
  if (study) app.dispatch({ type: "open", study });
  else await openEmptyBoard(app, app.state.study);
}

/**
 * @param {App} app
 * @param {{ game: GameKind, size: number }} board
 * @param {string[]} [moves] An opening to start with.
 */
export async function openEmptyBoard(app, { game, size }, moves = []) {
  const tree = await emptyGame(app.engine, game, size);
  app.dispatch({ type: "open", study: newStudy(moves.length ? await gameOf(app.engine, { ...tree, moves }) : tree) });
}
