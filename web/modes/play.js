// The commands of a game against the engine.

/** @import { GameKind, Opponent, Path } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { levelName, otherColour } from "../base/notation.js";
import { startReview } from "../effects/review.js";
import { parseMoves } from "../engine/engine.js";
import { emptyGame, gameOf } from "../engine/position.js";
import { isGameOver } from "../state/select.js";
import { isUnfinished, lineTo, newStudy, resumed } from "../state/study.js";
import { nodesTo, turnBefore } from "../state/tree.js";

/**
 * @typedef {object} GameChoice
 * @property {GameKind} game
 * @property {number} size
 * @property {string} from `start`, `random` for a random level opening, or `here` for the position on the board.
 */

/**
 * @param {App} app
 * @param {GameChoice} choice
 */
async function startingGame({ engine, state }, { game, size, from }) {
  if (from === "here")
    return { ...(await gameOf(engine, lineTo(state.study, state.path))), prescribed: state.path.length };
  const tree = await emptyGame(engine, game, size);
  if (from !== "random") return tree;
  const moves = parseMoves((await engine.askAt({ ...tree, moves: [] }, ["random_opening"]))[0]);
  return { ...(await gameOf(engine, { ...tree, moves })), prescribed: moves.length };
}

/**
 * Starts a game as a study of its own, so that the one on the board stays as it is. For use within a queued command.
 * @param {App} app
 * @param {GameChoice} choice
 * @param {Opponent} opponent
 */
export async function startGame(app, choice, opponent) {
  const { human, level } = opponent;
  const details = {
    [human]: app.state.settings.player || "You",
    [otherColour(human)]: `flipsix, ${levelName(level).toLowerCase()}`,
    date: new Date().toLocaleDateString("sv"),
  };
  const study = { ...newStudy(await startingGame(app, choice)), details, opponent };
  app.dispatch({ type: "configure", settings: opponent });
  app.dispatch({ type: "open", study, mode: { name: "play", hint: false, isDue: true } });
}

/**
 * Goes on with the unfinished game against the engine that is on the board. If there is none, starts one on a board
 * like the present one, with the last colour and level.
 * @param {App} app
 */
export function play(app) {
  return app.run(() => {
    const { study, settings } = app.state;
    if (isUnfinished(study) && !isGameOver(app.state)) return app.dispatch({ type: "open", ...resumed(study) });
    return startGame(app, { ...study, from: "start" }, { human: settings.human, level: settings.level });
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
