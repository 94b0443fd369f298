//! A position inside the search.

use std::cell::Cell;

use super::gain_history::MoveKey;
use super::size_policy::SizePolicy;
use crate::reversi::Position;
use crate::reversi::board::{self, Bits, Board};
use crate::reversi::eval::error_head::RelativeError;
use crate::reversi::eval::{Evaluator, IncrementalFeatures};
use crate::search::HashKey;

/// A side with at most this many discs may lose them all within a few moves.
const WIPE_OUT_DISCS: u32 = 4;

#[derive(Clone)]
pub struct Node<B: Board> {
    pub own: B::Bits,
    pub other: B::Bits,
    pub features: IncrementalFeatures<B>,
    pub empties: u32,
    /// 0 when the root's mover is to move, otherwise 1.
    pub side: usize,
    /// The hash of the move that led here, which indexes correction history. 0 at the root and after a pass.
    pub move_hash: u16,
    /// The error that the network expects here, which scales the node's margins. Average until the node is evaluated.
    pub error: Cell<RelativeError>,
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
            move_hash: 0,
            error: Cell::new(RelativeError::AVERAGE),
        }
    }

    /// A hash of a move from this node, or 0 on a board without correction history.
    #[inline(always)]
    pub fn move_hash(&self, cell: usize, flips: B::Bits) -> u16 {
        if SizePolicy::of::<B>().has_correction_history { MoveKey::new(self.side, cell, flips).short_hash() } else { 0 }
    }

    /// The discs after a move: the next mover's, then those of the side that moved.
    #[inline(always)]
    pub fn discs_after(&self, cell: usize, flips: B::Bits) -> (B::Bits, B::Bits) {
        (self.other ^ flips, self.own ^ flips ^ B::Bits::single(cell))
    }

    #[inline(always)]
    pub fn after(&self, cell: usize, flips: B::Bits, evaluator: &Evaluator<'_>) -> Node<B> {
        let (own, other) = self.discs_after(cell, flips);
        let features = evaluator.features_after::<B>(&self.features, cell, flips);
        Node {
            own,
            other,
            features,
            empties: self.empties - 1,
            side: self.side ^ 1,
            move_hash: self.move_hash(cell, flips),
            error: Cell::new(RelativeError::AVERAGE),
        }
    }

    #[inline(always)]
    pub fn after_pass(&self) -> Node<B> {
        Node {
            own: self.other,
            other: self.own,
            features: self.features.swapped(),
            empties: self.empties,
            side: self.side ^ 1,
            move_hash: 0,
            error: Cell::new(RelativeError::AVERAGE),
        }
    }

    /// Whether a side has so few discs that a few moves might take them all, and the evaluation does not foresee
    /// that. Pruning is unsafe then.
    #[inline(always)]
    pub fn risks_wipe_out(&self) -> bool {
        !SizePolicy::of::<B>().prices_wipe_out_risk && self.own.count().min(self.other.count()) <= WIPE_OUT_DISCS
    }

    #[inline(always)]
    pub fn key(&self) -> HashKey {
        board::key(&self.own, &self.other)
    }
}
