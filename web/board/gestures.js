// Drags on the board: drawing a mark, panning and pinching.

/** @import { Annotation } from "../base/types.js" */
/** @import { Board } from "./board.js" */
/** @import { BoardActions } from "./input.js" */
import { moveAt } from "../base/notation.js";

/** How far a press may wander, in pixels, and still be a click or a tap. */
const SLOP = { mouse: 6, touch: 10 };
const RIGHT_BUTTON = 2;
/** The pixels of Ctrl+wheel that double the zoom, and the most that one event counts for. */
const WHEEL = { doubling: 100, most: 30 };
const PIXELS_PER_LINE = 30;

/**
 * @param {number} from
 * @param {number} to
 * @param {MouseEvent | KeyboardEvent} keys
 * @returns {Annotation["shape"]}
 */
export function shapeOf(from, to, { shiftKey, ctrlKey, altKey }) {
  return from !== to ? "arrow" : shiftKey ? "square" : ctrlKey ? "triangle" : altKey ? "cross" : "circle";
}

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

export class Gestures {
  /** @type {Map<number, PointerEvent>} Where each pointer that is down was last acted on. */
  #pointers = new Map();
  /** The cell on which the mark being drawn began. */
  #from = -1;
  /** @type {"press" | "mark" | "pan"} What the latest press turned out to be. */
  kind = "press";

  /**
   * @param {HTMLElement} frame
   * @param {Board} board
   * @param {BoardActions} actions
   */
  constructor(frame, board, actions) {
    this.frame = frame;
    this.board = board;
    this.actions = actions;
    frame.toggleAttribute("data-gestures", true);
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#move(event));
    frame.addEventListener("pointerup", (event) => this.#release(event));
    frame.addEventListener("pointercancel", (event) => this.#release(event));
    frame.addEventListener("contextmenu", (event) => event.preventDefault());
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // `touch-action` is fixed before the finger lands, so it cannot tell a swipe from a mark or a pinch.
    const holdPage = (/** @type {TouchEvent} */ event) => {
      if (this.kind !== "press" && event.cancelable) event.preventDefault();
    };
    frame.addEventListener("touchmove", holdPage, { passive: false });
  }

  get isActive() {
    return this.#pointers.size > 0 && this.kind !== "press";
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 && event.button !== RIGHT_BUTTON) return;
    if (event.isPrimary) this.#pointers.clear();
    this.#pointers.set(event.pointerId, event);
    this.frame.setPointerCapture(event.pointerId);
    if (this.#pointers.size > 1) return this.#startPan();
    this.kind = event.button === RIGHT_BUTTON || this.actions.isMarking() ? "mark" : "press";
    if (this.kind !== "mark") return;
    this.#from = this.board.cellAt(event);
    this.#sketch(event);
  }

  #startPan() {
    this.kind = "pan";
    this.frame.toggleAttribute("data-panning", true);
    this.board.sketch(null);
    this.board.moveCursor(-1);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    if (this.kind === "mark") return this.#sketch(event);
    if (this.kind === "press") {
      const slop = event.pointerType === "mouse" ? SLOP.mouse : SLOP.touch;
      if (this.board.zoom === 1 || distance(before, event) < slop) return;
      this.#startPan();
    }
    this.#pointers.set(event.pointerId, event);
    const count = this.#pointers.size;
    this.board.pan([(event.clientX - before.clientX) / count, (event.clientY - before.clientY) / count]);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (!other || !distance(before, other)) return;
    const middle = { clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 };
    this.actions.zoom(this.board.requestZoom(distance(event, other) / distance(before, other), middle));
  }

  /** @param {PointerEvent} event */
  #sketch(event) {
    const { board } = this;
    const [from, to] = [this.#from, board.cellAt(event)];
    const isOnBoard = from >= 0 && to >= 0;
    board.moveCursor(isOnBoard && event.pointerType === "touch" ? to : -1, true);
    if (!isOnBoard) return board.sketch(null);
    board.sketch({ shape: shapeOf(from, to, event), at: moveAt(board.scene, from), to: moveAt(board.scene, to) });
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    if (!this.#pointers.size) this.frame.toggleAttribute("data-panning", false);
    if (this.kind !== "mark") return;
    this.board.sketch(null);
    this.board.moveCursor(-1);
    const [from, to] = [this.#from, this.board.cellAt(event)];
    if (event.type === "pointerup" && from >= 0 && to >= 0) this.actions.mark(from, to, shapeOf(from, to, event));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? -1 : -PIXELS_PER_LINE;
    const [x, y] = [event.deltaX * scale, event.deltaY * scale];
    if (event.ctrlKey) {
      const pixels = Math.sign(y) * Math.min(Math.abs(y), WHEEL.most);
      this.actions.zoom(this.board.requestZoom(2 ** (pixels / WHEEL.doubling), event));
    } else if (!this.board.pan([x, y])) return;
    event.preventDefault();
  }
}
