//! Bitboards: where a side may move, what a move flips, and which discs are stable.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod portable;
mod shape;
mod small;
mod wide;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use bits::{Bits, Words};
pub use portable::{small_flips, small_moves, wide_flips};
pub use shape::{Shape, board_cells, stride};

use crate::search::{CpuPath, Key};

/// The operations that have a version for each [`CpuPath`].
pub trait Kernel: Copy + Send + Sync {
    /// Runs `work` with this kernel's instructions enabled. They reach only code that is inlined
    /// into `work`, so every hot function starts with this call. It is never inlined itself, which
    /// keeps the eight copies of the search small enough to compile quickly.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }

    fn small_moves(self, own: u64, other: u64) -> u64;
    fn small_flips(self, own: u64, other: u64, cell: usize) -> u64;
    fn small_stable(self, discs: u64, empty: u64, walls: &[u64; 4]) -> u64;
    fn wide_moves<const N: usize>(self, own: Words<N>, other: Words<N>, stride: u32) -> Words<N>;
}

/// A board of one size class, on one kernel. The searches are generic over it.
pub trait Board: Clone + Send + Sync {
    type Bits: Bits;
    type Kernel: Kernel;
    const IS_WIDE: bool;

    fn kernel(&self) -> Self::Kernel;
    fn shape(&self) -> &Shape<Self::Bits>;
    fn moves(&self, own: Self::Bits, other: Self::Bits) -> Self::Bits;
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
}

/// Work that is generic over the board, for [`with_board`].
pub trait Job {
    type Output;

    fn run<B: Board>(self, board: &B) -> Self::Output;
}

/// Runs `job` on the board type that fits `size` and `cpu`.
pub fn with_board<J: Job>(size: usize, cpu: CpuPath, job: J) -> J::Output {
    fn on_kernel<J: Job, K: Kernel>(size: usize, kernel: K, job: J) -> J::Output {
        match size {
            ..=8 => job.run(&small::Small::new(size, kernel)),
            9..=10 => job.run(&wide::Wide::<2, K>::new(size, kernel)),
            11..=14 => job.run(&wide::Wide::<4, K>::new(size, kernel)),
            _ => job.run(&wide::Wide::<7, K>::new(size, kernel)),
        }
    }

    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::Avx2::on(cpu) {
        return on_kernel(size, kernel, job);
    }
    let _ = cpu;
    on_kernel(size, portable::Portable, job)
}

/// [`Kernel::wide_moves`] on the fastest kernel, for the rules. Training replays millions of moves.
pub fn wide_moves(own: Words<7>, other: Words<7>, stride: u32) -> Words<7> {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::Avx2::on(CpuPath::Avx2) {
        return kernel.run(
            #[inline(always)]
            || kernel.wide_moves(own, other, stride),
        );
    }
    portable::wide_moves(own, other, stride)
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
