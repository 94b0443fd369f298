// A study's reviews. Each belongs to one line, so reviewing a variation leaves the main line's verdicts as they are.

/** @import { Judgement, LineReview, Path, Study } from "../base/types.js" */
import { commonLength, lineThrough, nodesTo, pathOf } from "./tree.js";

/** This many reviews of deleted lines are kept, since Undo may bring their lines back. */
const DELETED_REVIEWS = 5;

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
  const { review, length } = closest(reviews, path) ?? {};
  return length === path.length && Boolean(review?.summary);
}

/**
 * Adds a review, in place of those that it covers.
 * @param {Study} study
 * @param {LineReview} review
 * @returns {Study}
 */
export function withReview(study, review) {
  const others = study.reviews.filter(({ path }) => commonLength(path, review.path) < path.length);
  const dropped = others.filter(({ path }) => nodesTo(study.root, path).length <= path.length).slice(DELETED_REVIEWS);
  return { ...study, reviews: [review, ...others.filter((each) => !dropped.includes(each))] };
}
