// The one function that changes the state.

/** @import { Candidate, LineReview, Mode, Path, Practice, Score, Setup, Study } from "../base/types.js" */
/** @import { Reducer } from "./edits.js" */
/** @import { Settings, State } from "./state.js" */
import { EDITS } from "./edits.js";
import { lastingNotice, redo, undo } from "./history.js";
import { isEqual } from "./merge.js";
import { REPERTOIRE_ACTIONS, inRepertoire, withRepertoire } from "./repertoire.js";
import { withReview } from "./reviews.js";
import { keyOf, positionOf } from "./select.js";
import { PLAYING } from "./study.js";
import { changeAt, isSamePath, nodesTo, pathOf } from "./tree.js";

/**
 * Stores what the engine has found out about a node, if its study is still on the board. This is not the user's work,
 * so it is not undone.
 * @param {State} state
 * @param {{ study: string, path: Path }} place
 * @param {{ score: Score } | { result: string }} finding
 * @returns {State}
 */
function note(state, { study: id, path }, finding) {
  const { study } = state;
  if (study.id !== id) return state;
  const root = changeAt(study.root, path, (node) => {
    const isKnown = "score" in finding && (isEqual(node.score, finding.score) || node.score?.proved);
    return isKnown ? node : { ...node, ...finding };
  });
  return root === study.root ? state : { ...state, study: { ...study, root } };
}

const REDUCERS = {
  ...EDITS,
  ...REPERTOIRE_ACTIONS,

  /** @type {Reducer<{ study: Study, path?: Path, mode?: Mode | null }>} */
  open(state, { study, path = study.place, mode = null }, time) {
    const zoom = study.size === state.study.size ? state.zoom : 1;
    return {
      ...state,
      study: { ...study, opened: time },
      path,
      mode,
      zoom,
      isMarking: false,
      notice: lastingNotice(state),
    };
  },

  /** Takes a later version of the study on the board, or of a repertoire. @type {Reducer<{ study: Study }>} */
  merged(state, { study }) {
    return study.id === state.study.id ? { ...state, study } : withRepertoire(state, study);
  },

  /** @type {Reducer<{ path: Path }>} */
  goTo(state, { path }) {
    if (isSamePath(path, state.path)) return state;
    return {
      ...state,
      path,
      mode: state.mode?.name === "play" ? PLAYING : state.mode,
    };
  },

  /** @type {Reducer<{}>} */
  undo(state, _, time) {
    const { mode, notice } = state;
    if (notice?.repertoire) return inRepertoire(state, notice.repertoire, (own) => undo(own, time));
    if (mode?.name !== "edit") return mode ? state : undo(state, time);
    const [setup, past] = [mode.past.at(-1), mode.past.slice(0, -1)];
    return setup ? { ...state, mode: { ...mode, setup, past, future: [...mode.future, mode.setup] } } : state;
  },

  /** @type {Reducer<{}>} */
  redo(state, _, time) {
    const { mode } = state;
    if (mode?.name !== "edit") return mode ? state : redo(state, time);
    const [setup, future] = [mode.future.at(-1), mode.future.slice(0, -1)];
    return setup ? { ...state, mode: { ...mode, setup, future, past: [...mode.past, mode.setup] } } : state;
  },

  /** Changes the position in the editor. @type {Reducer<{ setup: Partial<Setup> }>} */
  setUp(state, { setup }) {
    const { mode } = state;
    if (mode?.name !== "edit") return state;
    return {
      ...state,
      mode: { ...mode, setup: { ...mode.setup, ...setup }, past: [...mode.past, mode.setup], future: [] },
    };
  },

  /** @type {Reducer<{ changes: Partial<Practice> }>} */
  practise(state, { changes }) {
    return state.mode?.name === "practice" ? { ...state, mode: { ...state.mode, ...changes } } : state;
  },

  /** @type {Reducer<{ key: string, candidates: Candidate[], isBusy: boolean }>} */
  analysed(state, { key, candidates, isBusy }) {
    const turn = positionOf(state)?.turn;
    if (key !== keyOf(state) || !turn || !candidates.length) return state;
    const [{ lead, certainty }] = candidates;
    const score = { lead: turn === "black" ? lead : -lead, proved: certainty === "exact" };
    return note(
      { ...state, analysis: { key, candidates, isBusy } },
      { study: state.study.id, path: state.path },
      { score },
    );
  },

  /** @type {Reducer<{ study: string, path: Path, score: Score }>} */
  scored: (state, { score, ...place }) => note(state, place, { score }),

  /** @type {Reducer<{ study: string, path: Path, result: string }>} */
  ended: (state, { result, ...place }) => note(state, place, { result }),

  /** @type {Reducer<{ study: string, review: LineReview }>} */
  reviewed(state, { study, review }) {
    return study === state.study.id ? { ...state, study: withReview(state.study, review) } : state;
  },

  /** @type {Reducer<{ settings: Partial<Settings> }>} */
  configure: (state, { settings }) => ({ ...state, settings: { ...state.settings, ...settings } }),

  /** @type {Reducer<{}>} */
  retry: (state) => ({ ...state, engineError: "", attempt: state.attempt + 1 }),

  /** @type {Reducer<{}>} */
  filesChanged: (state) => ({ ...state, filesVersion: state.filesVersion + 1 }),

  /**
   * Sets parts of the state that depend on no other. The game is not among them.
   * @type {Reducer<{ to: Partial<Omit<State, "study" | "path" | "histories" | "repertoires">> }>}
   */
  set: (state, { to }) => ({ ...state, ...to }),
};

/** @typedef {typeof REDUCERS} Reducers */
/** @typedef {{ [Type in keyof Reducers]: { type: Type } & Parameters<Reducers[Type]>[1] }[keyof Reducers]} Action */

/**
 * @param {State} state
 * @param {Action} action
 * @param {number} time
 * @returns {State}
 */
export function update(state, action, time) {
  const next = /** @type {Reducer<Action>} */ (REDUCERS[action.type])(state, action, time);
  if (next.path === state.path && next.study.root === state.study.root) return withRepertoire(next, next.study);
  // Undo or another tab may have removed the node that was on the board.
  const found = pathOf(nodesTo(next.study.root, next.path));
  const path = isSamePath(found, state.path) ? state.path : found;
  const isPlaced = action.type === "merged" || isSamePath(path, next.study.place);
  const study = isPlaced ? next.study : { ...next.study, place: path };
  return withRepertoire({ ...next, path, study }, study);
}
