//! All moves of a position near the end, each with a guess at the size of its tree.

use super::{Bits, Board};

pub const MAX_CHILDREN: usize = 16;

/// The sets of cells that a move's cost goes by. It is mostly the number of replies.
pub struct Tariff<B> {
    /// Each reply costs [`REPLY_PRICES`]: on any cell, on a corner, and on a cell with no empty neighbour.
    pub replies: [B; 3],
    /// Each disc that is placed or flipped costs 1 here, off the edge.
    pub taken: B,
    /// A move costs [`CELL_PRICES`] unless it is: on a corner, in an odd quadrant, and the one that did best before.
    pub cell: [B; 3],
}

pub const REPLY_PRICES: [u16; 3] = [16, 12, 8];
pub const CELL_PRICES: [u16; 3] = [8, 4, 1024];

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Children<B> {
    pub taken: [B; MAX_CHILDREN],
    pub replies: [B; MAX_CHILDREN],
    pub cells: [u64; MAX_CHILDREN],
    /// A move's cost times [`MAX_CHILDREN`], plus its place, so that one comparison picks it. `u16::MAX` is none.
    pub tickets: [u16; MAX_CHILDREN],
}

impl<B: Bits> Children<B> {
    pub const NONE: Self = Children {
        taken: [B::NONE; MAX_CHILDREN],
        replies: [B::NONE; MAX_CHILDREN],
        cells: [0; MAX_CHILDREN],
        tickets: [u16::MAX; MAX_CHILDREN],
    };

    /// Lists the moves one after the other, and returns the least ticket.
    #[inline(always)]
    pub fn list(&mut self, board: &impl Board<Bits = B>, [own, other, moves]: [B; 3], tariff: &Tariff<B>) -> u16 {
        self.tickets = [u16::MAX; MAX_CHILDREN];
        let mut least = u16::MAX;
        for (place, cell) in (0..MAX_CHILDREN).zip(moves.cells()) {
            let taken = board.flips(own, other, cell) | B::single(cell);
            let replies = board.moves(other & !taken, own | taken);
            let mut cost = (taken & tariff.taken).count() as u16;
            for (&price, &cells) in REPLY_PRICES.iter().zip(&tariff.replies) {
                cost += price * (replies & cells).count() as u16;
            }
            for (&price, cells) in CELL_PRICES.iter().zip(&tariff.cell) {
                cost += price * u16::from(!cells.has(cell));
            }
            (self.taken[place], self.replies[place], self.cells[place]) = (taken, replies, cell as u64);
            self.tickets[place] = cost * MAX_CHILDREN as u16 + place as u16;
            least = least.min(self.tickets[place]);
        }
        least
    }

    /// The least ticket above this one.
    #[inline(always)]
    pub fn after(&self, ticket: u16) -> u16 {
        // Counted from just above it, those already tried wrap round to the top.
        let (floor, mut least) = (ticket + 1, u16::MAX);
        for waiting in self.tickets {
            least = least.min(waiting.wrapping_sub(floor));
        }
        floor + least
    }
}
