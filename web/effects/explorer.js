// Asks the explorer about the position on the board, while its tab is open.

/** @import { State } from "../state/state.js" */
/** @import { App } from "./app.js" */
import { isTabShown, keyOf } from "../state/select.js";
import { lineTo } from "../state/study.js";

/** @param {App} app */
export function explore(app) {
  let latest = 0;
  /** @param {State} state */
  const ask = async (state) => {
    const request = ++latest;
    const isWanted = () => request === latest;
    if (!isTabShown(state, "explorer")) return;
    const reply = await app.explorer.explore(lineTo(state.study, state.path), state.explorerFilter, isWanted);
    if (!reply) return;
    const { name, total } = await app.collection.games();
    const isExplored = app.collection.explorerNames?.every((each) => app.explorer.has(each)) ?? reply.hasCollection;
    if (isWanted())
      app.set({
        exploration: {
          found: reply.found,
          files: reply.files,
          key: keyOf(state),
          collection: total > 1 && !isExplored ? name : "",
        },
      });
  };
  app.store.watch(
    (state) => [isTabShown(state, "explorer"), keyOf(state), state.explorerFilter, state.filesVersion, state.attempt],
    (state) => ask(state).catch((error) => app.fail(error)),
  );
}
