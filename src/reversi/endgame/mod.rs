//! The exact solver for the last empty cells, where an evaluation costs more than it saves.
//!
//! Scores are in discs, and every search has a null window: it tells whether the score is over
//! `alpha`, and returns a bound on that side.

mod last;

use super::board::{Bits, Board};
use crate::simd::prefetch;
use crate::simd::vectorised;

/// The most empty cells that this solver takes.
pub const MAX_EMPTIES: u32 = 11;
/// From here on, it pays to look up all of a position's children before searching any.
const LOOK_AHEAD_EMPTIES: u32 = 9;
/// Up to here, on a small board, moves are tried in the order of parity alone.
const UNSORTED_EMPTIES: u32 = 5;
const NO_CELL: u16 = u16::MAX;
const LOWEST: i32 = -1000;

/// What is known of a position. It is kept whole, so a hit is never false.
#[derive(Clone, Copy)]
struct Known<Bits> {
    own: Bits,
    other: Bits,
    lower: i16,
    upper: i16,
    best: u16,
}

pub struct Endgame<B: Board> {
    board: B,
    /// One thread's own, and small enough to stay in its core's cache.
    known: Vec<Known<B::Bits>>,
    pub nodes: u64,
}

impl<B: Board> Endgame<B> {
    pub fn new(board: &B) -> Endgame<B> {
        Endgame { board: board.clone(), known: Vec::new(), nodes: 0 }
    }

    /// Sizes the cache for a search from `empties` empty cells. It must come before [`Endgame::solve`].
    pub fn prepare(&mut self, empties: u32) {
        let slots = 1 << empties.saturating_sub(4).min(14);
        if self.known.len() < slots {
            let none = B::Bits::NONE;
            self.known = vec![Known { own: none, other: none, lower: 0, upper: 0, best: NO_CELL }; slots];
        }
    }

    #[inline(always)]
    pub fn solve(&mut self, own: B::Bits, other: B::Bits, alpha: i32, empties: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            let empty = self.board.shape().empty(own, other);
            let mut odd = B::Bits::NONE;
            for quadrant in self.board.shape().quadrants {
                odd = if (quadrant & empty).count() % 2 == 1 { odd | quadrant } else { odd };
            }
            let moves = self.board.moves(own, other);
            if B::IS_WIDE || empties > UNSORTED_EMPTIES {
                self.sorted(own, other, moves, odd, alpha, empties)
            } else {
                self.few(own, other, odd, alpha, empties)
            }
        })
    }

    /// A bound of at most `alpha`, if the opponent's stable discs prove one.
    #[inline(always)]
    pub fn stability_cut(&self, own: B::Bits, other: B::Bits, alpha: i32, empties: u32) -> Option<i32> {
        let shape = self.board.shape();
        // Few discs are stable while many cells are empty, so count them only when there are some to spare.
        if shape.area - 2 * other.count() as i32 + 2 * (empties as i32 + 6) > alpha {
            return None;
        }
        let bound = shape.area - 2 * self.board.stable(other, shape.empty(own, other)).count() as i32;
        (bound <= alpha).then_some(bound)
    }

    #[inline(always)]
    fn slot(&self, own: &B::Bits, other: &B::Bits) -> usize {
        let mut hash = 0_u64;
        for (own, other) in own.words().iter().zip(other.words()) {
            hash = (hash ^ own).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                ^ other.swap_bytes().wrapping_mul(0xd1b5_4a32_d192_ed03);
        }
        (hash >> 48) as usize & (self.known.len() - 1)
    }

    /// `odd` is the quadrants with an odd number of empty cells, where the mover may get the last word.
    fn sorted(&mut self, own: B::Bits, other: B::Bits, moves: B::Bits, odd: B::Bits, alpha: i32, empties: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            if moves.is_none() {
                let replies = self.board.moves(other, own);
                if replies.is_none() {
                    return self.board.shape().final_score(own, other);
                }
                return -self.sorted(other, own, replies, odd, -alpha - 1, empties);
            }
            if let Some(bound) = self.stability_cut(own, other, alpha, empties) {
                return bound;
            }
            let slot = self.slot(&own, &other);
            let mut known = self.known[slot];
            if (known.own != own) | (known.other != other) {
                known = Known { own, other, lower: i16::MIN, upper: i16::MAX, best: NO_CELL };
            } else if i32::from(known.lower) > alpha {
                return i32::from(known.lower);
            } else if i32::from(known.upper) <= alpha {
                return i32::from(known.upper);
            }
            let (score, cell) = self.fastest_first(&known, moves, odd, alpha, empties);
            if score > alpha {
                (known.lower, known.best) = (score as i16, cell as u16);
            } else {
                known.upper = score as i16;
            }
            self.known[slot] = known;
            score
        })
    }

    /// A positive guess at the size of the tree after a move. It is mostly the number of replies.
    #[inline(always)]
    fn cost(&self, disc: B::Bits, replies: B::Bits, empty: B::Bits, odd: B::Bits) -> u32 {
        let corners = self.board.shape().corners;
        8 * replies.count()
            + 4 * (replies & corners).count()
            + 4 * u32::from((disc & odd).is_none())
            + 4 * u32::from(!(self.board.neighbours(disc) & empty).is_none())
            + 3 * u32::from((disc & corners).is_none())
            + 1
    }

    /// Tries the moves with the smallest trees first, and returns the best score and the last move tried.
    #[inline(always)]
    fn fastest_first(
        &mut self,
        known: &Known<B::Bits>,
        moves: B::Bits,
        odd: B::Bits,
        alpha: i32,
        empties: u32,
    ) -> (i32, usize) {
        const SLOTS: usize = (MAX_EMPTIES as usize).next_power_of_two();
        let Known { own, other, .. } = *known;
        let empty = self.board.shape().empty(own, other);
        let mut children = [(B::Bits::NONE, B::Bits::NONE); SLOTS];
        // A move's cost, then its cell, then its place in `children`, so that one comparison picks it.
        let mut tickets = [u32::MAX; SLOTS];
        let (mut count, mut ticket) = (0, u32::MAX);
        for cell in moves.cells() {
            let (disc, flips) = (B::Bits::single(cell), self.board.flips(own, other, cell));
            let (next_own, next_other) = (other ^ flips, own ^ flips ^ disc);
            if empties > UNSORTED_EMPTIES + 1 {
                prefetch(&self.known[self.slot(&next_own, &next_other)]);
            }
            let replies = self.board.moves(next_own, next_other);
            let cost = if cell == usize::from(known.best) { 0 } else { self.cost(disc, replies, empty, odd) };
            children[count % SLOTS] = (flips, replies);
            tickets[count % SLOTS] = ((cost as usize * 512 + cell) * SLOTS + count) as u32;
            ticket = ticket.min(tickets[count % SLOTS]);
            count += 1;
        }
        if empties >= LOOK_AHEAD_EMPTIES {
            for (cell, (flips, _)) in moves.cells().zip(children) {
                let (own, other) = (other ^ flips, own ^ flips ^ B::Bits::single(cell));
                let found = &self.known[self.slot(&own, &other)];
                if (found.own == own) & (found.other == other) & (-i32::from(found.upper) > alpha) {
                    return (-i32::from(found.upper), cell);
                }
            }
        }
        let mut best = LOWEST;
        loop {
            let (cell, (flips, replies)) = (ticket as usize / SLOTS % 512, children[ticket as usize % SLOTS]);
            let (own, other) = (other ^ flips, own ^ flips ^ B::Bits::single(cell));
            let odd = odd ^ self.board.quadrant(cell);
            let score = if B::IS_WIDE || empties > UNSORTED_EMPTIES + 1 {
                -self.sorted(own, other, replies, odd, -alpha - 1, empties - 1)
            } else {
                -self.unsorted::<UNSORTED_EMPTIES>(own, other, replies, odd, -alpha - 1)
            };
            best = best.max(score);
            count -= 1;
            if (score > alpha) | (count == 0) {
                return (best, cell);
            }
            // Counted from just above the last ticket, those already tried wrap round to the top.
            let floor = ticket + 1;
            let mut least = u32::MAX;
            for waiting in std::hint::black_box(&tickets) {
                least = least.min(waiting.wrapping_sub(floor));
            }
            ticket = floor + least;
        }
    }
}
