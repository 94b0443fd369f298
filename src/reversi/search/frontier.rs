//! The last plies before the evaluation, which are too cheap for the hash table and for sorting.

use super::{INFINITY, Node, Searcher, Window};
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

pub const MAX_DEPTH: u32 = 2;

impl<B: Board> Searcher<'_, B> {
    pub(super) fn frontier(&mut self, node: &Node<B>, mut window: Window, depth: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            let mut moves = self.board.moves(node.own, node.other);
            if moves.is_none() {
                return self.without_move(node, window, depth);
            }
            if depth == 0 {
                return self.evaluate(node, moves);
            }
            if let Some(bound) = self.static_cut(node, moves, window, depth) {
                return bound;
            }
            let mut best = -INFINITY;
            while !moves.is_none() {
                let cell = self.history.favourite(node.side, moves);
                moves = moves ^ B::Bits::single(cell);
                let child = node.after(cell, self.board.flips(node.own, node.other, cell), self.evaluator);
                best = best.max(-self.frontier(&child, window.negated(), depth - 1));
                if best >= window.beta {
                    self.history.reward(node.side, cell, depth);
                    break;
                }
                self.history.punish(node.side, cell);
                window.alpha = window.alpha.max(best);
            }
            best
        })
    }
}
