// Picks a cell of the board by mouse, touch or keyboard.

/** @import { Board } from "./board.js" */

/** Cells smaller than this many pixels take two taps, since a finger hides them. */
const FINGER = 26;
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLElement} frame The board's parent, which takes the keyboard's focus.
 * @param {Board} board
 * @param {(cell: number) => void} pick
 * @param {(cell: number) => void} announce
 */
export function listenToBoard(frame, board, pick, announce) {
  let isTouch = false;
  /** @param {number} cell @param {boolean} isFramed */
  const aim = (cell, isFramed) => {
    frame.classList.toggle("aiming", isFramed);
    board.aim(cell);
  };
  frame.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
  frame.addEventListener("pointermove", (event) => event.pointerType !== "touch" && aim(board.cellAt(event), false));
  frame.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && aim(-1, false));
  // With the focus here the arrow keys would move the cursor, and no longer step through the game.
  frame.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  frame.addEventListener("click", (event) => {
    const cell = board.cellAt(event);
    const needsAim = isTouch && frame.clientWidth / board.scene.size < FINGER && cell !== board.aimed;
    aim(needsAim ? cell : -1, needsAim);
    if (cell >= 0 && !needsAim) pick(cell);
  });
  frame.addEventListener("focus", () => aim(Math.floor(board.scene.size / 2) * (board.scene.size + 1), true));
  frame.addEventListener("blur", () => aim(-1, false));
  frame.addEventListener("keydown", (event) => {
    const { size } = board.scene;
    if (event.key in STEPS) {
      const from = Math.max(0, board.aimed);
      const place = [from % size, Math.floor(from / size)];
      const [column, row] = place.map((at, axis) => Math.max(0, Math.min(size - 1, at + STEPS[event.key][axis])));
      aim(row * size + column, true);
      announce(board.aimed);
    } else if (event.key === "Escape") frame.blur();
    else if (["Enter", " "].includes(event.key) && board.aimed >= 0) pick(board.aimed);
    else return;
    event.preventDefault();
  });
}
