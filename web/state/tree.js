// The tree of variations.

/** @import { Colour, FlatNode, GameKind, Review, TreeNode } from "../base/types.js" */

/** @returns {TreeNode} */
export function newRoot() {
  return { parent: null, children: [], move: "", colour: null, number: 0, comment: "" };
}

/**
 * @param {GameKind} game
 * @param {TreeNode} parent
 * @param {string} move
 * @param {Colour | null} colour
 */
export function addChild(game, parent, move, colour) {
  const number = parent.number + Number(game === "reversi" || parent.colour !== colour);
  /** @type {TreeNode} */
  const child = { parent, children: [], move, colour, number, comment: "" };
  parent.children.push(child);
  return child;
}

/**
 * The nodes from the root to `node`, both included.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/** @param {TreeNode} node */
export function movesTo(node) {
  return pathTo(node).flatMap(({ move }) => move || []);
}

/**
 * The nodes from the root to `node`, and on through the first children to the end of the line.
 * @param {TreeNode} node
 */
export function lineThrough(node) {
  const line = pathTo(node);
  for (let next = node.children[0]; next; next = next.children[0]) line.push(next);
  return line;
}

/** @param {TreeNode} node */
export function endOf(node) {
  return lineThrough(node).at(-1) ?? node;
}

/**
 * The node just before the turn that `node` is part of. For the root, the root itself.
 * @param {TreeNode} node
 */
export function turnBefore(node) {
  return pathTo(node).findLast(({ number }) => number < node.number) ?? node;
}

/**
 * The node that ends the next turn, or that ends the current turn if `node` is the first of two Connect6 stones.
 * @param {TreeNode} node
 */
export function turnAfter(node) {
  const next = node.children[0] ?? node;
  return next.children[0]?.number === next.number ? next.children[0] : next;
}

/**
 * The discs or stones of the turn that ends at a node.
 * @param {TreeNode} node
 */
export function turnOf(node) {
  return [node.parent, node].flatMap((each) => (each?.move && each.number === node.number ? each.move : []));
}

/**
 * Makes the line through a node the main line.
 * @param {TreeNode} node
 */
export function promote(node) {
  for (const each of pathTo(node)) {
    if (each.parent) each.parent.children = [each, ...each.parent.children.filter((other) => other !== each)];
  }
}

/**
 * All nodes, each after its parent.
 * @param {TreeNode} root
 */
export function allNodes(root) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children);
  return nodes;
}

/**
 * @param {TreeNode[]} nodes As {@link allNodes} lists them.
 * @returns {FlatNode[]}
 */
export function flatten(nodes) {
  const places = new Map(nodes.map((node, place) => [node, place]));
  return nodes.map(({ parent, move, colour, comment, lead, judgement, summary }) => {
    const link = parent ? { parent: places.get(parent), move, colour } : {};
    return { ...link, comment: comment || undefined, lead, judgement, summary };
  });
}

/**
 * Rebuilds a tree, and gives its nodes in the order of `flat`, so the root first.
 * @param {GameKind} game
 * @param {FlatNode[]} flat
 */
export function unflatten(game, flat) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const { parent = 0, move = "", colour = null, comment = "", lead, judgement, summary } of flat) {
    const node = nodes.length ? addChild(game, nodes[parent], move, colour) : newRoot();
    nodes.push(Object.assign(node, { comment, lead, judgement, summary }));
  }
  return nodes;
}

/**
 * Stores a review's findings in the nodes of the reviewed line, in place of any earlier ones.
 * @param {TreeNode[]} line
 * @param {Review} review
 */
export function annotate(line, review) {
  for (const node of line) node.judgement = node.summary = undefined;
  line[0].lead = review.lead;
  for (const judgement of review.turns) Object.assign(line[judgement.stones], { judgement, lead: judgement.lead });
  line[line.length - 1].summary = review.summary;
}
