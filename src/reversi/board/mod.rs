//! Bitboards: move generation, flips and stable discs.
//!
//! A small board (up to 8×8) is one word, and a wide one (from 10×10) is several. A run is an unbroken line of the
//! opponent's discs, and a move outflanks it if the mover has a disc at its far end.

mod bits;
mod interface;
mod lines;
mod move_list;
mod move_list_simd;
mod quiet_moves;
mod rays;
mod scalar;
mod shape;
mod small;
mod vector;
mod wide;

pub use bits::{Bits, WideBits};
pub use interface::Board;
#[cfg(test)]
pub use move_list::{CELL_WEIGHTS, REPLY_WEIGHTS};
pub use move_list::{MAX_MOVES, MoveList, OrderingMasks};
pub use quiet_moves::MovesByKind;
pub use scalar::{small_flips, small_moves, wide_flips};
pub use shape::{BoardShape, board_cells, stride};
pub use small::small_play;

use crate::search::HashKey;
use crate::simd::{CpuPath, with_simd};

/// A closure that is generic over the board type, for [`with_board`].
pub trait BoardJob {
    type Output;

    fn run<B: Board>(self, board: &B) -> Self::Output;
}

/// Runs `job` on the board type that fits `size` and `cpu`.
pub fn with_board<J: BoardJob>(size: usize, cpu: CpuPath, job: J) -> J::Output {
    with_simd!(cpu, |simd| match size {
        ..=8 => job.run(&small::SmallBoard::new(size, simd)),
        9..=10 => job.run(&wide::WideBoard::<2, _>::new(size, simd)),
        11..=14 => job.run(&wide::WideBoard::<4, _>::new(size, simd)),
        _ => job.run(&wide::WideBoard::<7, _>::new(size, simd)),
    })
}

/// [`wide::closing_cells`] on the fastest SIMD back end, for `Position`. Speed matters, since training replays millions
/// of moves.
pub fn wide_moves(own: WideBits<7>, other: WideBits<7>, stride: u32) -> WideBits<7> {
    with_simd!(CpuPath::detect(), |simd| wide::closing_cells(simd, own, other, stride))
}

/// The transposition table's 128-bit key for a position. The mixing is a Feistel network, which is reversible, so no
/// two positions on a one-word board (up to 8×8) share a key.
#[inline(always)]
pub fn key<B: Bits>(own: &B, other: &B) -> HashKey {
    let (mut left, mut right) = (0, 0);
    for (own, other) in own.words().iter().zip(other.words()) {
        right ^= other;
        left ^= own ^ scramble(right, 0x9e37_79b9_7f4a_7c15);
        right ^= scramble(left, 0xd1b5_4a32_d192_ed03);
        left ^= scramble(right, 0xaef1_7502_108e_f2d9);
    }
    HashKey(left, right)
}

/// A 64-bit key for the evaluation cache. On a wide board it is much cheaper than [`key`], since its multiplications
/// do not wait for each other.
#[inline(always)]
pub fn short_key<B: Bits>(own: &B, other: &B) -> u64 {
    if own.words().len() == 1 {
        return key(own, other).1;
    }
    // Each word has its own salt, so that moving discs between words changes the key.
    let (mut sum, mut salt) = (0, 0x9e37_79b9_7f4a_7c15_u64);
    for (own, other) in own.words().iter().zip(other.words()) {
        sum ^= folded_product(own ^ salt, other ^ salt.rotate_left(29));
        salt = salt.wrapping_mul(0xd1b5_4a32_d192_ed03);
    }
    scramble(sum, 0xaef1_7502_108e_f2d9)
}

#[inline(always)]
fn scramble(word: u64, factor: u64) -> u64 {
    folded_product(word ^ factor.rotate_left(29), factor)
}

#[inline(always)]
fn folded_product(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}
