//! The last few empty cells, where most nodes are. Each count has its own copy of the code, so
//! that the CPU predicts its branches apart.

use super::{Endgame, LOWEST};
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

impl<B: Board> Endgame<B> {
    /// Solves a position with up to `UNSORTED_EMPTIES` empty cells.
    pub(super) fn few(&mut self, own: B::Bits, other: B::Bits, odd: B::Bits, alpha: i32, empties: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            let (moves, empty) = (self.board.moves(own, other), self.board.shape().empty(own, other));
            match empties {
                0 => self.board.shape().final_score(own, other),
                1 => self.last_one(own, other, empty.first()),
                2 => self.last_two(own, other, alpha),
                3 => self.last_three(own, other, odd, alpha),
                4 => self.unsorted::<4>(own, other, moves, odd, alpha),
                _ => self.unsorted::<5>(own, other, moves, odd, alpha),
            }
        })
    }

    pub(super) fn unsorted<const EMPTIES: u32>(
        &mut self,
        own: B::Bits,
        other: B::Bits,
        moves: B::Bits,
        odd: B::Bits,
        alpha: i32,
    ) -> i32 {
        vectorised!(self.board.simd(), move || self.by_parity::<EMPTIES>(own, other, moves, odd, alpha),)
    }

    #[inline(always)]
    fn by_parity<const EMPTIES: u32>(
        &mut self,
        mut own: B::Bits,
        mut other: B::Bits,
        mut moves: B::Bits,
        odd: B::Bits,
        mut alpha: i32,
    ) -> i32 {
        self.nodes += 1;
        if let Some(bound) = self.stability_cut(own, other, alpha, EMPTIES) {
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
        // A lone empty cell is the safest to take, as it gives nothing away next to it.
        let crowded = self.board.neighbours(self.board.shape().empty(own, other));
        let mut best = LOWEST;
        loop {
            let shape = self.board.shape();
            let cell = moves.prefer(odd).prefer(!crowded).prefer(!shape.near_corners).first();
            let (disc, flips) = (B::Bits::single(cell), self.board.flips(own, other, cell));
            let (own, other, odd) = (other ^ flips, own ^ flips ^ disc, odd ^ self.board.quadrant(cell));
            let score = -match EMPTIES {
                4 => self.last_three(own, other, odd, -alpha - 1),
                _ => self.unsorted::<4>(own, other, self.board.moves(own, other), odd, -alpha - 1),
            };
            best = best.max(score);
            moves = moves ^ disc;
            if (best > alpha) | moves.is_none() {
                return sign * best;
            }
        }
    }

    /// Three flips side by side are quicker than finding the moves first.
    fn last_three(&mut self, mut own: B::Bits, mut other: B::Bits, odd: B::Bits, mut alpha: i32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            let empty = self.board.shape().empty(own, other);
            let first = empty.prefer(odd).first();
            let rest = empty ^ B::Bits::single(first);
            let cells = [first, rest.first(), (rest ^ B::Bits::single(rest.first())).first()];
            for sign in [1, -1] {
                let (mut flips, mut legal) = ([B::Bits::NONE; 3], 0_u64);
                for place in 0..3 {
                    flips[place] = self.board.flips(own, other, cells[place]);
                    legal |= u64::from(!flips[place].is_none()) << place;
                }
                let mut best = LOWEST;
                while let Some(place) = legal.pop() {
                    let (disc, flips) = (B::Bits::single(cells[place]), flips[place]);
                    best = best.max(-self.last_two(other ^ flips, own ^ flips ^ disc, -alpha - 1));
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
    fn last_two(&mut self, own: B::Bits, other: B::Bits, alpha: i32) -> i32 {
        self.nodes += 1;
        let empty = self.board.shape().empty(own, other);
        let first = empty.first();
        let second = (empty ^ B::Bits::single(first)).first();
        if let Some(score) = self.either_of_two(own, other, [first, second], alpha) {
            return score;
        }
        match self.either_of_two(other, own, [first, second], -alpha - 1) {
            Some(score) => -score,
            None => self.board.shape().final_score(own, other),
        }
    }

    /// `None` if `own` can play on neither cell.
    #[inline(always)]
    fn either_of_two(&mut self, own: B::Bits, other: B::Bits, [first, second]: [usize; 2], alpha: i32) -> Option<i32> {
        let mut best = None;
        let (flips, second_flips) = (self.board.flips(own, other, first), self.board.flips(own, other, second));
        if !flips.is_none() {
            let score = -self.last_one(other ^ flips, own ^ flips ^ B::Bits::single(first), second);
            if score > alpha {
                return Some(score);
            }
            best = Some(score);
        }
        if second_flips.is_none() {
            return best;
        }
        let score = -self.last_one(other ^ second_flips, own ^ second_flips ^ B::Bits::single(second), first);
        Some(score.max(best.unwrap_or(LOWEST)))
    }

    #[inline(always)]
    fn last_one(&mut self, own: B::Bits, other: B::Bits, cell: usize) -> i32 {
        self.nodes += 1;
        // The score if the cell goes to the opponent and nothing flips.
        let without_cell = 2 * own.count() as i32 - self.board.shape().area;
        let flips = self.board.last_flips(own, cell);
        if flips > 0 {
            return without_cell + 2 + 2 * flips;
        }
        let flips = self.board.last_flips(other, cell);
        without_cell - 2 * flips + 2 * i32::from((flips == 0) & (without_cell >= 0))
    }
}
