// Starts the study page.

import { App, studyOfTab } from "./app.js";
import { connectControls } from "./controls.js";
import { byId, html } from "./dom.js";
import { Disconnected, Engine } from "./engine.js";
import { gamesDialog } from "./open.js";
import { describe, emptyGame, lineTo } from "./position.js";
import { newStudy, revive, storedStudies } from "./store.js";

/**
 * The latest work, or an empty board if there is none that can be read.
 * @param {Engine} engine
 * @param {ReturnType<typeof studyOfTab>} stored
 * @returns {Promise<App>}
 */
async function resume(engine, stored) {
  try {
    const study = stored ? revive(stored) : newStudy(await emptyGame(engine, "reversi", 8));
    return new App(engine, study, await describe(engine, lineTo(study, study.node)));
  } catch (error) {
    if (!stored || error instanceof Disconnected) throw error;
    return resume(engine, undefined);
  }
}

/**
 * Opens the file that was named on the command line, if there is one.
 * @param {App} app
 */
async function openNamedFile(app) {
  const { games, total } = await app.library.games(1, "");
  const first = games.find(({ error }) => !error);
  if (app.library.isNamed && first) await app.open(await app.library.pick(first.number));
  if (app.library.isNamed && total > 1) gamesDialog(app);
}

async function main() {
  const reloaded = studyOfTab();
  const app = await resume(new Engine(), reloaded ?? storedStudies()[0]);
  connectControls(app);
  addEventListener("pagehide", () => app.store());
  // A hidden tab needs no scores, and a phone may drop it without notice.
  document.addEventListener("visibilitychange", () => (document.hidden && app.store(), app.refresh()));
  app.refresh();
  if (!reloaded) await app.act(() => openNamedFile(app));
  if (!app.reviewer.running) app.reviewIfNew();
  document.body.ariaBusy = null;
}

main().catch((error) => byId("notice").append(html("p", { class: "failure" }, error.message)));
