//! The last ply before the evaluation, which is too cheap for the hash table and for sorting.

use super::cache::Slot;
use super::gains::MoveKey;
use super::ordering::Candidate;
use super::probcut::risks_wipe_out;
use super::{INFINITY, Node, Searcher, Tuning, Window};
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

impl<B: Board> Searcher<'_, B> {
    /// The evaluation of a node, and the move that last did best there.
    #[inline(always)]
    fn recall(&mut self, node: &Node<B>, slot: Slot) -> (i32, Option<usize>) {
        if let Some(found) = self.cache.find(slot) {
            return (self.corrected(found.score.into(), node.tag), found.best());
        }
        let Some(score) = self.evaluator.score(&self.board, &node.features, node.own, node.other) else {
            return (self.without_move(node, Window::FULL, 0), None);
        };
        self.cache.store(slot, score);
        (self.corrected(score, node.tag), None)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &Node<B>) -> i32 {
        self.recall(node, self.cache.slot(&node.own, &node.other)).0
    }

    /// The score at depth 0 after a move, for the side that made it. Only a position that is new
    /// needs its features.
    #[inline(always)]
    pub(super) fn leaf(&mut self, node: &Node<B>, cell: usize, flips: B::Bits) -> i32 {
        self.nodes += 1;
        let (own, other) = node.discs_after(cell, flips);
        let slot = self.cache.slot(&own, &other);
        if let Some(found) = self.cache.find(slot) {
            return -self.corrected(found.score.into(), node.tag_of(cell, flips));
        }
        -self.recall(&node.after(cell, flips, self.evaluator), slot).0
    }

    /// The score at depth 0 or 1.
    pub(super) fn frontier(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            let slot = self.cache.slot(&node.own, &node.other);
            let moves = self.board.moves(node.own, node.other);
            if moves.is_none() {
                return self.without_move(node, window, depth);
            }
            let (score, hint) = self.recall(node, slot);
            if depth == 0 {
                return score;
            }
            if let Some(bound) = self.static_cut(node, score, window) {
                return bound;
            }
            let blend = self.blend(node, 1, Some(score));
            let wider = blend.map_or(window, |blend| blend.widen(window));
            let (best, cell) = self.best_leaf(node, moves, (score, hint), wider);
            self.cache.set_best(slot, cell);
            let best = blend.map_or(best, |blend| blend.apply(best));
            self.correct(node, score, best, window, 1);
            best
        })
    }

    /// Evaluates the moves in the order of their gains, for as long as one might reach the window.
    #[inline(always)]
    fn best_leaf(
        &mut self,
        node: &Node<B>,
        moves: B::Bits,
        (score, hint): (i32, Option<usize>),
        window: Window,
    ) -> (i32, usize) {
        let Tuning { futility, doubt, memory, softness, .. } = self.tuning;
        let margin = if risks_wipe_out(node) { 2 * INFINITY } else { self.margin(node, 0, 1, futility) };
        let (doubt, first) = (self.margin(node, 0, 1, doubt), self.candidates.len());
        let mut next = (i32::MIN, first);
        for cell in moves.cells() {
            let flips = self.board.flips(node.own, node.other, cell);
            let (gain, is_known) = self.gains.guess(MoveKey::new(node.side, cell, flips));
            let rank = if hint == Some(cell) { INFINITY } else { score + gain + doubt * i32::from(!is_known) };
            next = if rank > next.0 { (rank, self.candidates.len()) } else { next };
            self.candidates.push(Candidate { cell, flips, rank, was_put_off: false });
        }
        let mut best = (-INFINITY, 0);
        loop {
            let Candidate { cell, flips, .. } = self.candidates.swap_remove(next.1);
            let found = self.leaf(node, cell, flips);
            self.gains.learn(MoveKey::new(node.side, cell, flips), found - score, memory);
            best = if found > best.0 { (found, cell) } else { best };
            if found >= window.beta {
                break;
            }
            next = (i32::MIN, first);
            for (place, candidate) in self.candidates.iter().enumerate().skip(first) {
                next = if candidate.rank > next.0 { (candidate.rank, place) } else { next };
            }
            if next.0 <= window.alpha.max(best.0) - margin {
                best.0 = best.0.max(next.0.saturating_add(margin * softness / 16));
                break;
            }
        }
        self.candidates.truncate(first);
        best
    }
}
