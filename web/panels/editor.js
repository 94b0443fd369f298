// The screen of the position editor.

/** @import { Edit, Setup } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { choice } from "../base/dialog.js";
import { button, iconButton } from "../base/dom.js";
import { COLOURS, colourName } from "../base/notation.js";
import { cancelEditing, finishEditing, setUpStart } from "../modes/edit.js";
import { travel } from "../modes/study.js";

/** @type {[string, string][]} */
const BRUSHES = Object.entries({ X: "Black", O: "White", "-": "Empty" });

/**
 * @param {App} app
 * @param {State} state
 * @param {Edit} edit
 */
export function editorScreen(app, { study }, edit) {
  const { setup, brush, past } = edit;
  const setUp = (/** @type {Partial<Setup>} */ changes) => app.dispatch({ type: "setUp", setup: changes });
  const setBrush = (/** @type {string} */ chosen) => {
    const { mode } = app.state;
    if (mode?.name === "edit") app.set({ mode: { ...mode, brush: chosen } });
  };
  const status = [
    choice("Place", BRUSHES, brush, setBrush),
    choice(
      "To move",
      COLOURS.map((side) => [side, colourName(side)]),
      setup.side,
      (side) => setUp({ side }),
    ),
    study.game === "connect6" &&
      choice(
        "Stones left",
        [1, 2].map((count) => [count, String(count)]),
        setup.stonesLeft,
        (stonesLeft) => setUp({ stonesLeft }),
      ),
  ];
  const actions = [
    iconButton("undo", "Undo (Ctrl+Z)", () => travel(app, "undo"), { disabled: !past.length, class: "square step" }),
    button("Clear", () => setUp({ cells: "-".repeat(study.size ** 2) })),
    button("Reset", () => setUpStart(app), { title: "The usual start" }),
    button("Cancel", () => cancelEditing(app)),
    button("Done", () => finishEditing(app), { class: "primary" }),
  ];
  return { status, actions };
}
