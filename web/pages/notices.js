// Messages to the user: a notice that passes, and a banner that stays while something does not work.

/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { button, byId, capitalised, html, setChildren } from "../base/dom.js";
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

/** @param {App} app */
export function bannerView(app) {
  return whenChanged(
    (/** @type {State} */ { isOnline, saveError, engineError }) => [isOnline, saveError, engineError],
    ({ isOnline, saveError, engineError }) => {
      const retry = button("Retry", () => app.dispatch({ type: "retry" }), { class: "link" });
      const content = saveError
        ? [`Your latest changes are not saved yet. ${capitalised(saveError)}`]
        : !isOnline
          ? ["Waiting for flipsix study to run again. Your work is kept."]
          : engineError && [`${capitalised(engineError)} `, retry];
      setChildren(byId("banner"), content ? [html("p", {}, ...content)] : []);
    },
  );
}
