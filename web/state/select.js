// What follows from the state.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { State } from "./state.js" */
import { fromCanonical, identify } from "../base/symmetry.js";
import { canonicalMoves } from "./graph.js";
import { findingsOn } from "./reviews.js";
import { lineThrough, nodeAt, pathOf } from "./tree.js";

/** Names the position on the board. @param {Pick<State, "study" | "path">} state */
export function keyOf({ study, path }) {
  return `${study.game} ${study.board} ${path.join(" ")}`;
}

/** The position on the board, or null until the engine has described it. @param {State} state */
export function positionOf(state) {
  return state.position?.key === keyOf(state) ? state.position : null;
}

/**
 * How the cells of the board are shown.
 * @param {Pick<State, "study" | "settings">} state
 * @returns {Notation}
 */
export function notationOf({ study: { game, size }, settings: { coordinates } }) {
  return { game, size, coordinates };
}

/** @param {State} state */
export function nodeOf({ study, path }) {
  return nodeAt(study.root, path);
}

/**
 * The line through the board's position, with what reviews have found on it.
 * @param {State} state
 */
export function shownLine({ study, path }) {
  const line = lineThrough(study.root, path);
  return { line, at: path.length, ...findingsOn(study.reviews, pathOf(line)) };
}

/** @param {State} state */
export function isEngineTurn(state) {
  const turn = positionOf(state)?.turn;
  return state.mode?.name === "play" && Boolean(turn) && turn !== state.study.opponent?.human;
}

/** Whether the game against the engine has ended on the board. @param {State} state */
export function isGameOver(state) {
  return positionOf(state)?.turn === null || Boolean(nodeOf(state).resigned);
}

/**
 * Whether the engine is to reply. It does after the user's move or at the end of the line, but not while the user steps
 * through the game.
 * @param {State} state
 */
export function isReplyDue(state) {
  const isAsked = state.mode?.name === "play" && (state.mode.isDue || !nodeOf(state).children.length);
  return isAsked && isEngineTurn(state) && !isGameOver(state);
}

/** Whether the user may move now. @param {State} state */
export function canMove(state) {
  const { mode } = state;
  if (!positionOf(state)?.turn || mode?.name === "edit") return false;
  if (mode?.name === "play") return !isEngineTurn(state) && !isGameOver(state);
  return !mode || mode.stage === "asked";
}

/** @param {State} state */
export function canNavigate({ mode }) {
  return !mode || mode.name === "play";
}

/** Whether the position is to be analysed, for its scores or for a hint. @param {State} state */
export function wantsScores(state) {
  const { mode, settings } = state;
  return (mode ? mode.name === "play" && mode.hint : settings.scores) && canMove(state);
}

/** The scored moves of the position on the board, the best first. @param {State} state */
export function candidatesOf(state) {
  return wantsScores(state) && state.analysis?.key === keyOf(state) ? state.analysis.candidates : [];
}

/**
 * @param {State} state
 * @param {string} tab
 */
export function isTabShown({ settings, mode }, tab) {
  return settings.tab === tab && !mode;
}

/**
 * The repertoire's turns in the board's position, with their moves as they are on the board, while its tab is open.
 * @param {State} state
 */
export function preparedTurns(state) {
  const [{ study, prepared, repertoires }, position] = [state, positionOf(state)];
  if (!position || !prepared || "error" in prepared || !isTabShown(state, "repertoire")) return [];
  if (repertoires[prepared.id].game !== study.game) return [];
  const identity = identify(position);
  return (prepared.graph.after.get(identity.key) ?? []).map((turn) => ({
    turn,
    moves: canonicalMoves(study, turn).map((move) => fromCanonical(study, identity, move)),
  }));
}

/** @param {State} state */
export function historyOf({ histories, study }) {
  return histories[study.id] ?? { past: [], future: [] };
}
