//! The exact solver for the last empty cells, where an evaluation costs more than it saves.
//!
//! Scores are in discs, and every search has a null window: it tells whether the score is over
//! `alpha`, and returns a bound on that side.

mod last;

use super::board::{Bits, Board, Children, MAX_CHILDREN, Tariff};
use crate::simd::vectorised;

/// The most empty cells that this solver takes.
pub const MAX_EMPTIES: u32 = 12;
/// From here on, it pays to look up all of a position's children before searching any.
const LOOK_AHEAD_EMPTIES: u32 = 9;
/// Up to here, moves are tried in the order of parity alone.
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

impl<B: Bits> Known<B> {
    const NONE: Self = Known { own: B::NONE, other: B::NONE, lower: 0, upper: 0, best: NO_CELL };
}

pub struct Endgame<B: Board> {
    board: B,
    /// One thread's own, and small enough to stay in its core's cache.
    known: Vec<Known<B::Bits>>,
    /// By the number of empty cells.
    children: Box<[Children<B::Bits>; MAX_CHILDREN]>,
    pub nodes: u64,
}

impl<B: Board> Endgame<B> {
    pub fn new(board: &B) -> Endgame<B> {
        Endgame { board: board.clone(), known: vec![Known::NONE], children: Box::new([Children::NONE; _]), nodes: 0 }
    }

    /// Sizes the cache for a search of so many plies.
    pub fn prepare(&mut self, depth: u32) {
        let slots = 1 << depth.saturating_sub(4).min(13);
        if self.known.len() < slots {
            self.known = vec![Known::NONE; slots];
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
            if empties > UNSORTED_EMPTIES {
                self.sorted(own, other, moves, odd, alpha, empties)
            } else {
                self.few(own, other, odd, alpha, empties)
            }
        })
    }

    /// The move that last proved a lower bound here, if the cache still has it.
    pub fn best_move(&self, own: B::Bits, other: B::Bits) -> Option<usize> {
        let known = &self.known[self.slot(&own, &other)];
        (known.own == own && known.other == other && known.best != NO_CELL).then_some(known.best.into())
    }

    /// A bound of at most `alpha`, if the opponent's stable discs prove one.
    #[inline(always)]
    pub fn stability_cut(&self, own: B::Bits, other: B::Bits, alpha: i32, empties: u32) -> Option<i32> {
        let shape = self.board.shape();
        // Few discs are stable while many cells are empty, so count them only when there are some to spare.
        if shape.area - 2 * other.count() as i32 + 2 * (empties as i32 + 1) > alpha {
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

    #[inline(always)]
    fn tariff(&self, known: &Known<B::Bits>, odd: B::Bits) -> Tariff<B::Bits> {
        let shape = self.board.shape();
        let crowded = self.board.neighbours(shape.empty(known.own, known.other));
        let hint = if known.best == NO_CELL { B::Bits::NONE } else { B::Bits::single(known.best.into()) };
        Tariff {
            replies: [!B::Bits::NONE, shape.corners, !crowded],
            taken: !shape.edge,
            cell: [shape.corners, odd, hint],
        }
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
        let (Known { own, other, .. }, level) = (*known, empties as usize % MAX_CHILDREN);
        let tariff = self.tariff(known, odd);
        let mut ticket = self.board.list(&mut self.children[level], [own, other, moves], &tariff);
        if empties >= LOOK_AHEAD_EMPTIES {
            for (cell, &taken) in moves.cells().zip(&self.children[level].taken) {
                let (own, other) = (other & !taken, own | taken);
                let found = &self.known[self.slot(&own, &other)];
                if (found.own == own) & (found.other == other) & (-i32::from(found.upper) > alpha) {
                    return (-i32::from(found.upper), cell);
                }
            }
        }
        let mut best = LOWEST;
        loop {
            let (children, place) = (&self.children[level], usize::from(ticket) % MAX_CHILDREN);
            let (cell, taken, replies) =
                (children.cells[place] as usize, children.taken[place], children.replies[place]);
            let (own, other, odd) = (other & !taken, own | taken, odd ^ self.board.quadrant(cell));
            let score = if empties > UNSORTED_EMPTIES + 1 {
                -self.sorted(own, other, replies, odd, -alpha - 1, empties - 1)
            } else {
                -self.unsorted::<UNSORTED_EMPTIES>(own, other, replies, odd, -alpha - 1)
            };
            best = best.max(score);
            ticket = self.children[level].after(ticket);
            if (score > alpha) | (ticket == u16::MAX) {
                return (best, cell);
            }
        }
    }
}
