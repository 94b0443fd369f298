// The commands of a game against the engine.

/** @import { Colour, GameKind, Opponent, Path } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { boardName, colourName, levelName, otherColour } from "../base/notation.js";
import { startReview } from "../effects/review.js";
import { parseMoves } from "../engine/replies.js";
import { emptyGame, gameOf } from "../engine/position.js";
import { isGameOver } from "../state/select.js";
import { isUnfinished, lineTo, newStudy, resumed } from "../state/study.js";
import { nodesTo, turnBefore } from "../state/tree.js";

/**
 * @typedef {object} GameChoice
 * @property {GameKind} game
 * @property {number} size
 * @property {string} from `start`, `random` for a random level opening, or `here` for the position on the board.
 * @property {string[]} [moves] With `start`, the moves of a named opening.
 */

/**
 * @param {App} app
 * @param {GameChoice} choice
 */
async function startingGame({ engine, state }, { game, size, from, moves: named = [] }) {
  if (from === "here")
    return { ...(await gameOf(engine, lineTo(state.study, state.path))), prescribed: state.path.length };
  const tree = await emptyGame(engine, game, size);
  const moves =
    from === "random" ? parseMoves((await engine.askAt({ ...tree, moves: [] }, ["random_opening"]))[0]) : named;
  return { ...(await gameOf(engine, { ...tree, moves })), prescribed: moves.length };
}

/**
 * The whole name of the explorer's player whom `name` means. Rejects unless just one such player has games against the
 * user's colour on that board.
 * @param {App} app
 * @param {{ game: GameKind, size: number }} board
 * @param {string} name
 * @param {Colour} human
 */
export async function sparringPartner(app, board, name, human) {
  const [start, colour] = [await emptyGame(app.engine, board.game, board.size), otherColour(human)];
  const { total, players } = await app.explorer.turns({ ...start, moves: [] }, { player: name, colour });
  if (!total) throw new Error("The explorer has no games. Add files in its tab, and then spar.");
  const names = players.map(([each]) => each);
  if (!names.length)
    throw new Error(`The explorer has no ${boardName(board)} game of ${name} as ${colourName(colour)}.`);
  // One player may be written in several ways, such as "Rose, Brian" and "Brian Rose".
  const { games } = await app.explorer.turns({ ...start, moves: [] }, { player: names[0], colour });
  if (games < players.reduce((sum, [, count]) => sum + count, 0))
    throw new Error(`Several players fit ${name}: ${names.join("; ")}. Type more of the name.`);
  return names[0];
}

/**
 * Starts a game as a study of its own, so that the one on the board stays as it is. For use within a queued command.
 * @param {App} app
 * @param {GameChoice} choice
 * @param {Opponent} opponent
 */
export async function startGame(app, choice, opponent) {
  const { human, level, imitates } = opponent;
  const details = {
    [human]: app.state.settings.player || "You",
    [otherColour(human)]: imitates ? `flipsix as ${imitates}` : `flipsix, ${levelName(level).toLowerCase()}`,
    date: new Date().toLocaleDateString("sv"),
  };
  const study = { ...newStudy(await startingGame(app, choice)), details, opponent };
  app.dispatch({ type: "configure", settings: { human, level } });
  app.dispatch({ type: "open", study, mode: { name: "play", hint: false, isDue: true } });
}

/**
 * Goes on with the unfinished game against the engine that is on the board. If there is none, starts one on a board
 * like the present one, with the last colour and level. After sparring, it is against the same player.
 * @param {App} app
 */
export function play(app) {
  return app.run(() => {
    const { study, settings } = app.state;
    if (isUnfinished(study) && !isGameOver(app.state)) return app.dispatch({ type: "open", ...resumed(study) });
    const opponent = study.opponent?.imitates ? study.opponent : { human: settings.human, level: settings.level };
    return startGame(app, { ...study, from: "start" }, opponent);
  });
}

/**
 * The position before the user's last turn, if they have had one.
 * @param {State} state
 * @returns {Path | undefined}
 */
export function beforeOwnTurn({ study, path }) {
  const nodes = nodesTo(study.root, path);
  const own = nodes.findLastIndex(({ colour }) => colour === study.opponent?.human);
  return own > study.prescribed ? path.slice(0, turnBefore(nodes, own)) : undefined;
}

/** @param {App} app */
export function toggleHint(app) {
  const { mode } = app.state;
  if (mode?.name === "play") app.set({ mode: { ...mode, hint: !mode.hint } });
}

/** @param {App} app */
export function resign(app) {
  return app.run(() => app.state.mode?.name === "play" && !isGameOver(app.state) && app.dispatch({ type: "resign" }));
}

/** @param {App} app */
export function reviewGame(app) {
  return app.run(() => {
    app.set({ mode: null });
    app.dispatch({ type: "configure", settings: { tab: "review" } });
    startReview(app, app.state.path);
  });
}
