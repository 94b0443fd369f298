// Messages to the user: a notice that passes, and a banner that stays while something does not work.

/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { button, byId, capitalised, download, html, setChildren } from "../base/dom.js";
import { archiveOf } from "../library/archive.js";
import { contentOf, studyName } from "../library/format.js";
import { travel } from "../modes/study.js";
import { whenChanged } from "../state/store.js";

/** The least time for which a notice is shown. A long message gets more. */
const NOTICE_MS = 5000;

/** @param {App} app */
export function noticeView(app) {
  let timer = 0;
  return whenChanged(
    (/** @type {State} */ { notice }) => [notice],
    ({ notice }) => {
      clearTimeout(timer);
      const element = byId("notice");
      element.hidePopover();
      if (!notice) return setChildren(element, []);
      const undo = notice.canUndo && button("Undo", () => travel(app, "undo"), { class: "link" });
      setChildren(element, [
        html("p", { class: notice.isError ? "failure" : "" }, `${capitalised(notice.text)} `, undo),
      ]);
      // As a popover it is above any open dialog.
      element.showPopover();
      timer = window.setTimeout(() => app.set({ notice: null }), NOTICE_MS + 40 * notice.text.length);
    },
  );
}

/**
 * Downloads the games that the library lacks, for when it stays out of reach.
 * @param {App} app
 */
function exportUnsaved(app) {
  const documents = app.sync.unsaved.map(({ latest }) => ({ name: studyName(latest.id), ...contentOf(latest) }));
  download("flipsix-unsaved.json", archiveOf(documents));
  app.notify("Import, under Games, adds this file to a library.");
}

/**
 * @param {App} app
 * @param {State} state
 */
function bannerContent(app, { isOnline, isUnsaved, saveError, engineError }) {
  const link = (/** @type {string} */ text, /** @type {() => void} */ click) => button(text, click, { class: "link" });
  const rescue = link("Export them", () => exportUnsaved(app));
  const waiting = "Waiting for flipsix study to run again.";
  if (saveError) return [`Your latest changes are not saved yet. ${capitalised(saveError)} `, isUnsaved && rescue];
  if (!isOnline)
    return isUnsaved ? [`${waiting} Your changes wait in this browser. `, rescue] : [`${waiting} Your work is kept.`];
  return engineError && [`${capitalised(engineError)} `, link("Retry", () => app.dispatch({ type: "retry" }))];
}

/** @param {App} app */
export function bannerView(app) {
  return whenChanged(
    (/** @type {State} */ state) => [state.isOnline, state.isUnsaved, state.saveError, state.engineError],
    (state) => {
      const content = bannerContent(app, state);
      setChildren(byId("banner"), content ? [html("p", {}, ...content)] : []);
    },
  );
}
