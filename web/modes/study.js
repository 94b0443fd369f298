// The commands that move through a game and change it. Each waits for the earlier ones.

/** @import { Path, TreeNode } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { stonesAfter } from "../engine/position.js";
import { canMove, canNavigate, candidatesOf, keyOf, nodeOf, shownLine, wantsScores } from "../state/select.js";
import { lineThrough, nodesTo, pathOf, turnAfter, turnBefore } from "../state/tree.js";

/**
 * The positions just before the turns that a review found notable, as indexes into the line.
 * @param {ReturnType<typeof shownLine>} shown
 */
function errorPlaces({ line, judgements }) {
  return judgements.flatMap((judgement, at) => (judgement?.notable ? turnBefore(line, at) : []));
}

/**
 * The start of the next or the previous variation, at the last fork on the way to the board's position.
 * @param {State} state
 * @param {number} step 1 or -1.
 */
function variation({ study, path }, step) {
  const nodes = nodesTo(study.root, path);
  const fork = nodes.slice(0, -1).findLastIndex(({ children }) => children.length > 1);
  if (fork < 0) return path;
  const { children } = nodes[fork];
  const other = /** @type {TreeNode} */ (children.at((children.indexOf(nodes[fork + 1]) + step) % children.length));
  return [...path.slice(0, fork), other.move];
}

/**
 * @param {(shown: ReturnType<typeof shownLine>) => number | undefined} choose Gives an index into the board's line.
 * @returns {(state: State) => Path}
 */
function along(choose) {
  return (state) => {
    const shown = shownLine(state);
    return pathOf(shown.line, choose(shown) ?? shown.at);
  };
}

/**
 * The end of the next turn, also where that is analysis after the game's end.
 * @param {State} state
 */
function forward(state) {
  const next = nodeOf(state).children.slice(0, 1);
  const line = lineThrough(state.study.root, [...state.path, ...next.map(({ move }) => move)]);
  return pathOf(line, turnAfter(line, state.path.length));
}

/** Where each step leads. */
export const STEPS = {
  start: along(() => 0),
  back: along(({ line, at }) => turnBefore(line, at)),
  forward,
  end: along(({ line }) => line.length - 1),
  nextError: along((shown) => errorPlaces(shown).find((place) => place > shown.at)),
  previousError: along((shown) => errorPlaces(shown).findLast((place) => place < shown.at)),
  nextVariation: (/** @type {State} */ state) => variation(state, 1),
  previousVariation: (/** @type {State} */ state) => variation(state, -1),
};

/**
 * @param {App} app
 * @param {(state: State) => Path} choose
 */
export function goTo(app, choose) {
  return app.run(() => canNavigate(app.state) && app.dispatch({ type: "goTo", path: choose(app.state) }));
}

/**
 * Plays moves from the board's position, as a variation if need be. If any is illegal, none is added. This is for use
 * within a queued command.
 * @param {App} app
 * @param {string[]} moves
 * @param {{ shown?: number, coordinates?: string }} [options] `shown` is the number of discs or stones to go past, if
 *   not all. `coordinates` are those of moves that the user typed.
 */
export async function playMoves(app, moves, { shown, coordinates } = {}) {
  const { line } = await app.position();
  const key = keyOf(app.state);
  if (!canMove(app.state)) return false;
  const stones = await stonesAfter(app.engine, line, moves, coordinates);
  if (key !== keyOf(app.state)) return false;
  app.dispatch({ type: "play", stones, shown });
  return true;
}

/**
 * Plays a line that was drawn for the position `key`, unless the board has left that position.
 * @param {App} app
 * @param {string} key
 * @param {string[]} moves
 * @param {number} [shown]
 */
export function playLine(app, key, moves, shown) {
  return app.run(() => key === keyOf(app.state) && playMoves(app, moves, { shown }));
}

/**
 * Plays the engine's turn of a rank, from 0. It waits for the first scores, so that no key press is lost.
 * @param {App} app
 * @param {number} rank
 */
export function playRanked(app, rank) {
  return app.run(async () => {
    await app.position();
    const isWaiting = (/** @type {State} */ state) => wantsScores(state) && state.isVisible && !state.engineError;
    await app.store.until((state) => candidatesOf(state).length || !isWaiting(state));
    const turn = candidatesOf(app.state)[rank]?.turn;
    if (turn) await playMoves(app, turn);
  });
}

/**
 * @param {App} app
 * @param {"deleteMove" | "makeMain" | "revert"} type
 * @param {string} [notice] Says what was done, beside an Undo button.
 */
export function change(app, type, notice) {
  return app.run(() => {
    const { study, mode } = app.state;
    if (!mode) app.dispatch({ type });
    if (notice && app.state.study !== study) app.set({ notice: { text: notice, canUndo: true } });
  });
}

/**
 * @param {App} app
 * @param {"undo" | "redo"} type
 */
export function travel(app, type) {
  return app.run(() => {
    app.dispatch({ type });
    app.set({ notice: null });
  });
}

/** @param {App} app */
export function rotate(app) {
  const { turns, mirrored } = app.state.orientation;
  app.set({ orientation: { turns: /** @type {0 | 1 | 2 | 3} */ ((turns + 1) % 4), mirrored } });
}

/**
 * Swaps left and right as they are on the screen. The board is mirrored before it is turned, so its turns are reversed.
 * @param {App} app
 */
export function flip(app) {
  const { turns, mirrored } = app.state.orientation;
  app.set({ orientation: { turns: /** @type {0 | 1 | 2 | 3} */ ((4 - turns) % 4), mirrored: !mirrored } });
}

/**
 * Shows about ten cells across, or the whole board again.
 * @param {App} app
 */
export function toggleZoom(app) {
  app.set({ zoom: app.state.zoom > 1 ? 1 : Math.max(1.5, app.state.study.size / 10) });
}
