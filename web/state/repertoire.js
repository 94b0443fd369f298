// A repertoire is a study with a fixed id, a colour and a drill's schedule. These are its names and its actions.

/** @import { Colour, GameKind, GameTree, Repertoire, Study } from "../base/types.js" */
/** @import { Reducer } from "./edits.js" */
/** @import { Graph, Turn } from "./graph.js" */
/** @import { State } from "./state.js" */
import { colourName } from "../base/notation.js";
import { graft, prune } from "./graph.js";
import { record } from "./history.js";
import { answered } from "./schedule.js";
import { newStudy } from "./study.js";

/** @typedef {Study & { repertoire: Repertoire }} RepertoireStudy */

const PREFIX = "repertoire-";

/**
 * @param {{ game: GameKind, size: number }} board
 * @param {Colour} colour
 */
export function repertoireId({ game, size }, colour) {
  return `${PREFIX}${game}-${size}-${colour}`;
}

/** @param {string} id */
export function isRepertoireId(id) {
  return id.startsWith(PREFIX);
}

/** @param {Colour} colour */
export function repertoireName(colour) {
  return `${colourName(colour)} repertoire`;
}

/**
 * @param {GameTree} tree An empty game.
 * @param {Colour} colour
 * @returns {Study}
 */
export function newRepertoire(tree, colour) {
  return { ...newStudy(tree), id: repertoireId(tree, colour), repertoire: { colour, cards: {} } };
}

/** The colour whose repertoire the tab shows. @param {State} state */
export function preparedColour({ study, settings }) {
  return study.repertoire?.colour ?? settings.repertoire;
}

/**
 * Takes the latest version of a study, if it is a repertoire.
 * @param {State} state
 * @param {Study} study
 * @returns {State}
 */
export function withRepertoire(state, study) {
  if (!study.repertoire || state.repertoires[study.id] === study) return state;
  return { ...state, repertoires: { ...state.repertoires, [study.id]: /** @type {RepertoireStudy} */ (study) } };
}

/**
 * Changes a repertoire as if it were on the board, so that the change has its place in that repertoire's history.
 * @param {State} state
 * @param {string} id
 * @param {(state: State) => State} change
 */
export function inRepertoire(state, id, change) {
  if (state.study.id === id) return change(state);
  const study = state.repertoires[id];
  const changed = change({ ...state, study, path: study.place });
  return withRepertoire({ ...changed, study: state.study, path: state.path }, changed.study);
}

export const REPERTOIRE_ACTIONS = {
  /**
   * With `since`, this is a step of the deepening that began at that time, which is undone as a whole.
   * @type {Reducer<{ id: string, graph: Graph, turns: Turn[], since?: number }>}
   */
  addTurns(state, { id, graph, turns, since }, time) {
    const change = { name: since ? "the deepening" : "the added lines", time, since };
    return inRepertoire(state, id, (own) => record(own, change, { root: graft(own.study, graph, turns) }));
  },

  /** @type {Reducer<{ id: string, graph: Graph, turn: string }>} */
  removeTurn(state, { id, graph, turn }, time) {
    const change = { name: "the removal", time };
    return inRepertoire(state, id, (own) => record(own, change, { root: prune(own.study, graph, turn) }));
  },

  /** Schedules a turn that a drill has asked. @type {Reducer<{ id: string, turn: string, isRight: boolean }>} */
  grade(state, { id, turn, isRight }, time) {
    const { repertoire, changed } = state.repertoires[id];
    const card = answered(repertoire.cards[turn], isRight, time);
    if (card === repertoire.cards[turn]) return state;
    const graded = {
      repertoire: { ...repertoire, cards: { ...repertoire.cards, [turn]: card } },
      changed: Math.max(time, changed + 1),
    };
    return inRepertoire(state, id, (own) => ({ ...own, study: { ...own.study, ...graded } }));
  },
};
