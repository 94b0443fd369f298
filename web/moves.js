// The list of moves, with each variation under the move that it replaces.

/** @import { Kind, Node } from "./types.js" */
import { disc, html } from "./dom.js";
import { GLYPHS, spell } from "./notation.js";
import { allNodes } from "./tree.js";

/** Deeper variations are not indented further. */
const DEEPEST = 5;

export class MoveList {
  /** @type {Map<Node, HTMLElement>} */
  #entries = new Map();
  /** All that the entries were drawn from. @type {unknown[]} */
  #looks = [];

  /**
   * @param {HTMLElement} element
   * @param {(node: Node) => void} pick
   */
  constructor(element, pick) {
    this.element = element;
    this.pick = pick;
  }

  /**
   * @param {Kind} game
   * @param {Node} root
   */
  draw(game, root) {
    // Stepping through a large tree must not build it again.
    const looks = allNodes(root).flatMap((node) => [node, node.judgement, !node.comment]);
    if (looks.length === this.#looks.length && looks.every((look, at) => look === this.#looks[at])) return;
    this.#looks = looks;
    this.#entries.clear();
    this.element.className = game;
    const blocks = document.createDocumentFragment();
    const waiting = root.children.slice(0, 1).map((node) => ({ node, depth: 0, isSequel: true }));
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { depth, isSequel } = next;
      const block = html("div", { class: `run depth-${Math.min(depth, DEEPEST)}${isSequel ? "" : " branch"}` });
      blocks.append(block);
      for (let node = next.node; node; node = node.children[0]) {
        const isNewTurn = !block.lastElementChild || node.parent?.number !== node.number;
        if (isNewTurn) block.append(html("span", { class: "turn" }));
        block.lastElementChild?.append(this.#entry(node, isNewTurn));
        const [main, ...others] = node.parent?.children ?? [];
        if (node !== main || !others.length) continue;
        waiting.push(...node.children.slice(0, 1).map((child) => ({ node: child, depth, isSequel: true })));
        waiting.push(...others.reverse().map((other) => ({ node: other, depth: depth + 1, isSequel: false })));
        break;
      }
    }
    if (!root.children.length) blocks.append(html("p", { class: "hint" }, "No moves yet."));
    this.element.replaceChildren(blocks);
  }

  /** @param {Node | null} node */
  select(node) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const entry = node && this.#entries.get(node);
    if (!entry) return;
    entry.setAttribute("aria-current", "step");
    // scrollIntoView would also move the board off a small screen.
    const { scrollTop, clientHeight } = this.element;
    const [top, room] = [entry.offsetTop, entry.offsetHeight];
    this.element.scrollTop = Math.min(top - room, Math.max(top + 2 * room - clientHeight, scrollTop));
  }

  /**
   * @param {Node} node
   * @param {boolean} isNewTurn
   */
  #entry(node, isNewTurn) {
    const { mark, text } = node.judgement ?? {};
    const kinds = ["move", mark, node.comment && "commented"].filter(Boolean).join(" ");
    const entry = html(
      "button",
      { type: "button", class: kinds, title: text, tabindex: -1, click: () => this.pick(node) },
      isNewTurn && html("small", {}, String(node.number)),
      isNewTurn && disc(node.colour),
      spell(node.move),
      mark && html("b", {}, GLYPHS[mark]),
    );
    this.#entries.set(node, entry);
    return entry;
  }
}
