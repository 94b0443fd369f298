// The entry point of the study page.

import { byId, html } from "../base/dom.js";
import { Disconnected, Engine } from "../engine/engine.js";
import { describePosition, emptyGame, lineTo } from "../engine/position.js";
import { gamesDialog } from "../panels/open.js";
import { newStudy, restoreStudy, storedStudies, studyOfTab } from "../state/store.js";
import { App } from "./app.js";
import { connectControls } from "./controls.js";

/**
 * Creates the `App` with the study `stored` on the board, or with a new game if `stored` is missing or unreadable.
 * @param {Engine} engine
 * @param {ReturnType<typeof studyOfTab>} stored
 * @returns {Promise<App>}
 */
async function resume(engine, stored) {
  try {
    const study = stored ? restoreStudy(stored) : newStudy(await emptyGame(engine, "reversi", 8));
    return new App(engine, study, await describePosition(engine, lineTo(study, study.node)));
  } catch (error) {
    if (!stored || error instanceof Disconnected) throw error;
    return resume(engine, undefined);
  }
}

/**
 * Opens the file that was named on the command line, if there is one.
 * @param {App} app
 */
async function openCommandLineFile(app) {
  const { games, total } = await app.library.games(1, "");
  const first = games.find(({ error }) => !error);
  if (app.library.isFromCommandLine && first) await app.open(await app.library.pick(first.number));
  if (app.library.isFromCommandLine && total > 1) gamesDialog(app);
}

async function main() {
  const reloaded = studyOfTab();
  const app = await resume(new Engine(), reloaded ?? storedStudies()[0]);
  connectControls(app);
  addEventListener("pagehide", () => app.store());
  // A hidden tab stops searching, and stores its study since a phone may discard the tab without notice.
  document.addEventListener("visibilitychange", () => (document.hidden && app.store(), app.refresh()));
  app.refresh();
  if (!reloaded) await app.dispatch(() => openCommandLineFile(app));
  if (!app.reviewer.running) app.reviewIfNew();
  document.body.ariaBusy = null;
}

main().catch((error) => byId("notice").append(html("p", { class: "failure" }, error.message)));
