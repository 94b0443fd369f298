//! Boards up to 8×8, in one word.

use super::bits::Bits;
use super::interface::{Board, list_moves_scalar};
use super::move_list::{MoveList, OrderingMasks};
use super::quiet_moves::MovesByKind;
use super::scalar::{self, RAYS};
use super::shape::BoardShape;
use super::{move_list_simd, vector};
use crate::simd::{CpuPath, Simd, vectorised, with_simd};

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// How many discs a move flips along a line of 8 cells that is otherwise full. Indexed by the move's place on the line,
/// then by the bits of the mover's discs on it.
static LINE_FLIPS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (cell, own) = (index / 256, index as u32 % 256);
        let (above, below) = (own >> (cell + 1), own & ((1 << cell) - 1));
        let rising = if above == 0 { 0 } else { above.trailing_zeros() };
        let falling = if below == 0 { 0 } else { cell as u32 - 1 - below.ilog2() };
        counts[cell][own as usize] = (rising + falling) as u8;
        index += 1;
    }
    counts
};

static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut cell = 0;
    while cell < 64 {
        let [rising, falling] = &RAYS.0[cell];
        diagonals[cell] = [rising[2] | falling[2], rising[3] | falling[3]];
        cell += 1;
    }
    diagonals
};

#[derive(Clone)]
pub struct SmallBoard<S> {
    simd: S,
    shape: BoardShape<u64>,
    quadrant_of: [u64; 64],
}

impl<S> SmallBoard<S> {
    pub fn new(size: usize, simd: S) -> SmallBoard<S> {
        let shape = BoardShape::<u64>::new(size);
        let mut quadrant_of = [0; 64];
        for quadrant in shape.quadrants {
            quadrant.cells().for_each(|cell| quadrant_of[cell] = quadrant);
        }
        SmallBoard { simd, shape, quadrant_of }
    }
}

impl<S: Simd> Board for SmallBoard<S> {
    type Bits = u64;
    type Simd = S;
    type IfWide<T: Copy + Default> = [T; 0];
    const IS_WIDE: bool = false;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn shape(&self) -> &BoardShape<u64> {
        &self.shape
    }

    #[inline(always)]
    fn moves(&self, own: u64, other: u64) -> u64 {
        moves(self.simd, own, other) & self.shape.cells
    }

    #[inline(always)]
    fn moves_by_kind(&self, _: [u64; 2]) -> [[MovesByKind<u64>; 2]; 0] {
        []
    }

    #[inline(always)]
    fn flips(&self, own: u64, other: u64, cell: usize) -> u64 {
        flips(self.simd, own, other, cell)
    }

    #[inline(always)]
    fn last_flips(&self, own: u64, cell: usize) -> i32 {
        let (column, row) = (cell % 8, cell / 8 % 8);
        let [diagonal, antidiagonal] = DIAGONALS[cell % 64];
        // The multiplication gathers the bits of a diagonal or a column into the top byte, to index `LINE_FLIPS`.
        let top_byte = |bits: u64, factor: u64| (bits.wrapping_mul(factor) >> 56) as usize;
        let by_column = &LINE_FLIPS[column];
        i32::from(
            by_column[(own >> (8 * row)) as usize % 256]
                + by_column[top_byte(own & diagonal, FIRST_COLUMN)]
                + by_column[top_byte(own & antidiagonal, FIRST_COLUMN)]
                + LINE_FLIPS[row][top_byte(own >> column & FIRST_COLUMN, 0x0102_0408_1020_4080)],
        )
    }

    #[inline(always)]
    fn stable(&self, discs: u64, empty: u64) -> u64 {
        if S::PREFERS_U64X4 {
            vector::small_stable::<S::U64x4>(self.simd, discs, empty, &self.shape.line_ends)
        } else {
            scalar::small_stable(discs, empty, &self.shape.line_ends)
        }
    }

    #[inline(always)]
    fn neighbours(&self, cells: u64) -> u64 {
        let beside = (cells << 1 & !FIRST_COLUMN) | (cells & !FIRST_COLUMN) >> 1;
        let row = beside | cells;
        beside | row << 8 | row >> 8
    }

    #[inline(always)]
    fn quadrant(&self, cell: usize) -> u64 {
        self.quadrant_of[cell % 64]
    }

    #[inline(always)]
    fn list_moves(
        &self,
        list: &mut MoveList<u64>,
        sets @ [own, other, moves]: [u64; 3],
        masks: &OrderingMasks<u64>,
    ) -> u16 {
        if S::PREFERS_U64X4 {
            move_list_simd::list_moves::<S::U64s>(self.simd, list, [own, other, moves, self.shape.cells], masks)
        } else {
            list_moves_scalar(self, list, sets, masks)
        }
    }
}

#[inline(always)]
fn moves<S: Simd>(simd: S, own: u64, other: u64) -> u64 {
    if S::PREFERS_U64X4 { vector::small_moves::<S::U64x4>(simd, own, other) } else { scalar::small_moves(own, other) }
}

#[inline(always)]
fn flips<S: Simd>(simd: S, own: u64, other: u64, cell: usize) -> u64 {
    if S::PREFERS_U64X4 {
        vector::small_flips::<S::U64x4>(simd, own, other, cell)
    } else {
        scalar::small_flips(own, other, cell)
    }
}

/// Plays a legal move, and returns the next mover's discs, its opponent's discs and its moves. On a board below 8×8,
/// the moves may include cells off the board. It uses the fastest SIMD back end, since converting a database of games
/// spends most of its time here.
#[inline]
pub fn small_play(own: u64, other: u64, cell: usize) -> [u64; 3] {
    with_simd!(CpuPath::detect(), |simd| vectorised!(simd, move || {
        let flips = flips(simd, own, other, cell);
        let (own, other) = (other ^ flips, own | flips | 1 << cell);
        [own, other, moves(simd, own, other)]
    }))
}
