//! Easy move: play at once when the best move leads by so much that the remaining time would hardly ever change it.
//!
//! The remaining time is measured in doublings: log₂ of the target time over the time used.

use super::Root;
use crate::reversi::board::Board;
use crate::reversi::search::window::Window;

/// The lead over every other move that an easy move needs, in 16ths of a sigma: a base, and an increase for each
/// doubling (log₂ of the target time over the time used).
const LEAD: (f64, f64) = (10.0, 5.0);
/// No move counts as easy while log₂(target time / time used) is above this.
const MAX_DOUBLINGS: f64 = 4.0;
/// An estimate of how many more plies the search can reach in its remaining time: a base, since the search to the end
/// starts a few plies early, and an increase for each time that the time used can still double.
const DEPTH_TO_GAIN: (f64, f64) = (4.0, 2.0);
const MIN_DEPTH: u32 = 4;

impl<B: Board> Root<'_, B> {
    /// Whether null-window searches, at 7/8 of `depth`, put every other move far below the best one.
    pub(super) fn is_easy_move(&mut self, depth: u32) -> bool {
        // Never stop early under a depth limit. A skill level's limit is only in `plan`, so the time manager cannot
        // check it.
        let may_stop_early = self.plan.is_for_play && self.plan.depth.is_none() && depth >= MIN_DEPTH;
        let Some(doublings) = self.searcher.time_manager.doublings_left().filter(|_| may_stop_early) else {
            return false;
        };
        let for_time_left = |(base, growth): (f64, f64)| base + growth * doublings;
        // A search that might still reach the end of the game goes on, to get a proved result.
        if doublings > MAX_DOUBLINGS || f64::from(self.node.empties - depth) < for_time_left(DEPTH_TO_GAIN) {
            return false;
        }
        let lead = self.searcher.sigma_margin(&self.node, 0, 1, for_time_left(LEAD) as i32);
        let (window, depth) = (Window::null(self.moves[0].score - lead, 1), depth * 7 / 8);
        self.moves.iter().enumerate().skip(1).all(|(move_index, candidate)| {
            let child = self.node.after(candidate.cell, candidate.flips, self.searcher.evaluator);
            let reduction = self.searcher.reduction(&self.node, depth, move_index, 0);
            self.searcher.search_move(&child, window, depth, move_index, reduction) <= window.alpha
        })
    }
}
