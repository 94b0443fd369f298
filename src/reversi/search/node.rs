//! A position inside the search.

use super::gains::MoveKey;
use crate::reversi::Position;
use crate::reversi::board::{self, Bits, Board};
use crate::reversi::eval::{Evaluator, Features};
use crate::search::Key;

#[derive(Clone)]
pub struct Node<B: Board> {
    pub own: B::Bits,
    pub other: B::Bits,
    pub features: Features<B>,
    pub empties: u32,
    /// 0 when the root's mover is to move, otherwise 1.
    pub side: usize,
    /// On a wide board, that of the move which led here.
    pub tag: u16,
}

impl<B: Board> Node<B> {
    pub fn new(position: &Position, evaluator: &Evaluator<'_>) -> Node<B> {
        let (own, other) = position.discs();
        Node {
            own,
            other,
            features: evaluator.features::<B>(own, other),
            empties: position.empties() as u32,
            side: 0,
            tag: 0,
        }
    }

    #[inline(always)]
    pub fn tag_of(&self, cell: usize, flips: B::Bits) -> u16 {
        if B::IS_WIDE { MoveKey::new(self.side, cell, flips).tag() } else { 0 }
    }

    /// The mover's and the opponent's discs after a move.
    #[inline(always)]
    pub fn discs_after(&self, cell: usize, flips: B::Bits) -> (B::Bits, B::Bits) {
        (self.other ^ flips, self.own ^ flips ^ B::Bits::single(cell))
    }

    #[inline(always)]
    pub fn after(&self, cell: usize, flips: B::Bits, evaluator: &Evaluator<'_>) -> Node<B> {
        let (own, other) = self.discs_after(cell, flips);
        let features = evaluator.features_after::<B>(&self.features, cell, flips);
        Node { own, other, features, empties: self.empties - 1, side: self.side ^ 1, tag: self.tag_of(cell, flips) }
    }

    #[inline(always)]
    pub fn after_pass(&self) -> Node<B> {
        Node {
            own: self.other,
            other: self.own,
            features: self.features.swapped(),
            empties: self.empties,
            side: self.side ^ 1,
            tag: 0,
        }
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        board::key(&self.own, &self.other)
    }
}
