//! A position inside the search.

use crate::reversi::Position;
use crate::reversi::board::{self, Bits, Board, Shape};
use crate::reversi::eval::{DISC, Evaluator, Features, disc_scale};
use crate::search::Key;

#[derive(Clone)]
pub struct Node<B: Board> {
    pub own: B::Bits,
    pub other: B::Bits,
    pub features: Features,
    pub empties: u32,
    /// 0 when the root's mover is to move, otherwise 1.
    pub side: usize,
}

impl<B: Board> Node<B> {
    pub fn new(position: &Position, evaluator: &Evaluator<'_>) -> Node<B> {
        let (own, other) = position.discs();
        Node { own, other, features: evaluator.features(own, other), empties: position.empties() as u32, side: 0 }
    }

    /// The mover's and the opponent's discs after a move.
    #[inline(always)]
    pub fn discs_after(&self, cell: usize, flips: B::Bits) -> (B::Bits, B::Bits) {
        (self.other ^ flips, self.own ^ flips ^ B::Bits::single(cell))
    }

    #[inline(always)]
    pub fn after(&self, cell: usize, flips: B::Bits, evaluator: &Evaluator<'_>) -> Node<B> {
        let (own, other) = self.discs_after(cell, flips);
        let features = evaluator.features_after(&self.features, cell, flips);
        Node { own, other, features, empties: self.empties - 1, side: self.side ^ 1 }
    }

    #[inline(always)]
    pub fn after_pass(&self) -> Node<B> {
        Node {
            own: self.other,
            other: self.own,
            features: self.features.swapped(),
            empties: self.empties,
            side: self.side ^ 1,
        }
    }

    /// `score`, made worse for the root's mover if it has so few discs that all may be lost. On a
    /// wide board few discs mean good mobility, and self-play never shows an opponent that simply
    /// takes them. The other side's scarcity earns nothing, or the engine would turn greedy itself.
    #[inline(always)]
    pub fn wary_of_wipe_out(&self, score: i32, shape: &Shape<B::Bits>) -> i32 {
        let (own, other) = (self.own.count() as i32, self.other.count() as i32);
        let (discs, opposing, sign) = if self.side == 0 { (own, other, 1) } else { (other, own, -1) };
        // Runs are longer on a larger board, so one move can take more.
        let safe = 2 * shape.size as i32 - 8;
        if discs >= safe || opposing <= 3 * discs {
            return score;
        }
        let penalty = (safe - discs).pow(2) * 80 * disc_scale(shape.area) / safe.pow(2);
        (score - sign * penalty).clamp(1 - shape.area * DISC, shape.area * DISC - 1)
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        board::key(&self.own, &self.other)
    }
}
