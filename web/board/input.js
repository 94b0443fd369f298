// Picks a cell of the board by mouse, touch or keyboard.

/** @import { Annotation } from "../base/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Point } from "./geometry.js" */
import { neighbourOf } from "./geometry.js";
import { Gestures, shapeOf } from "./gestures.js";

/**
 * What the page does with the board's input. Cells are numbered as on the board before it is turned.
 * @typedef {object} BoardActions
 * @property {(cell: number) => unknown} pick
 * @property {(from: number, to: number, shape: Annotation["shape"]) => unknown} mark
 * @property {(zoom: number) => unknown} zoom Asks for scenes with this zoom.
 * @property {(cell: number) => unknown} announce Tells a screen reader where the keyboard has moved the cursor.
 * @property {() => boolean} isMarking Whether every tap and drag draws a mark, as the right button does.
 */

/** A finger hides cells narrower than this, so on those the first tap places the cursor and the second plays. */
const MIN_TAP_PIXELS = 26;
/** @type {Record<string, Point>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLElement} frame The board's parent, which takes the keyboard's focus.
 * @param {Board} board
 * @param {BoardActions} actions
 */
export function listenToBoard(frame, board, actions) {
  listenToPointers(frame, board, actions);
  listenToKeys(frame, board, actions);
}

/** @type {typeof listenToBoard} */
function listenToPointers(frame, board, actions) {
  const gestures = new Gestures(frame, board, actions);
  let isTouch = false;
  frame.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
  frame.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || gestures.isActive) return;
    board.moveCursor(actions.isMarking() ? -1 : board.cellAt(event));
  });
  frame.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && board.moveCursor(-1));
  // A click must not focus the board, or the arrow keys would move the cursor and no longer step through the game.
  frame.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  frame.addEventListener("click", (event) => {
    if (gestures.kind !== "press") return;
    const cell = board.cellAt(event);
    const isFirstTap = isTouch && board.cellPixels < MIN_TAP_PIXELS && cell !== board.cursorCell;
    board.moveCursor(isFirstTap ? cell : -1, true);
    if (cell >= 0 && !isFirstTap) actions.pick(cell);
  });
}

/** @type {typeof listenToBoard} */
function listenToKeys(frame, board, actions) {
  const aimAt = (/** @type {number} */ cell) => {
    board.moveCursor(cell, true);
    if (cell >= 0) board.reveal([cell]);
  };
  frame.addEventListener("focus", () => aimAt(board.middleCell));
  frame.addEventListener("blur", () => board.moveCursor(-1));
  frame.addEventListener("keydown", (event) => {
    const cell = board.cursorCell;
    if (event.key in STEPS && board.scene.size) {
      aimAt(cell < 0 ? board.middleCell : neighbourOf(board.scene, cell, STEPS[event.key]));
      actions.announce(board.cursorCell);
    } else if (event.key === "Escape") frame.blur();
    else if (!["Enter", " "].includes(event.key) || cell < 0) return;
    else if (actions.isMarking()) actions.mark(cell, cell, shapeOf(cell, cell, event));
    else actions.pick(cell);
    event.preventDefault();
  });
}
