//! The exact solver for the last empty cells, where an evaluation costs more than it saves.
//!
//! Scores are in discs, and every search has a null window: it tells whether the score is over
//! `alpha`, and returns a bound on that side.

mod last;

use super::board::{self, Bits, Board, Kernel};

/// The most empty cells that this solver takes.
pub const MAX_EMPTIES: u32 = 12;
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
    /// A solver for searches that start with `empties` empty cells and reach the end.
    pub fn new(board: &B) -> Endgame<B> {
        Endgame { board: board.clone(), known: Vec::new(), nodes: 0 }
    }

    /// Sizes the cache for a search from `empties` empty cells.
    pub fn prepare(&mut self, empties: u32) {
        let slots = 1 << empties.saturating_sub(4).min(12);
        if self.known.len() < slots {
            let none = B::Bits::NONE;
            self.known = vec![Known { own: none, other: none, lower: 0, upper: 0, best: NO_CELL }; slots];
        }
    }

    #[inline(always)]
    pub fn solve(&mut self, own: B::Bits, other: B::Bits, alpha: i32, empties: u32) -> i32 {
        self.board.kernel().run(
            #[inline(always)]
            move || {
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
            },
        )
    }

    /// A bound of at most `alpha`, if the opponent's stable discs prove one.
    #[inline(always)]
    pub fn stability_cut(&self, own: B::Bits, other: B::Bits, alpha: i32, empties: u32) -> Option<i32> {
        let shape = self.board.shape();
        // Few discs are stable while many cells are empty, so count them only when there are some to spare.
        if shape.area - 2 * other.count() as i32 + crate::reversi::tune(0, 2) * empties as i32 > alpha {
            return None;
        }
        let bound = shape.area - 2 * self.board.stable(other, shape.empty(own, other)).count() as i32;
        (bound <= alpha).then_some(bound)
    }

    /// `odd` is the quadrants with an odd number of empty cells, where the mover may get the last word.
    fn sorted(&mut self, own: B::Bits, other: B::Bits, moves: B::Bits, odd: B::Bits, alpha: i32, empties: u32) -> i32 {
        self.board.kernel().run(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves.is_none() {
                    let replies = self.board.moves(other, own);
                    if replies.is_none() {
                        return self.board.shape().final_score(own, other);
                    }
                    return -self.sorted(other, own, replies, odd, -alpha - 1, empties);
                }
                let slot = board::key(&own, &other).1 as usize & (self.known.len() - 1);
                if let Some(bound) = self.stability_cut(own, other, alpha, empties) {
                    return bound;
                }
                let mut known = self.known[slot];
                if known.own != own || known.other != other {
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
            },
        )
    }

    /// Tries first the moves that leave the fewest replies, as their trees are the smallest.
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
        let shape = self.board.shape();
        let mut children = [(B::Bits::NONE, B::Bits::NONE); SLOTS];
        // A cost holds the move's place in `children` and its cell in its low bits.
        let mut costs = [i32::MAX; SLOTS];
        let mut count = 0;
        for cell in moves.cells() {
            let (disc, flips) = (B::Bits::single(cell), self.board.flips(own, other, cell));
            let replies = self.board.moves(other ^ flips, own ^ flips ^ disc);
            use crate::reversi::tune;
            let cost = 16 * replies.count() as i32 + tune(1, 16) * (replies & shape.corners).count() as i32
                - tune(2, 8) * i32::from(odd.has(cell))
                - tune(3, 12) * i32::from(shape.corners.has(cell))
                + tune(4, 4) * i32::from(shape.near_corners.has(cell))
                - 1000 * i32::from(cell == usize::from(known.best));
            children[count % SLOTS] = (flips, replies);
            costs[count % SLOTS] = (cost * 512 + cell as i32) * SLOTS as i32 + count as i32;
            count += 1;
        }
        let (mut best, mut tried) = (LOWEST, i32::MIN);
        for _ in 0..count {
            tried = costs.iter().fold(i32::MAX, |least, &cost| least.min(if cost > tried { cost } else { i32::MAX }));
            let (cell, (flips, replies)) = (tried as usize / SLOTS % 512, children[tried as usize % SLOTS]);
            let (own, other) = (other ^ flips, own ^ flips ^ B::Bits::single(cell));
            let odd = odd ^ self.board.quadrant(cell);
            let score = if B::IS_WIDE || empties > UNSORTED_EMPTIES + 1 {
                -self.sorted(own, other, replies, odd, -alpha - 1, empties - 1)
            } else {
                -self.unsorted::<UNSORTED_EMPTIES>(own, other, replies, odd, -alpha - 1)
            };
            if score > alpha {
                return (score, cell);
            }
            best = best.max(score);
        }
        (best, 0)
    }
}
