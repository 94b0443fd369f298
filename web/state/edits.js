// The actions by which the user changes a game. Each can be undone.

/** @import { Annotation, GameDetails } from "../base/types.js" */
/** @import { State } from "./state.js" */
/** @import { Stone } from "./tree.js" */
import { record } from "./history.js";
import { isEqual } from "./merge.js";
import { rootOf } from "./study.js";
import { addStone, changeAt, promote, remove } from "./tree.js";

/**
 * An action's reducer. `time` is when the action happened.
 * @template T
 * @typedef {(state: State, action: T, time: number) => State} Reducer
 */

/** After a pause of this length, typing is a new change. */
const PAUSE_MS = 2000;

export const EDITS = {
  /**
   * Adds `stones` after the board's position, and goes past the first `shown` of them, or all. In sparring, a
   * reply has a `source`.
   * @type {Reducer<{ stones: Stone[], shown?: number, source?: string }>}
   */
  play(state, { stones, shown = stones.length, source }, time) {
    const { study, path, mode } = state;
    const end = stones.reduce((place, stone) => addStone(study.game, place, stone), { root: study.root, path });
    // Against the engine, the moves that stand are the game, and those taken back become variations.
    const isGame = mode?.name === "play";
    const root = isGame ? promote(end.root, end.path) : end.root;
    const played = record(state, { name: "the move", time }, { root }, end.path.slice(0, path.length + shown));
    return isGame ? { ...played, mode: { ...mode, hint: false, isDue: true, ...(source && { source }) } } : played;
  },

  /** @type {Reducer<{ text: string }>} */
  comment(state, { text }, time) {
    const root = changeAt(state.study.root, state.path, (node) => ({ ...node, comment: text }));
    return record(state, { name: "the comment", time, since: time - PAUSE_MS }, { root });
  },

  /**
   * Draws a mark, in place of any other shape on its cell. Drawing it again removes it.
   * @type {Reducer<{ mark: Annotation }>}
   */
  mark(state, { mark }, time) {
    const root = changeAt(state.study.root, state.path, (node) => {
      const others = node.marks.filter(({ at, to }) => at !== mark.at || to !== mark.to);
      const isThere = node.marks.some(({ shape, at, to }) => shape === mark.shape && at === mark.at && to === mark.to);
      return { ...node, marks: isThere ? others : [...others, mark] };
    });
    return record(state, { name: "the mark", time }, { root });
  },

  /** @type {Reducer<{}>} */
  deleteMove(state, _, time) {
    const { study, path } = state;
    return record(state, { name: "the deletion", time }, { root: remove(study.root, path) }, path.slice(0, -1));
  },

  /** @type {Reducer<{}>} */
  makeMain(state, _, time) {
    return record(state, { name: "Make main", time }, { root: promote(state.study.root, state.path) });
  },

  /** @type {Reducer<{ details: GameDetails }>} */
  describeGame(state, { details }, time) {
    const filled = (/** @type {GameDetails} */ { black = "", white = "", event = "", date = "" }) => [
      black,
      white,
      event,
      date,
    ];
    if (isEqual(filled(details), filled(state.study.details))) return state;
    return record(state, { name: "the new details", time }, { details });
  },

  /** Ends the game at the board's position. @type {Reducer<{}>} */
  resign(state, _, time) {
    const { study, path } = state;
    const resigned = study.opponent?.human;
    const root = changeAt(promote(study.root, path), path, (node) => ({ ...node, resigned }));
    return record(state, { name: "the resignation", time }, { root });
  },

  /** Goes back to the game as its file had it. @type {Reducer<{}>} */
  revert(state, _, time) {
    const { original } = state.study;
    if (!original) return state;
    return record(
      state,
      { name: "going back to the file", time },
      { root: rootOf(original), details: original.details },
    );
  },
};
