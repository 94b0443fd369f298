// The three-way merge of a study. It joins the work of two tabs, and also undoes a change while keeping later ones.
// Where the two sides disagree, nothing that either wrote is dropped.

/** @import { GameDetails, Study, TreeNode } from "../base/types.js" */
import { mergeSchedules } from "./schedule.js";
import { childOf, newRoot } from "./tree.js";

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function isEqual(one, other) {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

/**
 * Our value if we changed it, and otherwise theirs.
 * @template T
 * @param {T | undefined} base
 * @param {T} ours
 * @param {T} theirs
 */
function mergeValue(base, ours, theirs) {
  return isEqual(ours, base) ? theirs : ours;
}

/**
 * @param {string} base
 * @param {string} ours
 * @param {string} theirs
 */
function mergeComment(base, ours, theirs) {
  if (ours === base) return theirs;
  if (theirs === base || ours.includes(theirs)) return ours;
  if (theirs.includes(ours)) return theirs;
  const lines = theirs.split("\n");
  return [...lines, ...ours.split("\n").filter((line) => !lines.includes(line))].join("\n");
}

/**
 * Their items less those that we removed, and those that we added.
 * @template T
 * @param {T[]} base
 * @param {T[]} ours
 * @param {T[]} theirs
 */
function mergeSet(base, ours, theirs) {
  const has = (/** @type {T[]} */ items, /** @type {T} */ item) => items.some((each) => isEqual(each, item));
  const added = ours.filter((item) => !has(base, item) && !has(theirs, item));
  return [...added, ...theirs.filter((item) => has(ours, item) || !has(base, item))];
}

/**
 * Whether the user has added a move, a comment or a mark at or after `node`.
 * @param {TreeNode | undefined} base
 * @param {TreeNode} node
 * @returns {boolean}
 */
function hasNewWork(base, node) {
  if (!base || base === node) return !base;
  if (node.comment && node.comment !== base.comment) return true;
  if (mergeSet(base.marks, node.marks, []).length) return true;
  return node.children.some((child) => hasNewWork(childOf(base, child.move), child));
}

/**
 * The moves after a node, in the order of the side that changed that order.
 * @param {TreeNode[]} versions The base, ours and theirs.
 */
function mergeOrder(versions) {
  const [base, ours, theirs] = versions.map(({ children }) => children.map(({ move }) => move));
  const main = mergeValue(base[0], ours[0], theirs[0]);
  return [...new Set([...(main ? [main] : []), ...mergeValue(base, ours, theirs), ...theirs, ...ours])];
}

/**
 * @param {TreeNode} base
 * @param {TreeNode} ours
 * @param {TreeNode} theirs
 * @returns {TreeNode}
 */
function mergeNode(base, ours, theirs) {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  const children = mergeOrder([base, ours, theirs]).flatMap((move) => {
    const [old, our, their] = [base, ours, theirs].map((node) => childOf(node, move));
    if (our && their) return mergeNode(old ?? newRoot(), our, their);
    // One side has added the move, or the other has deleted it. A deletion yields to work that it has not seen.
    const only = our ?? their;
    return only && hasNewWork(old, only) ? only : [];
  });
  return {
    ...theirs,
    children,
    comment: mergeComment(base.comment, ours.comment, theirs.comment),
    marks: mergeSet(base.marks, ours.marks, theirs.marks),
    score: mergeValue(base.score, ours.score, theirs.score),
    result: mergeValue(base.result, ours.result, theirs.result),
    resigned: mergeValue(base.resigned, ours.resigned, theirs.resigned),
  };
}

/**
 * @param {GameDetails} base
 * @param {GameDetails} ours
 * @param {GameDetails} theirs
 * @returns {GameDetails}
 */
function mergeDetails(base, ours, theirs) {
  const keys = /** @type {(keyof GameDetails)[]} */ (Object.keys({ ...theirs, ...ours }));
  return Object.fromEntries(keys.map((key) => [key, mergeValue(base[key] ?? "", ours[key] ?? "", theirs[key] ?? "")]));
}

/**
 * Applies to `theirs` the changes that led from `base` to `ours`.
 * @param {Study | null} base Null if the two have no known ancestor. The result then has all that either has, with the
 *   main line and the names of the one that was changed last.
 * @param {Study} ours
 * @param {Study} theirs
 * @returns {Study}
 */
export function merge(base, ours, theirs) {
  if (ours === base) return theirs;
  const isChanged = ours.changed !== (base?.changed ?? 0);
  const [winner, other] = base || ours.changed >= theirs.changed ? [ours, theirs] : [theirs, ours];
  return {
    ...theirs,
    root: mergeNode(base?.root ?? newRoot(), winner.root, other.root),
    details: mergeDetails(base?.details ?? winner.original?.details ?? {}, winner.details, other.details),
    reviews: mergeSet(base?.reviews ?? [], ours.reviews, theirs.reviews),
    place: mergeValue(base?.place, ours.place, theirs.place),
    opponent: mergeValue(base?.opponent ?? null, ours.opponent, theirs.opponent),
    ...(ours.repertoire && theirs.repertoire && { repertoire: mergeSchedules(ours.repertoire, theirs.repertoire) }),
    original: ours.original ?? theirs.original,
    opened: Math.max(ours.opened, theirs.opened),
    changed: isChanged ? Math.max(ours.changed, theirs.changed + 1) : theirs.changed,
  };
}
