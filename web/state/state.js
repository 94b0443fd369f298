// All that the study page shows, as one value that is never changed, but replaced. See `update.js`.

/** @import { Candidate, Colour, Exploration, ExplorerFile, GameFilter } from "../base/types.js" */
/** @import { Mode, Path, Position, Study } from "../base/types.js" */
/** @import { Graph } from "./graph.js" */
/** @import { RepertoireStudy } from "./repertoire.js" */
import { newStudy } from "./study.js";

const DEFAULT_SETTINGS = {
  scores: true,
  review: true,
  seconds: 10,
  theme: "auto",
  /** How Connect6 cells are shown and typed: a key of `COORDINATES`. */
  coordinates: "native",
  tab: "engine",
  wholeLines: false,
  /** The user's own name. */
  player: "",
  /** Whose mistakes to practise. */
  practised: "",
  // The last game against the engine, which Play repeats.
  level: "3",
  /** @type {Colour} */
  human: "black",
  /** Whose repertoire the tab shows. @type {Colour} */
  repertoire: "black",
};

/** @typedef {typeof DEFAULT_SETTINGS} Settings */

/** A study, and the place in it that was on the board. @typedef {{ study: Study, path: Path }} Snapshot */

/**
 * A change that can be undone.
 * @typedef {object} Change
 * @property {string} name What it did, to follow "Undo" or "Redo".
 * @property {number} time
 * @property {Snapshot} before
 * @property {Snapshot} after
 */

/** @typedef {{ past: Change[], future: Change[] }} History */

/**
 * What the engine has said of a position carries that position's `key`, and is shown only while it is on the board.
 * @typedef {object} State
 * @property {Study} study
 * @property {Path} path The node on the board.
 * @property {Mode | null} mode
 * @property {Record<string, History>} histories By the study's id.
 * @property {Record<string, RepertoireStudy>} repertoires Those that this tab has read, by id. One may be `study` too.
 * @property {{ id: string } & ({ graph: Graph } | { error: string }) | null} prepared The repertoire that its tab shows.
 * @property {string} gameBefore The id of the game that was on the board before a repertoire.
 * @property {{ id: string, colour: Colour, since: number, done: number, added: number } | null} deepening The running
 *   deepening, with its progress from 0 to 1 and the number of turns that it has added.
 * @property {Settings} settings
 * @property {Position & { key: string } | null} position
 * @property {{ key: string, candidates: Candidate[], isBusy: boolean } | null} analysis
 * @property {{ key: string, stones: { move: string, colour: Colour | null }[] } | null} preview A line under the mouse.
 * @property {{ key: string, found: Exploration, files: ExplorerFile[], collection: string } | null} exploration
 *   `collection` names the open collection, if the explorer lacks it.
 * @property {GameFilter} explorerFilter
 * @property {number} filesVersion Raised when the collection or the explorer's files change.
 * @property {{ study: string, done: number } | null} reviewing The running review, with its progress from 0 to 1.
 * @property {{ turns: 0 | 1 | 2 | 3, mirrored: boolean }} orientation
 * @property {number} zoom
 * @property {boolean} isMarking Whether a tap on the board draws a mark.
 * @property {boolean} isVisible
 * @property {{ text: string, isError?: boolean, canUndo?: boolean, repertoire?: string } | null} notice
 *   `repertoire` is the id of the one whose change it tells of. While it is shown, Undo takes that change back.
 * @property {boolean} isOnline Whether the library can be reached.
 * @property {boolean} isUnsaved Whether a write of the user's changes has failed.
 * @property {string} saveError
 * @property {string} engineError
 * @property {number} attempt Raised to start again whatever failed for lack of the engine.
 */

/**
 * The state before any study is opened.
 * @param {Partial<Settings>} [settings]
 * @returns {State}
 */
export function initialState(settings) {
  const blank = { version: 1, size: 0, board: "", details: {}, result: "", record: "", prescribed: 0, notes: [] };
  return {
    study: { ...newStudy({ ...blank, game: "reversi", nodes: [{}] }), id: "" },
    path: [],
    mode: null,
    histories: {},
    repertoires: {},
    prepared: null,
    gameBefore: "",
    deepening: null,
    settings: { ...DEFAULT_SETTINGS, ...settings },
    position: null,
    analysis: null,
    preview: null,
    exploration: null,
    explorerFilter: {},
    filesVersion: 0,
    reviewing: null,
    orientation: { turns: 0, mirrored: false },
    zoom: 1,
    isMarking: false,
    isVisible: true,
    notice: null,
    isOnline: true,
    isUnsaved: false,
    saveError: "",
    engineError: "",
    attempt: 0,
  };
}
