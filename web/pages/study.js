// The entry point of the study page.

import { describePositions, findResults, search } from "../effects/analysis.js";
import { App } from "../effects/app.js";
import { runDrill } from "../effects/drill.js";
import { explore } from "../effects/explorer.js";
import { persist, storedSettings } from "../effects/persistence.js";
import { runPractice } from "../effects/practice.js";
import { followRepertoire } from "../effects/repertoire.js";
import { reviewOpenedGames } from "../effects/review.js";
import { positionOf } from "../state/select.js";
import { initialState } from "../state/state.js";
import { connectControls } from "./controls.js";
import { bannerView } from "./notices.js";
import { openFirstStudy, openHandedFiles } from "./start.js";
import { startDrawing } from "./view.js";

const app = new App({ ...initialState(storedSettings()), isVisible: !document.hidden });
document.documentElement.dataset.theme = app.state.settings.theme;
app.store.subscribe(bannerView(app));
addEventListener("online", () => app.dispatch({ type: "retry" }));
// The engine starts while the library is read.
app.engine.ask("name").catch(() => {});

for (let isOpen = false; !isOpen;) {
  const { attempt } = app.state;
  try {
    await openFirstStudy(app);
    isOpen = true;
  } catch (error) {
    app.set({ engineError: /** @type {Error} */ (error).message });
    await app.store.until((state) => state.attempt > attempt);
  }
}

for (const effect of [persist, describePositions, findResults, search, reviewOpenedGames]) effect(app);
for (const effect of [explore, followRepertoire, runPractice, runDrill]) effect(app);
await app.store.until((state) => positionOf(state) || state.engineError);
connectControls(app);
startDrawing(app);
addEventListener("hashchange", () => app.run(() => openHandedFiles(app)));
document.body.ariaBusy = null;
