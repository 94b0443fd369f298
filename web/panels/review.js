// The Review tab.

/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { button, hint, html } from "../base/dom.js";
import { counted } from "../base/notation.js";
import { startReview, stopReview } from "../effects/review.js";
import { QUICK_REVIEW_MS } from "../engine/reviewer.js";
import { goTo } from "../modes/study.js";
import { notationOf, shownLine } from "../state/select.js";
import { pathOf, turnBefore } from "../state/tree.js";
import { errorList, summaryTable } from "./summary.js";

/** The kinds of review, with the milliseconds for each of their searches. */
const MOVETIMES = { Quick: QUICK_REVIEW_MS, Normal: 300, Deep: 2000 };

/**
 * @param {App} app
 * @param {State} state
 */
export function reviewTab(app, state) {
  if (state.reviewing) {
    const progress = html("progress", { value: state.reviewing.done, "aria-label": "Review" });
    const stop = button("Stop", () => stopReview(app));
    return [hint("Reviewing, from the end to the start"), html("div", { class: "buttons" }, progress, stop)];
  }
  const shown = shownLine(state);
  const { line, review } = shown;
  if (line.length === 1) return [hint("Play some moves, or open a game, to review it.")];
  const starts = Object.entries(MOVETIMES).map(([name, movetime]) =>
    button(name, () => app.run(() => startReview(app, app.state.path, movetime)), {
      title: `${movetime} ms for each search`,
    }),
  );
  const isPartial = review?.summary && review.path.length < line.length - 1;
  return [
    isPartial && hint(`The first ${counted(line[review.path.length].number, "move")} of this line`),
    ...(review?.summary ? summaryTable(review.summary, state.study.details, notationOf(state)) : []),
    ...errorList(shown, notationOf(state), (at) => goTo(app, () => pathOf(line, turnBefore(line, at)))),
    hint(review ? "Review this line again" : "Review this line"),
    html("div", { class: "buttons" }, ...starts),
  ];
}
