//! Bitboards: where a side may move, what a move flips, and which discs are stable.

mod bits;
mod children;
mod choices;
mod lanes;
mod rays;
mod scalar;
mod shape;
mod small;
mod vector;
mod wide;

pub use bits::{Bits, Words};
pub use children::{Children, MAX_CHILDREN, Tariff};
pub use choices::Choices;
pub use scalar::{small_flips, small_moves, wide_flips};
pub use shape::{Shape, board_cells, stride};
pub use small::small_play;

use crate::search::Key;
use crate::simd::{CpuPath, Simd, with_simd};

/// A board of one size class, on one back end. The searches are generic over it.
pub trait Board: Clone + Send + Sync {
    type Bits: Bits;
    type Simd: Simd;
    /// An array of one `T` on a wide board, and of none on a small one.
    type IfWide<T: Copy + Default>: Copy + Default + AsRef<[T]> + AsMut<[T]>;
    const IS_WIDE: bool;

    fn simd(&self) -> Self::Simd;
    fn shape(&self) -> &Shape<Self::Bits>;
    fn moves(&self, own: Self::Bits, other: Self::Bits) -> Self::Bits;
    /// The moves of the mover and of the opponent, by kind.
    fn choices(&self, discs: [Self::Bits; 2]) -> Self::IfWide<[Choices<Self::Bits>; 2]>;
    /// What playing on the empty `cell` turns over: nothing if the move is illegal.
    fn flips(&self, own: Self::Bits, other: Self::Bits, cell: usize) -> Self::Bits;
    /// How many discs `own` flips on `cell`, the only empty one.
    fn last_flips(&self, own: Self::Bits, cell: usize) -> i32;
    /// Some of the `discs` that can never be flipped.
    fn stable(&self, discs: Self::Bits, empty: Self::Bits) -> Self::Bits;
    /// The cells next to any of `cells`, and perhaps bits off the board.
    fn neighbours(&self, cells: Self::Bits) -> Self::Bits;
    /// The quarter of the board that holds `cell`.
    fn quadrant(&self, cell: usize) -> Self::Bits;
    /// As [`Children::list`], for the mover's discs, the opponent's and the moves.
    fn list(&self, children: &mut Children<Self::Bits>, sets: [Self::Bits; 3], tariff: &Tariff<Self::Bits>) -> u16;
}

/// Work that is generic over the board, for [`with_board`].
pub trait Job {
    type Output;

    fn run<B: Board>(self, board: &B) -> Self::Output;
}

/// Runs `job` on the board type that fits `size` and `cpu`.
pub fn with_board<J: Job>(size: usize, cpu: CpuPath, job: J) -> J::Output {
    with_simd!(cpu, |simd| match size {
        ..=8 => job.run(&small::Small::new(size, simd)),
        9..=10 => job.run(&wide::Wide::<2, _>::new(size, simd)),
        11..=14 => job.run(&wide::Wide::<4, _>::new(size, simd)),
        _ => job.run(&wide::Wide::<7, _>::new(size, simd)),
    })
}

/// [`wide::closing_cells`] on the fastest back end, for the rules. Training replays millions of moves.
pub fn wide_moves(own: Words<7>, other: Words<7>, stride: u32) -> Words<7> {
    with_simd!(CpuPath::detect(), |simd| wide::closing_cells(simd, own, other, stride))
}

/// The hash key of a position. Each round is a Feistel step, so that no two positions on a small
/// board share a key.
#[inline(always)]
pub fn key<B: Bits>(own: &B, other: &B) -> Key {
    #[inline(always)]
    fn scramble(word: u64, factor: u64) -> u64 {
        let product = u128::from(word ^ factor.rotate_left(29)) * u128::from(factor);
        product as u64 ^ (product >> 64) as u64
    }

    let (mut left, mut right) = (0, 0);
    for (own, other) in own.words().iter().zip(other.words()) {
        right ^= other;
        left ^= own ^ scramble(right, 0x9e37_79b9_7f4a_7c15);
        right ^= scramble(left, 0xd1b5_4a32_d192_ed03);
        left ^= scramble(right, 0xaef1_7502_108e_f2d9);
    }
    Key(left, right)
}
