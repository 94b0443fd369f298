// Undo and redo. A change is undone by merging its reverse into the study, so another tab's later work stays.

/** @import { Study } from "../base/types.js" */
/** @import { Change, History, Snapshot, State } from "./state.js" */
import { merge } from "./merge.js";
import { historyOf } from "./select.js";
import { isSamePath } from "./tree.js";

const MAX_CHANGES = 1000;

/**
 * The notice that may stay when the game changes. One with an Undo button may not, as it would undo something else.
 * @param {State} state
 */
export function lastingNotice({ notice }) {
  return notice?.canUndo ? null : notice;
}

/**
 * @param {State} state
 * @param {Snapshot} after
 * @param {History} history
 * @param {number} time
 * @returns {State}
 */
function apply(state, { study, path }, history, time) {
  const changed = Math.max(time, state.study.changed + 1);
  const histories = { ...state.histories, [study.id]: history };
  return { ...state, study: { ...study, changed }, path, histories, notice: lastingNotice(state) };
}

/**
 * Makes a change of the user's to the study.
 * @param {State} state
 * @param {{ name: string, time: number, since?: number }} change If the last change has this name, is at this node and
 *   was made at `since` or later, the two are undone as one, as the letters of a comment are.
 * @param {Partial<Study>} changes
 * @param {Snapshot["path"]} [path]
 * @returns {State}
 */
export function record(state, { name, time, since = Infinity }, changes, path = state.path) {
  const keys = /** @type {(keyof Study)[]} */ (Object.keys(changes));
  if (keys.every((key) => changes[key] === state.study[key])) return { ...state, path };
  const after = { study: { ...state.study, ...changes }, path };
  const { past } = historyOf(state);
  const last = past.at(-1);
  const change = { name, time, before: { study: state.study, path: state.path }, after };
  if (last?.name !== name || last.time < since || !isSamePath(last.after.path, path)) {
    return apply(state, after, { past: [...past.slice(1 - MAX_CHANGES), change], future: [] }, time);
  }
  // What came from another tab between the two changes must not be undone with them.
  const before = { study: merge(last.after.study, last.before.study, state.study), path };
  return apply(state, after, { past: [...past.slice(0, -1), { ...change, before }], future: [] }, time);
}

/**
 * Takes a change back, and gives the change that would restore it.
 * @param {State} state
 * @param {Change} change
 * @returns {Change}
 */
function reverse({ study }, { name, time, before, after }) {
  const reverted = { study: merge(after.study, before.study, study), path: before.path };
  return { name, time, before: { study, path: after.path }, after: reverted };
}

/**
 * @param {State} state
 * @param {number} time
 */
export function undo(state, time) {
  const { past, future } = historyOf(state);
  if (!past.length) return state;
  const change = reverse(state, past[past.length - 1]);
  return apply(state, change.after, { past: past.slice(0, -1), future: [...future, change] }, time);
}

/**
 * @param {State} state
 * @param {number} time
 */
export function redo(state, time) {
  const { past, future } = historyOf(state);
  if (!future.length) return state;
  const change = reverse(state, future[future.length - 1]);
  return apply(state, change.after, { past: [...past, change], future: future.slice(0, -1) }, time);
}
