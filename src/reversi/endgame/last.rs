//! The endgame solver for the last five empty cells, where most nodes are. Each number of empty cells has its own copy
//! of the code, so that the CPU predicts its branches separately.

use super::{BELOW_ANY_SCORE, EndgameSolver};
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

impl<B: Board> EndgameSolver<B> {
    /// Solves a position with up to `UNSORTED_EMPTIES` empty cells.
    pub(super) fn solve_last_five(
        &mut self,
        own: B::Bits,
        other: B::Bits,
        odd: B::Bits,
        alpha: i32,
        empties: u32,
    ) -> i32 {
        vectorised!(self.board.simd(), move || {
            let (moves, empty) = (self.board.moves(own, other), self.board.shape().empty(own, other));
            match empties {
                0 => self.board.shape().final_score(own, other),
                1 => self.solve_1(own, other, empty.first()),
                2 => self.solve_2(own, other, alpha),
                3 => self.solve_3(own, other, odd, alpha),
                4 => self.solve_unsorted::<4>(own, other, moves, odd, alpha),
                _ => self.solve_unsorted::<5>(own, other, moves, odd, alpha),
            }
        })
    }

    /// Solves a node with `EMPTIES` (4 or 5) empty cells, with parity move ordering and no transposition table.
    pub(super) fn solve_unsorted<const EMPTIES: u32>(
        &mut self,
        own: B::Bits,
        other: B::Bits,
        moves: B::Bits,
        odd: B::Bits,
        alpha: i32,
    ) -> i32 {
        vectorised!(self.board.simd(), move || self.search_in_parity_order::<EMPTIES>(own, other, moves, odd, alpha))
    }

    #[inline(always)]
    fn search_in_parity_order<const EMPTIES: u32>(
        &mut self,
        mut own: B::Bits,
        mut other: B::Bits,
        mut moves: B::Bits,
        odd: B::Bits,
        mut alpha: i32,
    ) -> i32 {
        self.nodes += 1;
        if let Some(bound) = self.stability_cutoff(own, other, alpha, EMPTIES) {
            return bound;
        }
        let mut sign = 1;
        if moves.is_none() {
            moves = self.board.moves(other, own);
            if moves.is_none() {
                return self.board.shape().final_score(own, other);
            }
            (own, other, alpha, sign) = (other, own, -alpha - 1, -1);
        }
        // Parity ordering: prefer the quadrants with an odd number of empty cells, within those the cells with no empty
        // neighbour, and within those the cells that touch no corner.
        let next_to_empty = self.board.neighbours(self.board.shape().empty(own, other));
        let mut best = BELOW_ANY_SCORE;
        loop {
            let shape = self.board.shape();
            let cell = moves.prefer(odd).prefer(!next_to_empty).prefer(!shape.near_corners).first();
            let (disc, flips) = (B::Bits::single(cell), self.board.flips(own, other, cell));
            let (own, other, odd) = (other ^ flips, own ^ flips ^ disc, odd ^ self.board.quadrant(cell));
            let score = -match EMPTIES {
                4 => self.solve_3(own, other, odd, -alpha - 1),
                _ => self.solve_unsorted::<4>(own, other, self.board.moves(own, other), odd, -alpha - 1),
            };
            best = best.max(score);
            moves = moves ^ disc;
            if (best > alpha) | moves.is_none() {
                return sign * best;
            }
        }
    }

    /// Solves a node with three empty cells. It finds the legal moves by computing each cell's flips, which is quicker
    /// here than move generation.
    fn solve_3(&mut self, mut own: B::Bits, mut other: B::Bits, odd: B::Bits, mut alpha: i32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            let empty = self.board.shape().empty(own, other);
            let first = empty.prefer(odd).first();
            let rest = empty ^ B::Bits::single(first);
            let cells = [first, rest.first(), (rest ^ B::Bits::single(rest.first())).first()];
            for sign in [1, -1] {
                let (mut flips, mut legal) = ([B::Bits::NONE; 3], 0_u64);
                for index in 0..3 {
                    flips[index] = self.board.flips(own, other, cells[index]);
                    legal |= u64::from(!flips[index].is_none()) << index;
                }
                let mut best = BELOW_ANY_SCORE;
                while let Some(index) = legal.pop() {
                    let (disc, flips) = (B::Bits::single(cells[index]), flips[index]);
                    best = best.max(-self.solve_2(other ^ flips, own ^ flips ^ disc, -alpha - 1));
                    if (best > alpha) | (legal == 0) {
                        return sign * best;
                    }
                }
                (own, other, alpha) = (other, own, -alpha - 1);
            }
            self.board.shape().final_score(own, other)
        })
    }

    #[inline(always)]
    fn solve_2(&mut self, own: B::Bits, other: B::Bits, alpha: i32) -> i32 {
        self.nodes += 1;
        let empty = self.board.shape().empty(own, other);
        let first = empty.first();
        let second = (empty ^ B::Bits::single(first)).first();
        if let Some(score) = self.best_of_two(own, other, [first, second], alpha) {
            return score;
        }
        match self.best_of_two(other, own, [first, second], -alpha - 1) {
            Some(score) => -score,
            None => self.board.shape().final_score(own, other),
        }
    }

    /// The score for `own` with two empty cells, or `None` if it can play on neither.
    #[inline(always)]
    fn best_of_two(&mut self, own: B::Bits, other: B::Bits, [first, second]: [usize; 2], alpha: i32) -> Option<i32> {
        let mut best = None;
        let (flips, second_flips) = (self.board.flips(own, other, first), self.board.flips(own, other, second));
        if !flips.is_none() {
            let score = -self.solve_1(other ^ flips, own ^ flips ^ B::Bits::single(first), second);
            if score > alpha {
                return Some(score);
            }
            best = Some(score);
        }
        if second_flips.is_none() {
            return best;
        }
        let score = -self.solve_1(other ^ second_flips, own ^ second_flips ^ B::Bits::single(second), first);
        Some(score.max(best.unwrap_or(BELOW_ANY_SCORE)))
    }

    #[inline(always)]
    fn solve_1(&mut self, own: B::Bits, other: B::Bits, cell: usize) -> i32 {
        self.nodes += 1;
        // The score if the opponent got the cell without flipping anything.
        let without_cell = 2 * own.count() as i32 - self.board.shape().area;
        let flips = self.board.last_flips(own, cell);
        if flips > 0 {
            return without_cell + 2 + 2 * flips;
        }
        // The mover must pass. If the opponent cannot play either, the empty cell goes to the winner.
        let flips = self.board.last_flips(other, cell);
        without_cell - 2 * flips + 2 * i32::from((flips == 0) & (without_cell >= 0))
    }
}
