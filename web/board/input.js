// Picks a cell of the board by mouse, touch or keyboard.

/** @import { Board } from "./board.js" */

/** A finger hides cells narrower than this, so on those the first tap places the cursor and the second plays. */
const MIN_TAP_PIXELS = 26;
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLElement} frame The board's parent, which takes the keyboard's focus.
 * @param {Board} board
 * @param {(cell: number) => void} pick
 * @param {(cell: number) => void} announce Tells a screen reader where the keyboard has moved the cursor.
 */
export function listenToBoard(frame, board, pick, announce) {
  let isTouch = false;
  /** @param {number} cell @param {boolean} isOutlined */
  const moveCursor = (cell, isOutlined) => {
    frame.classList.toggle("cursor-shown", isOutlined);
    board.moveCursor(cell);
  };
  frame.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
  frame.addEventListener(
    "pointermove",
    (event) => event.pointerType !== "touch" && moveCursor(board.cellAt(event), false),
  );
  frame.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && moveCursor(-1, false));
  // A click must not focus the board, or the arrow keys would move the cursor and no longer step through the game.
  frame.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  frame.addEventListener("click", (event) => {
    const cell = board.cellAt(event);
    const isFirstTap = isTouch && frame.clientWidth / board.scene.size < MIN_TAP_PIXELS && cell !== board.cursorCell;
    moveCursor(isFirstTap ? cell : -1, isFirstTap);
    if (cell >= 0 && !isFirstTap) pick(cell);
  });
  frame.addEventListener("focus", () => moveCursor(Math.floor(board.scene.size / 2) * (board.scene.size + 1), true));
  frame.addEventListener("blur", () => moveCursor(-1, false));
  frame.addEventListener("keydown", (event) => {
    const { size } = board.scene;
    if (event.key in STEPS) {
      const from = Math.max(0, board.cursorCell);
      const place = [from % size, Math.floor(from / size)];
      const [column, row] = place.map((at, axis) => Math.max(0, Math.min(size - 1, at + STEPS[event.key][axis])));
      moveCursor(row * size + column, true);
      announce(board.cursorCell);
    } else if (event.key === "Escape") frame.blur();
    else if (["Enter", " "].includes(event.key) && board.cursorCell >= 0) pick(board.cursorCell);
    else return;
    event.preventDefault();
  });
}
