// The tabs beside the board: the engine's lines, the book, the explorer, the repertoire and the review.

/** @import { Child } from "../base/dom.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { button, byId, setChildren } from "../base/dom.js";
import { candidatesOf, keyOf, positionOf } from "../state/select.js";
import { whenChanged } from "../state/store.js";
import { explorerControls, explorerTab } from "./explorer.js";
import { bookTab, engineTab } from "./lines.js";
import { repertoireTab } from "./repertoire.js";
import { reviewTab } from "./review.js";

/**
 * @typedef {object} Tab
 * @property {string} title
 * @property {(app: App, state: State) => Child[]} draw
 * @property {(state: State) => unknown[]} inputs What it shows, besides the position.
 */

/** @type {Record<string, Tab>} */
const TABS = {
  engine: {
    title: "Engine",
    draw: engineTab,
    inputs: (state) => [state.analysis, candidatesOf(state).length, state.settings, state.engineError],
  },
  book: { title: "Book", draw: bookTab, inputs: () => [] },
  explorer: { title: "Explorer", draw: explorerTab, inputs: ({ exploration }) => [exploration] },
  repertoire: {
    title: "Repertoire",
    draw: repertoireTab,
    inputs: (state) => [
      state.prepared,
      state.repertoires,
      Boolean(state.deepening),
      state.settings,
      state.study.id,
      state.study.root.children.length,
    ],
  },
  review: { title: "Review", draw: reviewTab, inputs: ({ study, reviewing }) => [reviewing ?? study] },
};

/**
 * Sets up the tabs, and gives the function that draws them.
 * @param {App} app
 */
export function tabs(app) {
  const buttons = Object.entries(TABS).map(([tab, { title }]) =>
    button(title, () => app.dispatch({ type: "configure", settings: { tab } }), { role: "tab", id: `tab-${tab}` }),
  );
  setChildren(byId("tabs"), buttons);
  setChildren(byId("explorer-controls"), explorerControls(app));
  byId("panel").addEventListener("pointerleave", () => app.state.preview && app.set({ preview: null }));
  const tabOf = (/** @type {State} */ { settings }) => TABS[settings.tab] ?? TABS.engine;
  return whenChanged(
    (/** @type {State} */ state) => [
      tabOf(state),
      keyOf(state),
      positionOf(state),
      Boolean(state.reviewing),
      state.settings.coordinates,
      ...tabOf(state).inputs(state),
    ],
    (state) => {
      const tab = tabOf(state);
      Object.values(TABS).forEach((each, at) => buttons[at].setAttribute("aria-selected", String(each === tab)));
      byId("tab-review").classList.toggle("busy", state.reviewing !== null);
      byId("explorer-controls").hidden = tab !== TABS.explorer;
      setChildren(byId("panel"), tab.draw(app, state));
    },
  );
}
