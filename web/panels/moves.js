// The list of moves, with each variation under the move that it replaces.

/** @import { GameKind, TreeNode } from "../base/types.js" */
import { colourChip, html } from "../base/dom.js";
import { GLYPHS, displayMove } from "../base/notation.js";
import { allNodes } from "../state/tree.js";

/** Deeper variations are not indented further. */
const MAX_INDENT = 5;

export class MoveList {
  /** @type {Map<TreeNode, HTMLElement>} */
  #entries = new Map();
  /** The values that the list was last built from. It is built again only if one changes. @type {unknown[]} */
  #inputs = [];

  /**
   * @param {HTMLElement} element
   * @param {(node: TreeNode) => void} pick
   */
  constructor(element, pick) {
    this.element = element;
    this.pick = pick;
  }

  /**
   * @param {GameKind} game
   * @param {TreeNode} root
   */
  draw(game, root) {
    const inputs = allNodes(root).flatMap((node) => [node, node.judgement, !node.comment]);
    if (inputs.length === this.#inputs.length && inputs.every((input, at) => input === this.#inputs[at])) return;
    this.#inputs = inputs;
    this.#entries.clear();
    this.element.className = game;
    const blocks = document.createDocumentFragment();
    const stack = root.children.slice(0, 1).map((node) => ({ node, depth: 0, isContinuation: true }));
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { depth, isContinuation } = next;
      const block = html("div", {
        class: `run depth-${Math.min(depth, MAX_INDENT)}${isContinuation ? "" : " branch"}`,
      });
      blocks.append(block);
      for (let node = next.node; node; node = node.children[0]) {
        const isNewTurn = !block.lastElementChild || node.parent?.number !== node.number;
        if (isNewTurn) block.append(html("span", { class: "turn" }));
        block.lastElementChild?.append(this.#entry(node, isNewTurn));
        const [main, ...others] = node.parent?.children ?? [];
        if (node !== main || !others.length) continue;
        stack.push(...node.children.slice(0, 1).map((child) => ({ node: child, depth, isContinuation: true })));
        stack.push(...others.reverse().map((other) => ({ node: other, depth: depth + 1, isContinuation: false })));
        break;
      }
    }
    if (!root.children.length) blocks.append(html("p", { class: "hint" }, "No moves yet."));
    this.element.replaceChildren(blocks);
  }

  /** @param {TreeNode | null} node */
  select(node) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const entry = node && this.#entries.get(node);
    if (!entry) return;
    entry.setAttribute("aria-current", "step");
    // Scroll only the list. `scrollIntoView` would scroll the page too, and move the board off a small screen.
    const { scrollTop, clientHeight } = this.element;
    const [top, room] = [entry.offsetTop, entry.offsetHeight];
    this.element.scrollTop = Math.min(top - room, Math.max(top + 2 * room - clientHeight, scrollTop));
  }

  /**
   * @param {TreeNode} node
   * @param {boolean} isNewTurn
   */
  #entry(node, isNewTurn) {
    const { mark, text } = node.judgement ?? {};
    const kinds = ["move", mark, node.comment && "commented"].filter(Boolean).join(" ");
    const entry = html(
      "button",
      { type: "button", class: kinds, title: text, tabindex: -1, click: () => this.pick(node) },
      isNewTurn && html("small", {}, String(node.number)),
      isNewTurn && colourChip(node.colour),
      displayMove(node.move),
      mark && html("b", {}, GLYPHS[mark]),
    );
    this.#entries.set(node, entry);
    return entry;
  }
}
