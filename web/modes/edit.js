// The position editor. The engine checks the position when the user has finished.

/** @import { EditState } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
/** @import { Mode } from "./mode.js" */
import { button, html } from "../base/dom.js";
import { emptyGame, gameOf } from "../engine/position.js";
import { newStudy } from "../state/store.js";

const BRUSHES = { X: "Black", O: "White", "-": "Empty" };

/** @param {App} app */
export function startEditing(app) {
  return app.setMode({ name: "edit", cells: app.position.cells, side: app.position.turn ?? "black", brush: "X" });
}

/**
 * @param {App} app
 * @param {EditState} state
 * @returns {Mode}
 */
export function editMode(app, state) {
  const { game, size } = app.study;
  const change = (/** @type {Partial<EditState>} */ changes) => {
    Object.assign(state, changes);
    app.refresh();
  };
  const choice = (/** @type {"brush" | "side"} */ key, /** @type {string} */ label, /** @type {object} */ options) => {
    const option = (/** @type {string[]} */ [value, text]) =>
      button(text, () => change({ [key]: value }), { "aria-pressed": String(state[key] === value) });
    const group = html(
      "div",
      { class: "choice", role: "group", "aria-label": label },
      ...Object.entries(options).map(option),
    );
    return html("div", { class: "field" }, html("span", {}, label), group);
  };
  const reset = async () =>
    change({ cells: (await emptyGame(app.engine, game, size)).board.split(" ")[0], side: "black" });
  const finish = async () => {
    const board = `${state.cells} ${state.side === "black" ? "X" : "O"}`;
    const study = { ...newStudy(await gameOf(app.engine, { game, size, board, moves: [] })), edited: true };
    app.study.mode = null;
    await app.show(study.root, study);
  };

  return {
    showsScores: false,
    locksNavigation: true,
    locksMoves: true,
    scene: () => ({ cells: state.cells, turn: state.side, legal: [], last: [], labels: [], six: [] }),
    onCellPick(cell) {
      const letter = state.cells[cell] === state.brush ? "-" : state.brush;
      change({ cells: state.cells.slice(0, cell) + letter + state.cells.slice(cell + 1) });
    },
    banner: () => [
      html("h2", {}, "Edit the position"),
      choice("brush", "Place", BRUSHES),
      choice("side", "To move", { black: "Black", white: "White" }),
      html(
        "div",
        { class: "buttons" },
        button("Clear", () => change({ cells: "-".repeat(size * size) })),
        button("Usual start", () => app.dispatch(reset)),
        button("Cancel", () => app.setMode(null)),
        button("Done", () => app.dispatch(finish), { class: "primary" }),
      ),
    ],
  };
}
