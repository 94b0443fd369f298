//! The last plies before the evaluation, which are too cheap for the hash table and for sorting.

use super::cache::Slot;
use super::{INFINITY, Node, Searcher, Window};
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

pub const MAX_DEPTH: u32 = 2;

impl<B: Board> Searcher<'_, B> {
    /// The evaluation of a node that has these moves, and the one that last did best there.
    #[inline(always)]
    pub(super) fn recall(&mut self, node: &Node<B>, moves: B::Bits, slot: Slot) -> (i32, Option<usize>) {
        if let Some(found) = self.cache.find(slot) {
            return (found.score.into(), found.best());
        }
        let score = self.evaluator.score(&self.board, &node.features, node.own, node.other, moves);
        self.cache.store(slot, score);
        (score, None)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &Node<B>, moves: B::Bits) -> i32 {
        self.recall(node, moves, self.cache.slot(&node.own, &node.other)).0
    }

    /// The score at depth 0 after a move, for the side that made it. Only a position that is new
    /// needs its features.
    #[inline(always)]
    pub(super) fn leaf(&mut self, node: &Node<B>, cell: usize, flips: B::Bits) -> i32 {
        self.nodes += 1;
        let (own, other) = node.discs_after(cell, flips);
        let slot = self.cache.slot(&own, &other);
        if let Some(found) = self.cache.find(slot) {
            return -i32::from(found.score);
        }
        let (child, moves) = (node.after(cell, flips, self.evaluator), self.board.moves(own, other));
        -if moves.is_none() { self.without_move(&child, Window::FULL, 0) } else { self.recall(&child, moves, slot).0 }
    }

    pub(super) fn frontier(&mut self, node: &Node<B>, mut window: Window, depth: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            let slot = self.cache.slot(&node.own, &node.other);
            let mut moves = self.board.moves(node.own, node.other);
            if moves.is_none() {
                return self.without_move(node, window, depth);
            }
            let (score, mut hint) = self.recall(node, moves, slot);
            if depth == 0 {
                return score;
            }
            if let Some(bound) = self.static_cut(node, score, window, depth) {
                return bound;
            }
            let mut best = (-INFINITY, 0);
            while !moves.is_none() {
                let cell = match hint.take() {
                    Some(cell) if moves.has(cell) => cell,
                    _ => self.history.favourite(node.side, moves),
                };
                moves = moves ^ B::Bits::single(cell);
                let flips = self.board.flips(node.own, node.other, cell);
                let score = match depth {
                    1 => self.leaf(node, cell, flips),
                    _ => -self.frontier(&node.after(cell, flips, self.evaluator), window.negated(), depth - 1),
                };
                best = if score > best.0 { (score, cell) } else { best };
                if score >= window.beta {
                    self.history.reward(node.side, cell, depth);
                    break;
                }
                self.history.punish(node.side, cell);
                window.alpha = window.alpha.max(score);
            }
            self.cache.set_best(slot, best.1);
            best.0
        })
    }
}
