//! Late move reductions (LMR) and futility pruning: in the midgame, a move that is ordered late or scored far below
//! alpha is searched less deeply, or not at all.

use super::node::Node;
use super::searcher::Searcher;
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
    /// Futility pruning: whether to skip a move whose ordering score is `deficit` below alpha.
    #[inline(always)]
    pub(super) fn is_futile(&self, node: &Node<B>, depth: u32, deficit: i32) -> bool {
        let Tuning { futility_margin, futility_growth, .. } = self.tuning;
        SizePolicy::of::<B>().has_futility_pruning
            && depth < node.empties
            && deficit > self.sigma_margin(node, 0, depth, futility_margin + futility_growth * (depth as i32 - 2))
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
