//! The endgame solver's move list, with a sort key for fastest-first ordering.
//!
//! A move's cost estimates the size of its subtree. It is mostly the number of replies that the move allows.

use super::bits::Bits;

pub const MAX_MOVES: usize = 16;

/// The sets of cells that a position's move ordering weights apply to.
pub struct OrderingMasks<B> {
    /// A reply in each set costs that set's [`REPLY_WEIGHTS`]. The solver's sets are: all cells, the corners, and the
    /// cells with no empty neighbour.
    pub replies: [B; 3],
    /// Each disc that is placed or flipped in this set costs 1. The solver's set is all cells off the edge.
    pub changed: B,
    /// A move outside each set costs that set's [`CELL_WEIGHTS`]. The solver's sets are: the corners, the odd quadrants
    /// (parity), and the hash move.
    pub cell: [B; 3],
}

pub const REPLY_WEIGHTS: [u16; 3] = [16, 12, 8];
pub const CELL_WEIGHTS: [u16; 3] = [8, 4, 1024];

/// One array for each property of a move, so that a vector can fill several moves at once.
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
        // Subtracting `floor` wraps the keys of the moves already tried round to the top.
        let (floor, mut distance) = (sort_key + 1, u16::MAX);
        for key in self.sort_keys {
            distance = distance.min(key.wrapping_sub(floor));
        }
        floor + distance
    }
}
