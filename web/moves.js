// The list of moves, with each variation under the move that it replaces.

/** @import { Node } from "./types.js" */
import { disc, html } from "./dom.js";
import { GLYPHS, spell } from "./notation.js";

/** Deeper variations are not indented further. */
const DEEPEST = 5;

export class MoveList {
  /** @type {Map<Node, HTMLElement>} */
  #entries = new Map();

  /**
   * @param {HTMLElement} element
   * @param {(node: Node) => void} pick
   */
  constructor(element, pick) {
    this.element = element;
    this.pick = pick;
  }

  /** @param {Node} root */
  draw(root) {
    this.#entries.clear();
    const blocks = document.createDocumentFragment();
    const waiting = root.children.slice(0, 1).map((node) => ({ node, depth: 0, isSequel: true }));
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { depth, isSequel } = next;
      const block = html("div", { class: `run depth-${Math.min(depth, DEEPEST)}${isSequel ? "" : " branch"}` });
      blocks.append(block);
      for (let node = next.node; node; node = node.children[0]) {
        block.append(this.#entry(node, block.childElementCount === 0));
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
   * @param {boolean} isFirst
   */
  #entry(node, isFirst) {
    const { mark, text } = node.judgement ?? {};
    const isNumbered = isFirst || node.parent?.number !== node.number;
    const kinds = ["move", mark, node.comment && "commented"].filter(Boolean).join(" ");
    const entry = html(
      "button",
      { type: "button", class: kinds, title: text, tabindex: -1, click: () => this.pick(node) },
      html("small", {}, isNumbered && String(node.number)),
      disc(node.colour),
      spell(node.move),
      mark && html("b", {}, GLYPHS[mark]),
    );
    this.#entries.set(node, entry);
    return entry;
  }
}
