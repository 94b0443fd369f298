// A tree of variations seen as positions joined by turns. Lines that reach one position, in any orientation or by
// transposition, share what follows it.

/** @import { Identity } from "../base/symmetry.js" */
/** @import { Colour, Path, Study, TreeNode } from "../base/types.js" */
/** @import { Stone } from "./tree.js" */
import { fromCanonical, toCanonical } from "../base/symmetry.js";
import { addStone, changeAt, commonLength, endsTurn, nodeAt, remove } from "./tree.js";

/** A position, and where a tree has it. @typedef {Identity & { turn: Colour | null, path: Path }} Place */

/**
 * @typedef {object} Turn
 * @property {string} id The same wherever this turn is played in this position.
 * @property {Place} from
 * @property {Place} to
 * @property {Stone[]} stones As they are played from `from.path`.
 * @property {Pick<TreeNode, "comment" | "marks">} notes
 */

/**
 * @typedef {object} Graph
 * @property {Place} start
 * @property {Turn[]} turns All that the tree has, depth first.
 * @property {Map<string, Turn[]>} after The different turns from each position that has any.
 * @property {Map<string, Place>} homes Where each position's continuations are, or are to go.
 */

/**
 * @param {Place} from
 * @param {Place} to
 * @param {Stone[]} stones
 * @param {Turn["notes"]} [notes]
 * @returns {Turn}
 */
export function newTurn(from, to, stones, notes = { comment: "", marks: [] }) {
  return { id: `${from.key.slice(0, 12)}${to.key.slice(0, 12)}`, from, to, stones, notes };
}

/**
 * @param {Place} start
 * @param {Turn[]} turns
 * @returns {Graph}
 */
function connect(start, turns) {
  const [after, homes] = [new Map(), new Map([[start.key, start]])];
  for (const turn of turns) {
    /** @type {Turn[]} */
    const siblings = after.get(turn.from.key) ?? [];
    if (!siblings.length) homes.set(turn.from.key, turn.from);
    if (!homes.has(turn.to.key)) homes.set(turn.to.key, turn.to);
    if (!siblings.some(({ id }) => id === turn.id)) after.set(turn.from.key, [...siblings, turn]);
  }
  return { start, turns, after, homes };
}

/**
 * The graph of a tree's whole turns. Half a Connect6 turn at the end of a line is left out.
 * @param {Study} study
 * @param {(path: Path) => Omit<Place, "path">} positionAt
 */
export function graphOf({ game, root }, positionAt) {
  /** @type {Turn[]} */
  const turns = [];
  /** @type {(node: TreeNode, from: Place, played: Stone[]) => void} */
  const visit = (node, from, played) => {
    for (const child of node.children) {
      const stones = [...played, { move: child.move, colour: child.colour }];
      const path = [...from.path, ...stones.map(({ move }) => move)];
      const to = { ...positionAt(path), path };
      const isWhole = endsTurn(game, child, to.turn);
      if (isWhole) turns.push(newTurn(from, to, stones, child));
      visit(child, isWhole ? to : from, isWhole ? [] : stones);
    }
  };
  const start = { ...positionAt([]), path: [] };
  visit(root, start, []);
  return connect(start, turns);
}

/**
 * The different turns that can follow a position, depth first.
 * @param {Graph} graph
 * @param {string} key
 */
export function turnsFrom({ after }, key) {
  const [turns, seen] = [/** @type {Turn[]} */ ([]), new Set()];
  const visit = (/** @type {string} */ each) => {
    if (seen.has(each)) return;
    seen.add(each);
    for (const turn of after.get(each) ?? []) {
      turns.push(turn);
      visit(turn.to.key);
    }
  };
  visit(key);
  return turns;
}

/**
 * The different positions in which the lines through a position end.
 * @param {Graph} graph
 * @param {string} key
 */
export function endsFrom(graph, key) {
  const keys = new Set([key, ...turnsFrom(graph, key).map(({ to }) => to.key)]);
  return [...keys].flatMap((each) => (graph.after.has(each) ? [] : (graph.homes.get(each) ?? [])));
}

/**
 * A turn's moves in the canonical form of its position.
 * @param {Study} study
 * @param {Turn} turn
 */
export function canonicalMoves(study, { from, stones }) {
  return stones.map(({ move }) => toCanonical(study, from, move));
}

/**
 * Adds turns of any tree where this one has their positions, turned to fit. A turn from a position that it lacks is
 * left out. Comments and marks are copied to positions that have none.
 * @param {Study} study
 * @param {Graph} graph The study's.
 * @param {Turn[]} turns
 * @returns {TreeNode} The new root.
 */
export function graft(study, graph, turns) {
  /** `orient` takes a move of the canonical form. @type {Map<string, { path: Path, orient(move: string): string }>} */
  const grown = new Map();
  const homeOf = (/** @type {Place} */ { key }) => {
    const place = graph.homes.get(key);
    if (!place) return grown.get(key);
    return { path: place.path, orient: (/** @type {string} */ move) => fromCanonical(study, place, move) };
  };
  const known = new Set(graph.turns.map(({ id }) => id));
  let { root } = study;
  for (const { id, from, to, stones, notes } of turns) {
    const home = homeOf(from);
    if (!home) continue;
    if (!known.has(id)) {
      const fit = (/** @type {string} */ move) => home.orient(toCanonical(study, from, move));
      const fitted = stones.map((stone) => ({ ...stone, move: fit(stone.move) }));
      const end = fitted.reduce((place, stone) => addStone(study.game, place, stone), { root, path: home.path });
      if (!homeOf(to)) grown.set(to.key, { path: end.path, orient: (move) => fit(fromCanonical(study, to, move)) });
      known.add(id);
      root = end.root;
    }
    const target = homeOf(to);
    if (target) root = annotate(root, target.path, notes, (move) => target.orient(toCanonical(study, to, move)));
  }
  return root;
}

/**
 * @param {TreeNode} root
 * @param {Path} path
 * @param {Turn["notes"]} notes
 * @param {(cell: string) => string} fit
 */
function annotate(root, path, { comment, marks }, fit) {
  return changeAt(root, path, (node) => {
    const isNew = (comment && !node.comment) || (marks.length && !node.marks.length);
    const fitted = marks.map(({ shape, at, to }) => ({ shape, at: fit(at), ...(to && { to: fit(to) }) }));
    return isNew ? { ...node, comment: node.comment || comment, marks: node.marks.length ? node.marks : fitted } : node;
  });
}

/**
 * Removes a turn wherever the tree has it, with all after it that no other line reaches.
 * @param {Study} study
 * @param {Graph} graph The study's.
 * @param {string} id
 * @returns {TreeNode} The new root.
 */
export function prune(study, { start, turns }, id) {
  const cuts = turns.filter((turn) => turn.id === id);
  const root = cuts.reduce((tree, { from, to }) => {
    const [cut, half] = [remove(tree, to.path), to.path.slice(0, -1)];
    return half.length > from.path.length && !nodeAt(cut, half).children.length ? remove(cut, half) : cut;
  }, study.root);
  const isCut = (/** @type {Turn} */ turn) =>
    cuts.some(({ to }) => commonLength(to.path, turn.to.path) === to.path.length);
  const rest = connect(
    start,
    turns.filter((turn) => !isCut(turn)),
  );
  return graft(
    { ...study, root },
    rest,
    turns.filter((turn) => isCut(turn) && turn.id !== id),
  );
}
