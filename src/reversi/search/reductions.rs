//! A move that is ranked low rarely matters in the midgame, so a shallower search may dismiss it, or none.

use super::probcut::risks_wipe_out;
use super::{Node, Searcher, Tuning};
use crate::reversi::board::Board;

/// Sixteen times the logarithm to base 2.
const LOGS: [u8; 32] = {
    let (mut logs, mut number) = ([0; 32], 1);
    while number < 32 {
        logs[number] = (number as u128).pow(16).ilog2() as u8;
        number += 1;
    }
    logs
};
/// Keeps an open window from counting as a deficit beyond measure.
const MAX_DEFICIT: i32 = 8000;

impl<B: Board> Searcher<'_, B> {
    /// Whether a move whose rank is `deficit` below the window needs no search. On 8×8 that loses more than it saves.
    #[inline(always)]
    pub(super) fn is_hopeless(&self, node: &Node<B>, depth: u32, deficit: i32) -> bool {
        let Tuning { hopeless_margin, hopeless_growth, .. } = self.tuning;
        B::IS_WIDE
            && depth < node.empties
            && deficit > self.margin(node, 0, depth, hopeless_margin + hopeless_growth * (depth as i32 - 2))
            && !risks_wipe_out(node)
    }

    /// By how many plies a node's move is first searched less deeply. It has this place in the order,
    /// from 0, and its rank is `deficit` below the window.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node<B>, depth: u32, place: usize, deficit: i32) -> u32 {
        if place == 0 || depth <= 2 || depth >= node.empties {
            return 0;
        }
        let Tuning { reduction_start, reduction_step, deficit_lateness, .. } = self.tuning;
        let lateness = i32::from(LOGS[(place + 1).min(31)]) * i32::from(LOGS[depth.min(31) as usize]) / 16
            + deficit.clamp(-MAX_DEFICIT, MAX_DEFICIT) * deficit_lateness / self.margin(node, 0, depth, 4);
        let plies = if lateness < reduction_start { 0 } else { 1 + (lateness - reduction_start) / reduction_step };
        (plies as u32).min(depth - 2)
    }
}
