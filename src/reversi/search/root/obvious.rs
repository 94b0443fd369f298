//! An obvious move is played early, since the rest of its time would hardly ever change it.

use super::Root;
use crate::reversi::board::Board;
use crate::reversi::search::Window;

/// The lead that it needs, in 16ths of a sigma: when the time is up, and more for each doubling that is left.
const LEAD: (f64, f64) = (10.0, 5.0);
/// With more doublings left than this, nothing is obvious yet.
const MAX_DOUBLINGS: f64 = 4.0;
/// The plies that a search could still gain: by its passes to the end, and for each doubling.
const REACH: (f64, f64) = (4.0, 2.0);
const MIN_DEPTH: u32 = 4;

impl<B: Board> Root<'_, B> {
    /// Whether all other moves are far behind the one that is best at this depth.
    pub(super) fn is_obvious(&mut self, depth: u32) -> bool {
        // A level's depth is a limit that the time manager does not know of.
        let is_free = self.plan.is_for_play && self.plan.depth.is_none() && depth >= MIN_DEPTH;
        let Some(doublings) = self.searcher.time_manager.doublings_left().filter(|_| is_free) else {
            return false;
        };
        let grown = |(least, growth): (f64, f64)| least + growth * doublings;
        // A search that might reach the end goes on, to be certain.
        if doublings > MAX_DOUBLINGS || f64::from(self.node.empties - depth) < grown(REACH) {
            return false;
        }
        let lead = self.searcher.margin(&self.node, 0, 1, grown(LEAD) as i32);
        let (window, depth) = (Window::above(self.moves[0].score - lead, 1), depth * 7 / 8);
        self.moves.iter().enumerate().skip(1).all(|(place, candidate)| {
            let child = self.node.after(candidate.cell, candidate.flips, self.searcher.evaluator);
            let reduction = self.searcher.reduction(&self.node, depth, place, 0);
            self.searcher.score_move(&child, window, depth, place, reduction) <= window.alpha
        })
    }
}
