//! Late move reductions (LMR) and futility pruning: in the midgame, a move that is ordered late or scored far below
//! alpha is searched less deeply, or not at all.

use super::node::Node;
use super::searcher::{ScoredMove, Searcher};
use super::size_policy::SizePolicy;
use super::tuning::Tuning;
use crate::reversi::board::Board;

/// `16 * log₂(index)`, rounded down.
const LOG2_TIMES_16: [u8; 32] = {
    let (mut logs, mut number) = ([0; 32], 1);
    while number < 32 {
        logs[number] = (number as u128).pow(16).ilog2() as u8;
        number += 1;
    }
    logs
};
/// The reduction formula clamps `deficit` (alpha minus a move's ordering score) to ± this, as alpha may be infinite.
const MAX_DEFICIT: i32 = 8000;

impl<B: Board> Searcher<'_, B> {
    /// How far below alpha a move's ordering score may be before futility pruning skips it. `None` if it skips none.
    #[inline(always)]
    fn futility_margin(&self, node: &Node<B>, depth: u32) -> Option<i32> {
        let Tuning { futility_margin, futility_growth, .. } = self.tuning;
        (SizePolicy::of::<B>().has_futility_pruning && depth < node.empties).then(
            #[inline(always)]
            || self.sigma_margin(node, 0, depth, futility_margin + futility_growth * (depth as i32 - 2)),
        )
    }

    /// Futility pruning: whether to skip a move whose ordering score is `deficit` below alpha.
    #[inline(always)]
    pub(super) fn is_futile(&self, node: &Node<B>, depth: u32, deficit: i32) -> bool {
        self.futility_margin(node, depth).is_some_and(|margin| deficit > margin)
    }

    /// Removes the futile moves from `move_stack[first..]`, which saves sorting them. The best of them stays, since it
    /// bounds the node's score.
    #[inline(always)]
    pub(super) fn drop_futile_moves(&mut self, node: &Node<B>, first: usize, alpha: i32, depth: u32) {
        let Some(margin) = self.futility_margin(node, depth) else { return };
        let moves = &mut self.move_stack[first..];
        let (mut best, mut floor) = (i32::MIN, i32::MIN);
        for &ScoredMove { ordering_score, .. } in moves.iter() {
            best = best.max(ordering_score);
            floor = floor.max(if ordering_score < alpha - margin { ordering_score } else { i32::MIN });
        }
        // The first move is searched even if it is futile, so it cannot stand for the others.
        if best == floor {
            return;
        }
        let mut kept = 0;
        for index in 0..moves.len() {
            let is_kept = moves[index].ordering_score >= floor;
            moves[kept] = moves[index];
            kept += usize::from(is_kept);
        }
        self.move_stack.truncate(first + kept);
    }

    /// The late move reduction, in plies, of the move at `move_index` in the order (from 0), whose ordering score is
    /// `deficit` below alpha. With sigma the expected error of a depth-0 score at this depth:
    ///
    /// ```text
    /// lateness  = 16 · log₂(move_index + 1) · log₂(depth) + lmr_deficit_weight · deficit / (sigma / 4)
    /// reduction = 0 below lmr_start, else 1 + (lateness − lmr_start) / lmr_step, at most depth − 2
    /// ```
    ///
    /// The first move is never reduced, nor is any move in a search to the end of the game.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node<B>, depth: u32, move_index: usize, deficit: i32) -> u32 {
        if move_index == 0 || depth <= 2 || depth >= node.empties {
            return 0;
        }
        let Tuning { lmr_start, lmr_step, lmr_deficit_weight, .. } = self.tuning;
        let lateness =
            i32::from(LOG2_TIMES_16[(move_index + 1).min(31)]) * i32::from(LOG2_TIMES_16[depth.min(31) as usize]) / 16
                + deficit.clamp(-MAX_DEFICIT, MAX_DEFICIT) * lmr_deficit_weight / self.sigma_margin(node, 0, depth, 4);
        let plies = if lateness < lmr_start { 0 } else { 1 + (lateness - lmr_start) / lmr_step };
        (plies as u32).min(depth - 2)
    }
}
