//! Horizon and frontier nodes (depth 0 and 1), which are too cheap for the transposition table and for sorting.

use super::gain_history::MoveKey;
use super::node::Node;
use super::searcher::{ScoredMove, Searcher};
use super::tuning::Tuning;
use super::window::{INFINITY, Window};
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

impl<B: Board> Searcher<'_, B> {
    /// Searches a node to depth 0 or 1.
    pub(super) fn search_horizon(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            let slot = self.eval_cache.slot(&node.own, &node.other);
            let Some((score, hash_move)) = self.cached_evaluation(node, slot) else {
                return self.pass_or_end(node, window, depth);
            };
            if depth == 0 {
                return score;
            }
            // Reverse futility pruning and razoring.
            if let Some(bound) = self.horizon_static_cutoff(node, score, window) {
                return bound;
            }
            let blend = self.blend(node, 1, Some(score));
            let wider = blend.map_or(window, |blend| blend.widen(window));
            let moves = self.board.moves(node.own, node.other);
            let (best, cell) = self.best_horizon_move(node, moves, (score, hash_move), wider);
            self.eval_cache.set_best(slot, cell);
            let best = blend.map_or(best, |blend| blend.apply(best));
            self.update_correction_history(node, score, best, window, 1);
            best
        })
    }

    /// The best score and move of a depth-1 node whose own evaluation is `score`. Moves are evaluated in the order that
    /// gain history predicts, until a beta cut-off or until futility pruning drops the rest.
    #[inline(always)]
    fn best_horizon_move(
        &mut self,
        node: &Node<B>,
        moves: B::Bits,
        (score, hash_move): (i32, Option<usize>),
        window: Window,
    ) -> (i32, usize) {
        let Tuning { horizon_futility_margin, unknown_gain_bonus, gain_retention, horizon_futility_softness, .. } =
            self.tuning;
        let margin =
            if node.risks_wipe_out() { 2 * INFINITY } else { self.sigma_margin(node, 0, 1, horizon_futility_margin) };
        let (bonus, first) = (self.sigma_margin(node, 0, 1, unknown_gain_bonus), self.move_stack.len());
        let mut next = (i32::MIN, first);
        for cell in moves.cells() {
            let flips = self.board.flips(node.own, node.other, cell);
            let (gain, is_known) = self.gain_history.predict(MoveKey::new(node.side, cell, flips));
            let ordering_score =
                if hash_move == Some(cell) { INFINITY } else { score + gain + bonus * i32::from(!is_known) };
            next = if ordering_score > next.0 { (ordering_score, self.move_stack.len()) } else { next };
            self.move_stack.push(ScoredMove::new(cell, flips, ordering_score));
        }
        let mut best = (-INFINITY, 0);
        loop {
            let ScoredMove { cell, flips, .. } = self.move_stack.swap_remove(next.1);
            let found = self.evaluate_move(node, cell, flips);
            self.gain_history.update(MoveKey::new(node.side, cell, flips), found - score, gain_retention);
            best = if found > best.0 { (found, cell) } else { best };
            if found >= window.beta {
                break;
            }
            // Selection sort: pick the best of the moves that are left.
            next = (i32::MIN, first);
            for (index, candidate) in self.move_stack.iter().enumerate().skip(first) {
                next = if candidate.ordering_score > next.0 { (candidate.ordering_score, index) } else { next };
            }
            // Futility pruning.
            if next.0 <= window.alpha.max(best.0) - margin {
                best.0 = best.0.max(next.0.saturating_add(margin * horizon_futility_softness / 16));
                break;
            }
        }
        self.move_stack.truncate(first);
        best
    }
}
