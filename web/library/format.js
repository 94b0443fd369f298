// A study as a document of the library.

/** @import { FlatNode, GameDetails, GameKind, Repertoire, Study } from "../base/types.js" */
/** @import { Content } from "./contract.js" */
import { displayMoves } from "../base/coordinates.js";
import { COLOURS, SIZES } from "../base/notation.js";
import { isRepertoireId, repertoireId } from "../state/repertoire.js";
import { isReviewed } from "../state/reviews.js";
import { gamePath, resultOf } from "../state/study.js";
import { flatten, unflatten } from "../state/tree.js";

/**
 * Version 1 was kept in the browser, and `migrate.js` reads it. Version 3 adds `repertoire` and the opponent's
 * `imitates`. A study with neither is written as version 2, so that older programs still open it.
 */
const STUDY_VERSIONS = { plain: 2, latest: 3 };
/** The version of every other document. */
export const VERSION = 1;
/** A summary holds this much of the comments, for the search. */
const SEARCHED_CHARACTERS = 300;

/**
 * What the list of games shows, so that it need not read each game.
 * @typedef {object} StudySummary
 * @property {GameKind} game
 * @property {number} size
 * @property {GameDetails} details
 * @property {string} result
 * @property {number} moves
 * @property {string} opening The first moves.
 * @property {string} comments The start of the comments.
 * @property {boolean} isEdited
 * @property {boolean} isReviewed
 * @property {number} time When it was last opened or changed.
 */

/** @param {string} id */
export function studyName(id) {
  return `games/${id}`;
}

/** @param {string} name A document's name. */
export function idOf(name) {
  return name.slice(name.indexOf("/") + 1);
}

/**
 * @param {Study} study
 * @returns {Content}
 */
export function contentOf(study) {
  const { game, size, board, prescribed, record, details, reviews, place, opponent, original, opened, changed } = study;
  const [nodes, path] = [flatten(study.root), gamePath(study)];
  const comments = nodes.flatMap(({ comment }) => comment ?? []).join(" ");
  /** @type {StudySummary} */
  const summary = {
    game,
    size,
    details,
    result: resultOf(study),
    moves: path.length,
    opening: displayMoves(path.slice(0, 6)),
    comments: comments.slice(0, SEARCHED_CHARACTERS).toWellFormed(),
    isEdited: changed > 0,
    isReviewed: isReviewed(study),
    time: Math.max(opened, changed),
  };
  const body = { game, size, board, prescribed, record, details, opponent, place, opened, changed };
  const { repertoire } = study;
  const version = repertoire || opponent?.imitates ? STUDY_VERSIONS.latest : STUDY_VERSIONS.plain;
  return { version, summary, body: { ...body, nodes, reviews, original, ...(repertoire && { repertoire }) } };
}

/**
 * The body of a document, unless a later program wrote it.
 * @param {string} name
 * @param {Content} content
 * @returns {any}
 */
export function bodyOf(name, { version, body }, expected = VERSION) {
  if (version !== expected) throw new Error(`${name} has version ${version}, and this program reads ${expected}.`);
  return body;
}

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @type {(value: unknown, test: (item: any, at: number) => unknown) => boolean} */
const isListOf = (value, test) => Array.isArray(value) && value.every((item, at) => item !== null && test(item, at));

/** @type {(node: FlatNode, at: number) => boolean} */
function isNode({ parent = -1, move, colour, comment = "", marks = [] }, at) {
  const isLinked = at === 0 || (parent >= 0 && parent < at && isText(move) && COLOURS.some((each) => each === colour));
  return isLinked && isText(comment) && isListOf(marks, (mark) => isText(mark.at));
}

/** @param {Partial<Repertoire> | undefined} repertoire */
function hasCards(repertoire) {
  const isCard = (/** @type {any} */ { level, due, asked }) =>
    [level, due, asked].every(Number.isSafeInteger) && level >= 0;
  return repertoire?.cards instanceof Object && isListOf(Object.values(repertoire.cards), isCard);
}

/**
 * @param {string} id
 * @param {Content} content
 * @returns {Study}
 */
export function studyOf(id, content) {
  const { plain, latest } = STUDY_VERSIONS;
  const { nodes, ...study } = bodyOf(studyName(id), content, content.version === plain ? plain : latest) ?? {};
  const checks = {
    board: Object.entries(SIZES).some(([game, sizes]) => game === study.game && sizes.includes(study.size)),
    start: isText(study.board),
    moves: isListOf(nodes, isNode) && nodes.length > 0 && isListOf(study.place, isText),
    details: study.details && Object.values(study.details).every(isText),
    reviews: isListOf(study.reviews, ({ path, turns }) => isListOf(path, isText) && isListOf(turns, Boolean)),
    opponent: isText(study.opponent?.imitates ?? ""),
    colour: isRepertoireId(id) ? id === repertoireId(study, study.repertoire?.colour) : !study.repertoire,
    schedule: !study.repertoire || hasCards(study.repertoire),
    times: Number.isFinite(study.opened) && Number.isFinite(study.changed),
  };
  const [part] = Object.entries(checks).find(([, isValid]) => !isValid) ?? [];
  if (part) throw new Error(`${studyName(id)} is damaged: its ${part} cannot be read.`);
  return { ...study, id, root: unflatten(study.game, nodes) };
}
