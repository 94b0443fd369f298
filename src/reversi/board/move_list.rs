//! The endgame solver's move list, with a sort key for fastest-first ordering.
//!
//! A move's cost estimates the size of its subtree. It is mostly the number of replies that the move allows.

use super::bits::Bits;

pub const MAX_MOVES: usize = 16;

/// The sets of cells from which a move's ordering cost is computed. The move with the lowest cost is tried first.
pub struct OrderingMasks<B> {
    /// Each reply in `replies[i]` adds `REPLY_WEIGHTS[i]` to the cost. The solver's three sets are all cells, the
    /// corners, and the cells with no empty neighbour.
    pub replies: [B; 3],
    /// Each disc that is placed or flipped in this set costs 1. The solver's set is all cells off the edge.
    pub changed: B,
    /// A move outside `cell[i]` adds `CELL_WEIGHTS[i]` to the cost. The solver's three sets are the corners, the
    /// quadrants with an odd number of empty cells (parity), and the hash move.
    pub cell: [B; 3],
}

pub const REPLY_WEIGHTS: [u16; 3] = [16, 12, 8];
pub const CELL_WEIGHTS: [u16; 3] = [8, 4, 1024];

/// A node's moves as a structure of arrays, so that one vector store fills in a field of several moves.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct MoveList<B> {
    /// The disc that each move places, and those that it flips.
    pub changed: [B; MAX_MOVES],
    pub replies: [B; MAX_MOVES],
    pub cells: [u64; MAX_MOVES],
    /// `cost * MAX_MOVES + index`, so that the lowest key names the move to try first. An unused one is `u16::MAX`.
    pub sort_keys: [u16; MAX_MOVES],
}

impl<B: Bits> MoveList<B> {
    pub const NONE: Self = MoveList {
        changed: [B::NONE; MAX_MOVES],
        replies: [B::NONE; MAX_MOVES],
        cells: [0; MAX_MOVES],
        sort_keys: [u16::MAX; MAX_MOVES],
    };

    /// The lowest sort key above `sort_key`, or `u16::MAX` if no move is left.
    #[inline(always)]
    pub fn next_sort_key(&self, sort_key: u16) -> u16 {
        // With a wrapping subtraction of `floor`, the keys of moves already tried become huge, so `min` skips them.
        let (floor, mut distance) = (sort_key + 1, u16::MAX);
        for key in self.sort_keys {
            distance = distance.min(key.wrapping_sub(floor));
        }
        floor + distance
    }
}
