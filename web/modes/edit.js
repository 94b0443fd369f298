// The commands of the position editor. The engine checks the position when the user has finished.

/** @import { App } from "../effects/app.js" */
import { emptyGame, gameOf } from "../engine/position.js";
import { newStudy } from "../state/study.js";

/** @param {App} app */
export function startEditing(app) {
  return app.run(async () => {
    const { cells, turn, stonesLeft } = await app.position();
    const { mode } = app.state;
    if (mode?.name === "edit") return;
    const setup = { cells, side: turn ?? "black", stonesLeft };
    app.set({ mode: { name: "edit", setup, brush: "X", past: [], future: [], previous: mode } });
  });
}

/**
 * Puts the brush's colour on a cell, or clears a cell that has it.
 * @param {App} app
 * @param {number} cell
 */
export function paint(app, cell) {
  const { mode } = app.state;
  if (mode?.name !== "edit") return;
  const { cells } = mode.setup;
  const letter = cells[cell] === mode.brush ? "-" : mode.brush;
  app.dispatch({ type: "setUp", setup: { cells: cells.slice(0, cell) + letter + cells.slice(cell + 1) } });
}

/** @param {App} app */
export function setUpStart(app) {
  return app.run(async () => {
    const { game, size } = app.state.study;
    const [cells] = (await emptyGame(app.engine, game, size)).board.split(" ");
    app.dispatch({ type: "setUp", setup: { cells, side: "black", stonesLeft: 1 } });
  });
}

/** @param {App} app */
export function cancelEditing(app) {
  const { mode } = app.state;
  if (mode?.name === "edit") app.set({ mode: mode.previous });
}

/**
 * Opens the position as a study of its own.
 * @param {App} app
 */
export function finishEditing(app) {
  return app.run(async () => {
    const { mode, study } = app.state;
    if (mode?.name !== "edit") return;
    const { cells, side, stonesLeft } = mode.setup;
    const board = [cells, side === "black" ? "X" : "O", ...(study.game === "connect6" ? [stonesLeft] : [])].join(" ");
    const tree = await gameOf(app.engine, { game: study.game, size: study.size, board, moves: [] });
    app.dispatch({ type: "open", study: { ...newStudy(tree), changed: Date.now() } });
  });
}
