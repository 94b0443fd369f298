// The tree of variations. A change gives a new root, which shares the untouched nodes with the old one.

/** @import { Colour, FlatNode, GameKind, Path, TreeNode } from "../base/types.js" */

/** @typedef {{ move: string, colour: Colour | null }} Stone */

/** @returns {TreeNode} */
export function newRoot() {
  return { children: [], move: "", colour: null, number: 0, comment: "", marks: [] };
}

/**
 * @param {GameKind} game
 * @param {TreeNode} parent
 * @param {Stone} stone
 * @returns {TreeNode}
 */
function newChild(game, parent, { move, colour }) {
  return { ...newRoot(), move, colour, number: parent.number + Number(game === "reversi" || parent.colour !== colour) };
}

/**
 * @param {TreeNode | undefined} node
 * @param {string} move
 */
export function childOf(node, move) {
  return node?.children.find((child) => child.move === move);
}

/**
 * The nodes from the root along `path`, as far as the tree has them.
 * @param {TreeNode} root
 * @param {Path} path
 */
export function nodesTo(root, path) {
  const nodes = [root];
  for (const move of path) {
    const child = childOf(nodes.at(-1), move);
    if (!child) break;
    nodes.push(child);
  }
  return nodes;
}

/**
 * The node at `path`, or the last one on the way that exists.
 * @param {TreeNode} root
 * @param {Path} path
 */
export function nodeAt(root, path) {
  return nodesTo(root, path).at(-1) ?? root;
}

/**
 * The child that continues a node's line. A game's end has none: all moves after it are variations.
 * @param {TreeNode} node
 */
export function nextOf({ children, result, resigned }) {
  return result || resigned ? undefined : children.at(0);
}

/**
 * The nodes from the root along `path`, and on to the end of the line.
 * @param {TreeNode} root
 * @param {Path} [path] Without it, the main line.
 */
export function lineThrough(root, path = []) {
  const line = nodesTo(root, path);
  for (let next = nextOf(line[line.length - 1]); next; next = nextOf(next)) line.push(next);
  return line;
}

/**
 * @param {TreeNode[]} line Nodes from the root on.
 * @param {number} [length] The number of moves to take.
 * @returns {Path}
 */
export function pathOf(line, length = line.length) {
  return line.slice(1, length + 1).map(({ move }) => move);
}

/**
 * The number of moves with which both paths start.
 * @param {Path} one
 * @param {Path} other
 */
export function commonLength(one, other) {
  const first = one.findIndex((move, at) => move !== other[at]);
  return first < 0 ? one.length : first;
}

/**
 * @param {Path} one
 * @param {Path} other
 */
export function isSamePath(one, other) {
  return one.length === other.length && commonLength(one, other) === one.length;
}

/**
 * The index in `line` of the node just before the turn that `line[at]` is part of.
 * @param {TreeNode[]} line
 * @param {number} at
 */
export function turnBefore(line, at) {
  return Math.max(0, at - (line[at - 1]?.number === line[at].number ? 2 : 1));
}

/**
 * The index in `line` of the node that ends the next turn, or the current one if `line[at]` is the first of two stones.
 * @param {TreeNode[]} line
 * @param {number} at
 */
export function turnAfter(line, at) {
  const next = Math.min(at + 1, line.length - 1);
  return line[next + 1]?.number === line[next].number ? next + 1 : next;
}

/**
 * The discs or stones of the turn that ends at `line[at]`.
 * @param {TreeNode[]} line
 * @param {number} [at]
 */
export function turnOf(line, at = line.length - 1) {
  return line.slice(turnBefore(line, at) + 1, at + 1).map(({ move }) => move);
}

/**
 * Whether a node is the last of its turn.
 * @param {GameKind} game
 * @param {TreeNode} node
 * @param {Colour | null} turn The side to move after it.
 */
export function endsTurn(game, { colour }, turn) {
  return game === "reversi" || colour !== turn;
}

/**
 * The tree with only the nodes on the way to `path`.
 * @param {TreeNode} root
 * @param {Path} path
 */
export function onlyLine(root, path) {
  const bare = nodesTo(root, path).map((node) => /** @type {TreeNode} */ ({ ...node, children: [] }));
  return bare.reduceRight((child, parent) => ({ ...parent, children: [child] }));
}

/**
 * Replaces the node at `path`. If there is none, or `change` gives the same node, the root stays the same.
 * @param {TreeNode} root
 * @param {Path} path
 * @param {(node: TreeNode) => TreeNode} change
 */
export function changeAt(root, path, change) {
  const nodes = nodesTo(root, path);
  if (nodes.length <= path.length) return root;
  const node = change(nodes[path.length]);
  if (node === nodes[path.length]) return root;
  return nodes.slice(0, -1).reduceRight(
    (fresh, parent) => ({
      ...parent,
      children: parent.children.map((old) => (old.move === fresh.move ? fresh : old)),
    }),
    node,
  );
}

/**
 * Removes the node at `path`, with all after it.
 * @param {TreeNode} root
 * @param {Path} path
 */
export function remove(root, path) {
  return changeAt(root, path.slice(0, -1), (parent) => {
    const children = parent.children.filter(({ move }) => move !== path.at(-1));
    return children.length < parent.children.length ? { ...parent, children } : parent;
  });
}

/**
 * Adds a disc or stone after `path`, unless it is there already, and gives the path to it. A Connect6 turn that the
 * tree has with its stones in the other order is that turn.
 * @param {GameKind} game
 * @param {{ root: TreeNode, path: Path }} place
 * @param {Stone} stone
 */
export function addStone(game, { root, path }, stone) {
  const nodes = nodesTo(root, path);
  const [parent, node] = [nodes.at(-2), nodes[nodes.length - 1]];
  if (childOf(node, stone.move)) return { root, path: [...path, stone.move] };
  const child = newChild(game, node, stone);
  if (child.number === node.number && childOf(childOf(parent, stone.move), node.move)) {
    const isBare = !node.children.length && !node.comment && !node.marks.length;
    return { root: isBare ? remove(root, path) : root, path: [...path.slice(0, -1), stone.move, node.move] };
  }
  const grown = changeAt(root, path, () => ({ ...node, children: [...node.children, child] }));
  return { root: grown, path: [...path, stone.move] };
}

/**
 * Makes the line through `path` the main line. If it leads past the game's end, the game goes on.
 * @param {TreeNode} root
 * @param {Path} path
 */
export function promote(root, path) {
  return path.reduce((tree, move, depth) => {
    return changeAt(tree, path.slice(0, depth), (parent) => {
      const child = childOf(parent, move);
      if (!child || child === nextOf(parent)) return parent;
      const children = [child, ...parent.children.filter((other) => other !== child)];
      return { ...parent, children, result: undefined, resigned: undefined };
    });
  }, root);
}

/**
 * All nodes, each after its parent.
 * @param {TreeNode} root
 * @returns {FlatNode[]}
 */
export function flatten(root) {
  /** @type {{ node: TreeNode, parent?: number }[]} */
  const all = [{ node: root }];
  for (const [parent, { node }] of all.entries()) all.push(...node.children.map((child) => ({ node: child, parent })));
  return all.map(({ node: { move, colour, comment, marks, score, result, resigned }, parent }) => ({
    ...(parent !== undefined && { parent, move, colour }),
    ...(comment && { comment }),
    ...(marks.length && { marks }),
    ...(score && { score }),
    ...(result && { result }),
    ...(resigned && { resigned }),
  }));
}

/**
 * Rebuilds a tree, and gives its root.
 * @param {GameKind} game
 * @param {FlatNode[]} flat
 */
export function unflatten(game, flat) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const { parent = 0, move = "", colour = null, comment = "", marks = [], score, result, resigned } of flat) {
    const bare = nodes.length ? newChild(game, nodes[parent], { move, colour }) : newRoot();
    const node = { ...bare, comment, marks, score, result, resigned };
    nodes[parent]?.children.push(node);
    nodes.push(node);
  }
  return nodes[0];
}
