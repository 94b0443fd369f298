// The list of moves, with passes and comments, and each variation under the move that it replaces.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { Judgement, Path, Study, TreeNode } from "../base/types.js" */
import { displayMove, displayText } from "../base/coordinates.js";
import { colourChip, hint, html } from "../base/dom.js";
import { GLYPHS } from "../base/notation.js";
import { isEqual } from "../state/merge.js";
import { findingsOn } from "../state/reviews.js";
import { passBefore, resultAt } from "../state/study.js";
import { lineThrough, nextOf, pathOf } from "../state/tree.js";

/** Deeper variations are not indented further. */
const MAX_INDENT = 5;

/** @typedef {Pick<Study, "game" | "board" | "root" | "reviews"> & Notation} Listed */
/**
 * A move's button and comment, and the moves after it.
 * @typedef {{ element?: HTMLElement, remark?: HTMLElement, next: Map<string, Entry> }} Entry
 */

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
 * Brings the comments of a drawn tree up to date, and tells whether all else is still listed rightly. Scores and typed
 * letters change a tree many times a second, which is too often to list a large one anew.
 * @param {Entry | undefined} entry
 * @param {TreeNode} drawn
 * @param {TreeNode} node
 * @returns {boolean}
 */
function refresh(entry, drawn, node) {
  if (drawn === node) return true;
  const looks = (/** @type {TreeNode} */ each) => [
    each.move,
    !each.comment,
    !each.marks.length,
    each.children.length,
    resultAt(each),
  ];
  if (!isEqual(looks(drawn), looks(node))) return false;
  if (entry?.remark && drawn.comment !== node.comment) entry.remark.textContent = node.comment;
  return node.children.every((child, at) => refresh(entry?.next.get(child.move), drawn.children[at], child));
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
    const isSameGame = drawn?.board === board && drawn.game === game && drawn.reviews === reviews;
    if (isSameGame && drawn.coordinates === study.coordinates && refresh(this.#entries, drawn.root, root)) return;
    this.#entries = { next: new Map() };
    this.element.className = game;
    /** @type {(path: Path, depth: number) => Stretch} */
    const stretchAt = (path, depth) => {
      const line = lineThrough(root, path);
      return { line, ...findingsOn(reviews, pathOf(line)), from: Math.max(1, path.length), depth, isBranch: depth > 0 };
    };
    const blocks = document.createDocumentFragment();
    if (root.comment) blocks.append((this.#entries.remark = remark(root.comment)));
    if (!root.children.length) blocks.append(hint("No moves yet."));
    const stack = root.children.length ? [stretchAt([], 0)] : [];
    for (let stretch = stack.pop(); stretch; stretch = stack.pop()) {
      const { line, from, depth } = stretch;
      const isFork = (/** @type {TreeNode} */ node, /** @type {number} */ at) =>
        at >= from && line[at - 1].children.length > 1 && nextOf(line[at - 1]) === node;
      const found = line.findIndex(isFork);
      // Moves after a game's end are listed as variations of a move that is not there.
      const fork = found < 0 ? line.length : found;
      blocks.append(this.#block(study, stretch, Math.min(fork, line.length - 1)));
      if (fork < line.length) stack.push({ ...stretch, from: fork + 1, isBranch: false });
      const others = line[fork - 1].children.filter((child) => child !== line[fork]).reverse();
      if (found < 0 && others.length) blocks.append(hint(resultAt(line[fork - 1])));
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
      entry.element = this.#button(study, node, judgements[at], isNewTurn, () => this.pick(pathOf(line, at)));
      block.lastElementChild?.append(entry.element);
      if (node.comment) block.append((entry.remark = remark(node.comment)));
    }
    return block;
  }

  /**
   * @param {Notation} notation
   * @param {TreeNode} node
   * @param {Judgement | undefined} judgement
   * @param {boolean} isNewTurn
   * @param {() => unknown} click
   */
  #button(notation, node, judgement, isNewTurn, click) {
    const { mark, text } = judgement ?? {};
    const kinds = ["move", mark, node.marks.length && "marked"].filter(Boolean).join(" ");
    return html(
      "button",
      { type: "button", class: kinds, title: text && displayText(text, notation), tabindex: -1, click },
      isNewTurn && html("small", {}, String(node.number)),
      isNewTurn && colourChip(node.colour),
      displayMove(node.move, notation),
      mark && html("b", {}, GLYPHS[mark]),
    );
  }
}
