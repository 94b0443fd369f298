//! Blends a shallow node's static evaluation into its search score. The two err in different ways, so their weighted
//! mean is more accurate than either.

use super::node::Node;
use super::searcher::Searcher;
use super::tuning::Tuning;
use super::window::Window;
use crate::reversi::board::Board;

/// Blend weights are in 64ths.
const WEIGHT_SCALE: i32 = 64;

/// The weighted mean that turns the score of a node's best move into the score of the node.
#[derive(Clone, Copy)]
pub struct EvalBlend {
    evaluation: i32,
    /// The weight of the move's score, in 64ths. The evaluation has the rest.
    search_weight: i32,
    /// The score of a wipe-out, which is proved and so is never blended.
    max_score: i32,
}

impl EvalBlend {
    #[inline(always)]
    pub fn apply(self, score: i32) -> i32 {
        let blended = self.evaluation + ((score - self.evaluation) * self.search_weight).div_euclid(WEIGHT_SCALE);
        if score.abs() < self.max_score { blended } else { score }
    }

    /// The window for searching the moves: a score lies outside it exactly when its blend lies outside `window`.
    #[inline(always)]
    pub fn widen(self, window: Window) -> Window {
        Window { alpha: self.lowest_move_score(window.alpha + 1) - 1, beta: self.lowest_move_score(window.beta) }
    }

    /// The inverse of `apply`: the lowest move score whose blend is at least `score`.
    #[inline(always)]
    fn lowest_move_score(self, score: i32) -> i32 {
        let lowest = self.evaluation - ((self.evaluation - score) * WEIGHT_SCALE).div_euclid(self.search_weight);
        if score > -self.max_score && score <= self.max_score {
            lowest.clamp(1 - self.max_score, self.max_score)
        } else {
            score
        }
    }
}

impl<B: Board> Searcher<'_, B> {
    /// The blend of the node's static evaluation into its score, or `None` if the evaluation has no weight at this
    /// node. The caller passes `evaluation` if it already has it.
    #[inline(always)]
    pub(super) fn blend(&mut self, node: &Node<B>, depth: u32, evaluation: Option<i32>) -> Option<EvalBlend> {
        let search_weight = WEIGHT_SCALE - self.evaluation_weight(node, depth);
        if search_weight == WEIGHT_SCALE {
            return None;
        }
        let evaluation = if let Some(known) = evaluation { known } else { self.evaluate(node) };
        Some(EvalBlend { evaluation, search_weight, max_score: self.max_score() })
    }

    /// The weight of a node's static evaluation in its score, in 64ths.
    #[inline(always)]
    fn evaluation_weight(&self, node: &Node<B>, depth: u32) -> i32 {
        let Tuning { blend_depth_1, blend_depth_2, blend_decay, solver_gap, .. } = self.tuning;
        if node.empties <= depth + solver_gap as u32 || node.risks_wipe_out() {
            0
        } else if depth == 1 {
            blend_depth_1
        } else {
            (blend_depth_2 - blend_decay * (depth as i32 - 2) / 4).max(0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_outside_the_widened_window_exactly_when_its_blend_is_outside_the_original() {
        for (evaluation, search_weight) in [(-99, 33), (0, 64), (7, 44), (99, 63)] {
            let blend = EvalBlend { evaluation, search_weight, max_score: 100 };
            for (alpha, score) in (-103..=103).flat_map(|alpha| (-103..=103).map(move |score| (alpha, score))) {
                let wider = blend.widen(Window::null(alpha, 3));
                assert_eq!(score > wider.alpha, blend.apply(score) > alpha);
                assert_eq!(score >= wider.beta, blend.apply(score) >= alpha + 3);
            }
        }
    }
}
