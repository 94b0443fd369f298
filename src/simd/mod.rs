//! Vector instructions, picked once at run time, so that one binary runs on every CPU.
//!
//! A kernel is written once, generic over [`Simd`], and wrapped in [`vectorised!`]. All back ends
//! give the same bits, so a search visits the same nodes on each. A new one is a file that
//! implements the traits here, a variant of [`CpuPath`], and an arm of [`with_simd!`].

#![allow(unsafe_code)]

mod aligned;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dense;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;
mod path;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use aligned::Aligned;
pub use dense::{BLOCK, Block, Blocks, Dense, MAX_WIDTH, dot};
pub use path::CpuPath;
pub(crate) use path::{vectorised, with_simd};
pub use portable::Portable;

/// A back end. A value of such a type, or of one of its vectors, proves that the CPU can run it.
pub trait Simd: Copy + Send + Sync {
    type I16x16: I16s<Simd = Self>;
    type I16x32: I16s<Simd = Self>;
    type U64x4: U64x4<Simd = Self>;
    /// As many bitboards as a register holds, and at least four.
    type U64s: U64s<Simd = Self>;
    /// Whether a [`Simd::U64x4`] is quicker than four words taken one by one.
    const PREFERS_U64X4: bool;
    const FEATURES: Features;
}

/// What [`vectorised!`] enables for a back end.
pub enum Features {
    /// Only what the whole program is compiled for.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Lanes of 16 bits. Arithmetic wraps round. Loads and stores take the start of their slice.
pub trait I16s: Copy {
    type Simd: Copy;
    /// The same bits, in half as many lanes.
    type I32s: I32s<Simd = Self::Simd>;
    const LANES: usize;

    fn load(simd: Self::Simd, values: &[i16]) -> Self;
    /// Two bytes to a lane, the low one first.
    fn load_bytes(simd: Self::Simd, bytes: &[u8]) -> Self;
    /// The two values, over and over.
    fn repeat(simd: Self::Simd, two: [i16; 2]) -> Self;
    fn store(self, values: &mut [i16]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// Takes both as unsigned, and stops at 0.
    fn saturating_sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// Shifts zeros in.
    fn shift_right(self, bits: u32) -> Self;
    /// Multiplies lane by lane, and adds each two neighbouring products.
    fn dot_pairs(self, other: Self) -> Self::I32s;

    #[inline(always)]
    fn splat(simd: Self::Simd, value: i16) -> Self {
        Self::repeat(simd, [value; 2])
    }
}

/// Lanes of 32 bits. Arithmetic wraps round.
pub trait I32s: Copy {
    type Simd: Copy;
    const LANES: usize;

    fn load(simd: Self::Simd, values: &[i32]) -> Self;
    fn splat(simd: Self::Simd, value: i32) -> Self;
    fn store(self, values: &mut [i32]);
    fn add(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// Keeps the sign.
    fn shift_right(self, bits: u32) -> Self;
    fn total(self) -> i32;
}

pub type I32x8<S> = <<S as Simd>::I16x16 as I16s>::I32s;
pub type I32x16<S> = <<S as Simd>::I16x32 as I16s>::I32s;

/// Bitboards. A comparison gives all ones where it holds.
pub trait U64s: Copy {
    type Simd: Copy;
    const LANES: usize;

    fn splat(simd: Self::Simd, word: u64) -> Self;
    /// The numbers of the word's lowest bits, then 64s.
    fn bit_numbers(simd: Self::Simd, word: u64) -> Self;
    fn store(self, words: &mut [u64]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `!self & other`.
    fn not_and(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    /// Multiplies the low halves, as unsigned.
    fn mul_halves(self, other: Self) -> Self;
    /// Shifts each lane left by its own step. A step from 64 on leaves nothing.
    fn up(self, steps: Self) -> Self;
    fn down(self, steps: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    /// Takes both as signed.
    fn exceeds(self, other: Self) -> Self;
    fn count_ones(self) -> Self;
    /// The low 16 bits of each lane, then `u16::MAX`s.
    fn narrowed(self) -> [u16; 8];

    /// `None` where no single instruction counts them.
    #[inline(always)]
    fn leading_zeros(self) -> Option<Self> {
        None
    }
}

pub trait U64x4: U64s {
    fn load(simd: Self::Simd, words: &[u64; 4]) -> Self;
    /// The OR of the four words.
    fn union(self) -> u64;
    /// The same, in each of them.
    fn spread_union(self) -> Self;
    fn is_zero(self) -> bool;
}

/// Starts to fetch a value's cache line.
#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch cannot fault, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(_value).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch cannot fault, and changes nothing. Its intrinsic is not stable.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) std::ptr::from_ref(_value), options(nostack, readonly, preserves_flags));
    }
}
