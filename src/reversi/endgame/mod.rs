//! The exact endgame solver, for the last empty cells, where an evaluation costs more than it saves. It uses
//! fastest-first and parity move ordering, stability cut-offs and a transposition table for each thread.
//!
//! Scores are in discs. Every search has a null window: it returns a lower bound if the score is above `alpha`, and an
//! upper bound otherwise. The parameter `odd` is the cells of the quadrants with an odd number of empty cells, in which
//! the mover can expect the last move (parity).

mod last;

use super::board::{Bits, Board, MAX_MOVES, MoveList, OrderingMasks};
use crate::simd::vectorised;

/// The most empty cells that this solver takes.
pub const MAX_EMPTIES: u32 = 12;
/// With at least this many empty cells, the enhanced transposition cut-off repays its probes.
const ETC_EMPTIES: u32 = 9;
/// With at most this many empty cells, moves are tried in parity order and never sorted.
const UNSORTED_EMPTIES: u32 = 5;
const NO_CELL: u16 = u16::MAX;
const BELOW_ANY_SCORE: i32 = -1000;

/// A transposition table entry: bounds on a position's score, and its best move. It holds the whole position, so there
/// are no false hits.
#[derive(Clone, Copy)]
struct SolverEntry<Bits> {
    own: Bits,
    other: Bits,
    lower: i16,
    upper: i16,
    best: u16,
}

impl<B: Bits> SolverEntry<B> {
    const NONE: Self = SolverEntry { own: B::NONE, other: B::NONE, lower: 0, upper: 0, best: NO_CELL };
}

pub struct EndgameSolver<B: Board> {
    board: B,
    /// This thread's own transposition table, small enough to stay in the CPU's cache.
    cache: Vec<SolverEntry<B::Bits>>,
    /// A move list for each number of empty cells.
    move_lists: Box<[MoveList<B::Bits>; MAX_MOVES]>,
    pub nodes: u64,
}

impl<B: Board> EndgameSolver<B> {
    pub fn new(board: &B) -> EndgameSolver<B> {
        EndgameSolver {
            board: board.clone(),
            cache: vec![SolverEntry::NONE],
            move_lists: Box::new([MoveList::NONE; _]),
            nodes: 0,
        }
    }

    /// Grows the cache to suit a search of `depth` plies. Growing clears it.
    pub fn prepare(&mut self, depth: u32) {
        let slots = 1 << depth.saturating_sub(4).min(13);
        if self.cache.len() < slots {
            self.cache = vec![SolverEntry::NONE; slots];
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
                self.solve_sorted(own, other, moves, odd, alpha, empties)
            } else {
                self.solve_last_five(own, other, odd, alpha, empties)
            }
        })
    }

    /// The move that last failed high in this position, if the cache still has it.
    pub fn best_move(&self, own: B::Bits, other: B::Bits) -> Option<usize> {
        let entry = &self.cache[self.slot(&own, &other)];
        (entry.own == own && entry.other == other && entry.best != NO_CELL).then_some(entry.best.into())
    }

    /// Stability cut-off: an upper bound of at most `alpha`, if the opponent's stable discs prove one.
    #[inline(always)]
    pub fn stability_cutoff(&self, own: B::Bits, other: B::Bits, alpha: i32, empties: u32) -> Option<i32> {
        let shape = self.board.shape();
        // Finding stable discs is costly, so it is done only if the cut-off would still hold with `empties + 3` of the
        // opponent's discs unstable.
        if shape.area - 2 * other.count() as i32 + 2 * (empties as i32 + 3) > alpha {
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
        (hash >> 48) as usize & (self.cache.len() - 1)
    }

    /// Solves a node with more than `UNSORTED_EMPTIES` empty cells. `moves` is the mover's legal moves.
    fn solve_sorted(
        &mut self,
        own: B::Bits,
        other: B::Bits,
        moves: B::Bits,
        odd: B::Bits,
        alpha: i32,
        empties: u32,
    ) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            if moves.is_none() {
                let replies = self.board.moves(other, own);
                if replies.is_none() {
                    return self.board.shape().final_score(own, other);
                }
                return -self.solve_sorted(other, own, replies, odd, -alpha - 1, empties);
            }
            if let Some(bound) = self.stability_cutoff(own, other, alpha, empties) {
                return bound;
            }
            // Transposition table probe and cut-off.
            let slot = self.slot(&own, &other);
            let mut entry = self.cache[slot];
            if (entry.own != own) | (entry.other != other) {
                entry = SolverEntry { own, other, lower: i16::MIN, upper: i16::MAX, best: NO_CELL };
            } else if i32::from(entry.lower) > alpha {
                return i32::from(entry.lower);
            } else if i32::from(entry.upper) <= alpha {
                return i32::from(entry.upper);
            }
            let (score, cell) = self.fastest_first(&entry, moves, odd, alpha, empties);
            if score > alpha {
                (entry.lower, entry.best) = (score as i16, cell as u16);
            } else {
                entry.upper = score as i16;
            }
            self.cache[slot] = entry;
            score
        })
    }

    #[inline(always)]
    fn ordering_masks(&self, entry: &SolverEntry<B::Bits>, odd: B::Bits) -> OrderingMasks<B::Bits> {
        let shape = self.board.shape();
        let next_to_empty = self.board.neighbours(shape.empty(entry.own, entry.other));
        let hash_move = if entry.best == NO_CELL { B::Bits::NONE } else { B::Bits::single(entry.best.into()) };
        OrderingMasks {
            replies: [!B::Bits::NONE, shape.corners, !next_to_empty],
            changed: !shape.edge,
            cell: [shape.corners, odd, hash_move],
        }
    }

    /// Fastest-first search: tries the moves that leave the fewest replies first. Returns the best score and the last
    /// move tried, which on a fail high is the move that caused it.
    #[inline(always)]
    fn fastest_first(
        &mut self,
        entry: &SolverEntry<B::Bits>,
        moves: B::Bits,
        odd: B::Bits,
        alpha: i32,
        empties: u32,
    ) -> (i32, usize) {
        let (SolverEntry { own, other, .. }, level) = (*entry, empties as usize % MAX_MOVES);
        let masks = self.ordering_masks(entry, odd);
        let mut sort_key = self.board.list_moves(&mut self.move_lists[level], [own, other, moves], &masks);
        // Enhanced transposition cut-off.
        if empties >= ETC_EMPTIES {
            for (cell, &changed) in moves.cells().zip(&self.move_lists[level].changed) {
                let (own, other) = (other & !changed, own | changed);
                let found = &self.cache[self.slot(&own, &other)];
                if (found.own == own) & (found.other == other) & (-i32::from(found.upper) > alpha) {
                    return (-i32::from(found.upper), cell);
                }
            }
        }
        let mut best = BELOW_ANY_SCORE;
        loop {
            let (list, index) = (&self.move_lists[level], usize::from(sort_key) % MAX_MOVES);
            let (cell, changed, replies) = (list.cells[index] as usize, list.changed[index], list.replies[index]);
            let (own, other, odd) = (other & !changed, own | changed, odd ^ self.board.quadrant(cell));
            let score = if empties > UNSORTED_EMPTIES + 1 {
                -self.solve_sorted(own, other, replies, odd, -alpha - 1, empties - 1)
            } else {
                -self.solve_unsorted::<UNSORTED_EMPTIES>(own, other, replies, odd, -alpha - 1)
            };
            best = best.max(score);
            sort_key = self.move_lists[level].next_sort_key(sort_key);
            if (score > alpha) | (sort_key == u16::MAX) {
                return (best, cell);
            }
        }
    }
}
