// The list of moves, with passes and comments, and each variation under the move that it replaces.

/** @import { Judgement, Path, Study, TreeNode } from "../base/types.js" */
import { colourChip, hint, html } from "../base/dom.js";
import { GLYPHS, displayMove } from "../base/notation.js";
import { findingsOn } from "../state/reviews.js";
import { passBefore } from "../state/study.js";
import { lineThrough, pathOf } from "../state/tree.js";

/** Deeper variations are not indented further. */
const MAX_INDENT = 5;

/** @typedef {Pick<Study, "game" | "board" | "root" | "reviews">} Listed */
/** A move's button, and the moves after it. @typedef {{ element?: HTMLElement, next: Map<string, Entry> }} Entry */

/**
 * A stretch of one line that no variation interrupts.
 * @typedef {object} Stretch
 * @property {TreeNode[]} line
 * @property {(Judgement | undefined)[]} judgements
 * @property {number} from An index into the line.
 * @property {number} depth How many variations deep it is.
 * @property {boolean} isBranch Whether it starts a variation.
 */

/**
 * Whether two trees are listed alike. Scores, which change all the time, are not listed.
 * @param {TreeNode} one
 * @param {TreeNode} other
 * @returns {boolean}
 */
function looksSame(one, other) {
  if (one === other) return true;
  const isSame = one.move === other.move && one.comment === other.comment && one.marks === other.marks;
  const { children } = other;
  return (
    isSame &&
    one.children.length === children.length &&
    one.children.every((child, at) => looksSame(child, children[at]))
  );
}

/** @param {string} text */
function remark(text) {
  return html("p", { class: "remark" }, text);
}

export class MoveList {
  /** @type {Listed | null} */
  #drawn = null;
  /** @type {Entry} */
  #entries = { next: new Map() };
  /** @type {HTMLElement | undefined} */
  #selected;

  /**
   * @param {HTMLElement} element
   * @param {(path: Path) => unknown} pick
   */
  constructor(element, pick) {
    this.element = element;
    this.pick = pick;
  }

  /** @param {Listed} study */
  draw(study) {
    const [drawn, { game, board, root, reviews }] = [this.#drawn, study];
    this.#drawn = study;
    if (drawn?.board === board && drawn.game === game && drawn.reviews === reviews && looksSame(drawn.root, root))
      return;
    this.#entries = { next: new Map() };
    this.element.className = game;
    /** @type {(path: Path, depth: number) => Stretch} */
    const stretchAt = (path, depth) => {
      const line = lineThrough(root, path);
      return { line, ...findingsOn(reviews, pathOf(line)), from: Math.max(1, path.length), depth, isBranch: depth > 0 };
    };
    const blocks = document.createDocumentFragment();
    if (root.comment) blocks.append(remark(root.comment));
    if (!root.children.length) blocks.append(hint("No moves yet."));
    const stack = root.children.length ? [stretchAt([], 0)] : [];
    for (let stretch = stack.pop(); stretch; stretch = stack.pop()) {
      const { line, from, depth } = stretch;
      const isFork = (/** @type {TreeNode} */ node, /** @type {number} */ at) =>
        at >= from && line[at - 1].children.length > 1 && line[at - 1].children[0] === node;
      const fork = line.findIndex(isFork);
      blocks.append(this.#block(study, stretch, fork < 0 ? line.length - 1 : fork));
      if (fork < 0) continue;
      if (fork + 1 < line.length) stack.push({ ...stretch, from: fork + 1, isBranch: false });
      const others = line[fork - 1].children.slice(1).reverse();
      stack.push(...others.map(({ move }) => stretchAt([...pathOf(line, fork - 1), move], depth + 1)));
    }
    this.element.replaceChildren(blocks);
  }

  /** @param {Path} path */
  select(path) {
    const { element } = this.#entryAt(path);
    if (element === this.#selected) return;
    this.#selected?.removeAttribute("aria-current");
    this.#selected = element;
    element?.setAttribute("aria-current", "step");
    // Scroll only the list. `scrollIntoView` would scroll the page too, and move the board off a small screen.
    const { scrollTop, clientHeight } = this.element;
    const [top, room] = [element?.offsetTop ?? 0, element?.offsetHeight ?? 0];
    this.element.scrollTop = Math.min(top - room, Math.max(top + 2 * room - clientHeight, scrollTop));
  }

  /**
   * @param {Path} path
   * @param {Entry} [from]
   */
  #entryAt(path, from = this.#entries) {
    return path.reduce((entry, move) => {
      /** @type {Entry} */
      const next = entry.next.get(move) ?? { next: new Map() };
      entry.next.set(move, next);
      return next;
    }, from);
  }

  /**
   * @param {Listed} study
   * @param {Stretch} stretch
   * @param {number} to The index of its last node.
   */
  #block(study, { line, judgements, from, depth, isBranch }, to) {
    const block = html("div", { class: `stretch${depth ? " variation" : ""}${isBranch ? " branch" : ""}` });
    block.style.setProperty("--depth", String(Math.min(depth, MAX_INDENT)));
    let entry = this.#entryAt(pathOf(line, from - 1));
    for (let at = from; at <= to; at++) {
      const node = line[at];
      const passer = passBefore(study, line[at - 1], node);
      if (passer) block.append(html("span", { class: "pass" }, html("small"), colourChip(passer), "pass"));
      const isNewTurn = !block.lastElementChild?.matches(".turn") || line[at - 1].number !== node.number;
      if (isNewTurn) block.append(html("span", { class: "turn" }));
      entry = this.#entryAt([node.move], entry);
      entry.element = this.#button(node, judgements[at], isNewTurn, () => this.pick(pathOf(line, at)));
      block.lastElementChild?.append(entry.element);
      if (node.comment) block.append(remark(node.comment));
    }
    return block;
  }

  /**
   * @param {TreeNode} node
   * @param {Judgement | undefined} judgement
   * @param {boolean} isNewTurn
   * @param {() => unknown} click
   */
  #button(node, judgement, isNewTurn, click) {
    const { mark, text } = judgement ?? {};
    const kinds = ["move", mark, node.marks.length && "marked"].filter(Boolean).join(" ");
    return html(
      "button",
      { type: "button", class: kinds, title: text, tabindex: -1, click },
      isNewTurn && html("small", {}, String(node.number)),
      isNewTurn && colourChip(node.colour),
      displayMove(node.move),
      mark && html("b", {}, GLYPHS[mark]),
    );
  }
}
