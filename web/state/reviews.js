// A study's reviews. Each belongs to one line, so reviewing a variation leaves the main line's verdicts as they are.

/** @import { Judgement, LineReview, Path, Study } from "../base/types.js" */
import { commonLength, lineThrough, nodesTo, pathOf } from "./tree.js";

/**
 * The review that covers most of a line, and the number of moves that it covers.
 * @param {LineReview[]} reviews
 * @param {Path} path
 */
function closest(reviews, path) {
  const all = reviews.map((review) => {
    const length = commonLength(review.path, path);
    return { review, length, isWhole: length === review.path.length };
  });
  return all.sort((one, other) => other.length - one.length || Number(other.isWhole) - Number(one.isWhole)).at(0);
}

/**
 * What reviews have found on a line.
 * @param {LineReview[]} reviews
 * @param {Path} path The whole line.
 * @returns {{ judgements: (Judgement | undefined)[], review?: LineReview }} The judgements are indexed as the line's
 *   nodes are. `review` is set only if all of its moves are in the line, as its totals are otherwise of another game.
 */
export function findingsOn(reviews, path) {
  const { review, length = 0, isWhole = false } = closest(reviews, path) ?? {};
  /** @type {(Judgement | undefined)[]} */
  const judgements = [];
  for (const turn of review?.turns ?? []) {
    if (turn.stones <= length) judgements[turn.stones] = isWhole ? turn : { ...turn, turning_point: false };
  }
  return { judgements, review: isWhole ? review : undefined };
}

/**
 * Whether the main line has been reviewed to its end.
 * @param {Study} study
 */
export function isReviewed({ root, reviews }) {
  const path = pathOf(lineThrough(root));
  const { review } = findingsOn(reviews, path);
  return review?.path.length === path.length && Boolean(review.summary);
}

/**
 * Adds a review, in place of those that it covers and those of deleted lines.
 * @param {Study} study
 * @param {LineReview} review
 * @returns {Study}
 */
export function withReview(study, review) {
  const isUseful = (/** @type {LineReview} */ { path }) =>
    commonLength(path, review.path) < path.length && nodesTo(study.root, path).length > path.length;
  return { ...study, reviews: [review, ...study.reviews.filter(isUseful)] };
}
