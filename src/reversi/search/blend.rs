//! A shallow search errs in other ways than the evaluation at its root, so a blend of the two beats either.

use super::probcut::risks_wipe_out;
use super::{Node, Searcher, Tuning, Window};
use crate::reversi::board::Board;

const WHOLE: i32 = 64;

/// Turns the score of a node's best move into the node's.
#[derive(Clone, Copy)]
pub struct Blend {
    evaluation: i32,
    /// The move's share; in 64ths.
    share: i32,
    /// The score of a wipe-out, which is a fact and stays as it is.
    most: i32,
}

impl Blend {
    #[inline(always)]
    pub fn apply(self, score: i32) -> i32 {
        let blended = self.evaluation + ((score - self.evaluation) * self.share).div_euclid(WHOLE);
        if score.abs() < self.most { blended } else { score }
    }

    /// The window for the moves, that gives this one for the node.
    #[inline(always)]
    pub fn widen(self, window: Window) -> Window {
        Window { alpha: self.least_for(window.alpha + 1) - 1, beta: self.least_for(window.beta) }
    }

    /// The least score of a move that gives the node this much.
    #[inline(always)]
    fn least_for(self, score: i32) -> i32 {
        let least = self.evaluation - ((self.evaluation - score) * WHOLE).div_euclid(self.share);
        if score > -self.most && score <= self.most { least.clamp(1 - self.most, self.most) } else { score }
    }
}

impl<B: Board> Searcher<'_, B> {
    /// There is none where the evaluation, which may be `known`, has no share.
    #[inline(always)]
    pub(super) fn blend(&mut self, node: &Node<B>, depth: u32, known: Option<i32>) -> Option<Blend> {
        let share = WHOLE - self.static_share(node, depth);
        if share == WHOLE {
            return None;
        }
        let evaluation = if let Some(known) = known { known } else { self.evaluate(node) };
        Some(Blend { evaluation, share, most: self.most() })
    }

    /// The share of a node's evaluation in its score; in 64ths.
    #[inline(always)]
    fn static_share(&self, node: &Node<B>, depth: u32) -> i32 {
        let Tuning { frontier_share, static_share, share_fall, solving_gap, .. } = self.tuning;
        if node.empties <= depth + solving_gap as u32 || risks_wipe_out(node) {
            0
        } else if depth == 1 {
            frontier_share
        } else {
            (static_share - share_fall * (depth as i32 - 2) / 4).max(0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_leaves_the_wider_window_just_when_its_blend_leaves_the_node_s() {
        for (evaluation, share) in [(-99, 33), (0, 64), (7, 44), (99, 63)] {
            let blend = Blend { evaluation, share, most: 100 };
            for (alpha, score) in (-103..=103).flat_map(|alpha| (-103..=103).map(move |score| (alpha, score))) {
                let wider = blend.widen(Window::above(alpha, 3));
                assert_eq!(score > wider.alpha, blend.apply(score) > alpha);
                assert_eq!(score >= wider.beta, blend.apply(score) >= alpha + 3);
            }
        }
    }
}
