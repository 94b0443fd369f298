// Keeps the graph of the chosen repertoire up to date, while its tab is open.

/** @import { State } from "../state/state.js" */
/** @import { App } from "./app.js" */
import { readRepertoire } from "../modes/repertoire.js";
import { preparedColour, repertoireId } from "../state/repertoire.js";
import { isTabShown } from "../state/select.js";

/** @param {App} app */
export function followRepertoire(app) {
  const idOf = (/** @type {State} */ state) => repertoireId(state.study, preparedColour(state));
  let latest = 0;
  app.store.watch(
    (state) => [isTabShown(state, "repertoire"), idOf(state), state.repertoires[idOf(state)]?.root, state.attempt],
    async (state) => {
      const request = ++latest;
      if (!isTabShown(state, "repertoire")) return;
      try {
        const { id, graph } = await readRepertoire(app);
        if (request === latest) app.set({ prepared: { id, graph } });
      } catch (error) {
        if (request === latest) app.set({ prepared: { id: idOf(state), error: /** @type {Error} */ (error).message } });
      }
    },
  );
}
