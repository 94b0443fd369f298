// Runs reviews of the study on the board.

/** @import { Path } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { QUICK_REVIEW_MS } from "../engine/reviewer.js";
import { lineTo } from "../state/study.js";
import { lineThrough, pathOf } from "../state/tree.js";

/**
 * Reviews the line through `path`, in the background.
 * @param {App} app
 * @param {Path} path
 * @param {number} movetime Milliseconds for each search.
 */
export function startReview(app, path, movetime = QUICK_REVIEW_MS) {
  const { id, root, prescribed } = app.state.study;
  const moves = pathOf(lineThrough(root, path));
  if (!moves.length) return;
  let reviewing = { study: id, done: 0 };
  const isLatest = () => app.state.reviewing === reviewing;
  app.set({ reviewing });
  app.reviewer
    .review(lineTo(app.state.study, moves), { prescribed, movetime }, (stones, score) => {
      app.dispatch({ type: "scored", study: id, path: moves.slice(0, stones), score });
      if (isLatest()) app.set({ reviewing: (reviewing = { study: id, done: 1 - stones / moves.length }) });
    })
    .then((review) => review && app.dispatch({ type: "reviewed", study: id, review }))
    .catch((error) => app.fail(error))
    .finally(() => isLatest() && app.set({ reviewing: null }));
}

/** @param {App} app */
export function stopReview(app) {
  if (!app.state.reviewing) return;
  app.reviewer.cancel();
  app.set({ reviewing: null });
}

/**
 * Gives a game from a file a quick review when it is opened, and stops a review when its game leaves the board.
 * @param {App} app
 */
export function reviewOpenedGames(app) {
  app.store.watch(
    ({ study, mode, attempt }) => [study.id, Boolean(mode), attempt],
    ({ study, mode, settings, reviewing }) => {
      if (reviewing && reviewing.study === study.id && !mode) return;
      stopReview(app);
      const isNew = study.original && !study.reviews.length;
      if (settings.review && isNew && !mode && study.id === app.state.study.id) startReview(app, []);
    },
  );
}
