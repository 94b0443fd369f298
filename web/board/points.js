// The graph's points for a line of play.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { Judgement, Score, TreeNode } from "../base/types.js" */
/** @import { GraphPoint } from "./graph.js" */
import { displayMoves } from "../base/coordinates.js";
import { turnOf } from "../state/tree.js";

/**
 * A point for the start and for the end of each turn. Its score is a proved one, or else the review's, which fits those
 * of its neighbours. `at` is its index in the line.
 * @param {{ line: TreeNode[], judgements: (Judgement | undefined)[], review?: Score }} reviewed
 * @param {Notation} [notation] For the labels.
 * @returns {(GraphPoint & { at: number })[]}
 */
export function pointsOf({ line, judgements, review }, notation) {
  return line.flatMap(({ number, score }, at) => {
    if (line[at + 1]?.number === number) return [];
    const { mark, turning_point: isTurningPoint } = judgements[at] ?? {};
    const { lead, proved } = (score?.proved ? score : ((at ? judgements[at] : review) ?? score)) ?? {};
    const label = at ? `${number} ${displayMoves(turnOf(line, at), notation)}` : "Start";
    return { at, number, label, lead, proved, mark, isTurningPoint };
  });
}
