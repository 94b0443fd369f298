//! The static evaluation as the search sees it: the network's score with the risk of a wipe-out, cached, plus correction history.

use super::eval_cache::CacheSlot;
use super::node::Node;
use super::searcher::Searcher;
use super::window::Window;
use crate::reversi::board::Board;
use crate::reversi::eval::disc_scale;

/// The weight of a correction history update grows with the depth, up to this many plies.
const MAX_CORRECTION_DEPTH: u32 = 9;

impl<B: Board> Searcher<'_, B> {
    /// The node's static evaluation, and the best move that the evaluation cache has for it. It also sets
    /// `node.error`. `None` if the mover has no move.
    #[inline(always)]
    pub(super) fn cached_evaluation(&mut self, node: &Node<B>, slot: CacheSlot) -> Option<(i32, Option<usize>)> {
        if let Some(found) = self.eval_cache.find(slot) {
            node.error.set(found.evaluation().error);
            return Some((self.corrected(found.evaluation().score, node.move_hash), found.best()));
        }
        let mut evaluation = self.evaluator.evaluate(&self.board, &node.features, node.own, node.other)?;
        evaluation.score = self.with_wipe_out_risk(node, evaluation.score);
        self.eval_cache.store(slot, evaluation);
        node.error.set(evaluation.error);
        Some((self.corrected(evaluation.score, node.move_hash), None))
    }

    #[inline(always)]
    fn evaluate_in(&mut self, node: &Node<B>, slot: CacheSlot) -> i32 {
        match self.cached_evaluation(node, slot) {
            Some((score, _)) => score,
            None => self.pass_or_end(node, Window::FULL, 0),
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &Node<B>) -> i32 {
        self.evaluate_in(node, self.eval_cache.slot(&node.own, &node.other))
    }

    /// The static evaluation after a move, for the side that made it. A cache hit skips the feature update.
    #[inline(always)]
    pub(super) fn evaluate_move(&mut self, node: &Node<B>, cell: usize, flips: B::Bits) -> i32 {
        self.nodes += 1;
        let (own, other) = node.discs_after(cell, flips);
        let slot = self.eval_cache.slot(&own, &other);
        if let Some(found) = self.eval_cache.find(slot) {
            return -self.corrected(found.evaluation().score, node.move_hash(cell, flips));
        }
        -self.evaluate_in(&node.after(cell, flips, self.evaluator), slot)
    }

    /// Applies correction history to an evaluation. The result stays short of a wipe-out's score.
    #[inline(always)]
    pub(super) fn corrected(&self, evaluation: i32, move_hash: u16) -> i32 {
        let [correction_history] = self.correction_history.as_ref() else { return evaluation };
        let limit = self.max_score() - 1;
        (evaluation + correction_history.correction(move_hash)).min(limit).max(-limit)
    }

    /// Updates correction history with the error `score - evaluation`. It is skipped if `score` is only a bound and
    /// `evaluation` lies within that bound, since the sign of the error is then unknown.
    #[inline(always)]
    pub(super) fn update_correction_history(
        &mut self,
        node: &Node<B>,
        evaluation: i32,
        score: i32,
        window: Window,
        depth: u32,
    ) {
        let error = score - evaluation;
        let [correction_history] = self.correction_history.as_mut() else { return };
        if (score <= window.alpha && error > 0) || (score >= window.beta && error < 0) {
            return;
        }
        let limit = self.tuning.correction_limit * disc_scale(self.board.shape().area) / 4;
        let rate = (depth.min(MAX_CORRECTION_DEPTH) as i32 + 1) * self.tuning.correction_rate;
        correction_history.update(node.move_hash, error.min(limit).max(-limit), rate);
    }
}
