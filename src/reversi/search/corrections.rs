//! By how much the evaluation after each move has proved wrong in this search. A wide board's local fights
//! last for many moves, so what one node finds out about a move holds in most of the tree.

use super::{Node, Searcher, Window};
use crate::reversi::board::Board;
use crate::reversi::eval::disc_scale;

const SLOTS: usize = 1 << 12;
/// A correction is kept in so many parts of a score's unit.
const FINENESS: i32 = 16;
/// Each update forgets one part in so many.
const MEMORY: i32 = 72;
/// A deeper search counts for no more than this one.
const MAX_DEPTH: u32 = 9;

#[derive(Clone, Copy)]
pub struct Corrections([i32; SLOTS]);

impl Default for Corrections {
    fn default() -> Corrections {
        Corrections([0; _])
    }
}

impl Corrections {
    #[inline(always)]
    fn of(&self, tag: u16) -> i32 {
        self.0[usize::from(tag) % SLOTS] / FINENESS
    }

    /// Takes on so many 1024ths of an error.
    #[inline(always)]
    fn learn(&mut self, tag: u16, error: i32, share: i32) {
        let correction = &mut self.0[usize::from(tag) % SLOTS];
        *correction += error * share * FINENESS / 1024 - *correction / MEMORY;
    }
}

impl<B: Board> Searcher<'_, B> {
    /// The evaluation of the position after the move with this tag. It never claims a wipe-out.
    #[inline(always)]
    pub(super) fn corrected(&self, evaluation: i32, tag: u16) -> i32 {
        let [corrections] = self.corrections.as_ref() else { return evaluation };
        let most = self.most() - 1;
        (evaluation + corrections.of(tag)).min(most).max(-most)
    }

    /// Learns from a node's score, unless that is a bound which says nothing against its evaluation.
    #[inline(always)]
    pub(super) fn correct(&mut self, node: &Node<B>, evaluation: i32, score: i32, window: Window, depth: u32) {
        let error = score - evaluation;
        let [corrections] = self.corrections.as_mut() else { return };
        if (score <= window.alpha && error > 0) || (score >= window.beta && error < 0) {
            return;
        }
        let limit = self.tuning.correction_limit * disc_scale(self.board.shape().area) / 4;
        let share = (depth.min(MAX_DEPTH) as i32 + 1) * self.tuning.correction_rate;
        corrections.learn(node.tag, error.min(limit).max(-limit), share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correction_makes_up_for_most_of_a_steady_error_after_its_own_move_alone() {
        let mut corrections = Corrections::default();
        for truth in [400, -400] {
            for _ in 0..100 {
                corrections.learn(7, truth - corrections.of(7), 120);
            }
            assert!((80..=100).contains(&(100 * corrections.of(7) / truth)), "{}", corrections.of(7));
        }
        assert_eq!(corrections.of(8), 0);
    }
}
