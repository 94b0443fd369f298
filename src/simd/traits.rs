//! The operations that every back end provides.

/// A back end: a set of vector types for one instruction set.
///
/// # Safety
///
/// A value of the implementing type, or of one of its vector types, may exist only if the CPU has every feature that
/// [`Simd::FEATURES`] enables and every instruction that the vector types use. `vectorised!` takes such a value as its
/// proof that it may call code compiled for those features.
pub unsafe trait Simd: Copy + Send + Sync + 'static {
    type I16x16: I16s<Simd = Self>;
    type I16x32: I16s<Simd = Self>;
    type U64x4: U64x4<Simd = Self>;
    /// The widest vector of bitboards that the back end has, with at least four lanes.
    type U64s: U64s<Simd = Self>;
    /// Whether a [`Simd::U64x4`] is quicker than scalar code on four words.
    const PREFERS_U64X4: bool;
    const FEATURES: TargetFeatures;

    /// A bit for each lane in which the two differ.
    #[inline(always)]
    fn differing_lanes(self, one: &[u16; 16], other: &[u16; 16]) -> u16 {
        (0..16).fold(0, |mask, lane| mask | u16::from(one[lane] != other[lane]) << lane)
    }
}

/// The CPU features that `vectorised!` enables for a back end.
pub enum TargetFeatures {
    /// Only what the whole program is compiled for.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A vector of 16-bit lanes. Arithmetic wraps. Loads and stores use the start of their slice.
pub trait I16s: Copy {
    type Simd: Copy;
    /// The vector of the same width with 32-bit lanes.
    type I32s: I32s<Simd = Self::Simd>;
    const LANES: usize;

    fn load(simd: Self::Simd, values: &[i16]) -> Self;
    /// Loads each lane from two bytes, little-endian.
    fn load_bytes(simd: Self::Simd, bytes: &[u8]) -> Self;
    /// Fills the even lanes with `two[0]` and the odd lanes with `two[1]`.
    fn repeat(simd: Self::Simd, two: [i16; 2]) -> Self;
    fn store(self, values: &mut [i16]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// Unsigned subtraction that stops at 0.
    fn saturating_sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// A logical shift, which brings in zeros.
    fn shift_right(self, bits: u32) -> Self;
    /// Multiplies lane by lane, and adds each pair of neighbouring products (`pmaddwd`).
    fn dot_pairs(self, other: Self) -> Self::I32s;

    #[inline(always)]
    fn splat(simd: Self::Simd, value: i16) -> Self {
        Self::repeat(simd, [value; 2])
    }
}

/// A vector of 32-bit lanes. Arithmetic wraps.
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
    /// An arithmetic shift, which keeps the sign.
    fn shift_right(self, bits: u32) -> Self;
    /// The sum of the lanes.
    fn reduce_add(self) -> i32;

    /// The sum of each vector's lanes. A back end may share most of that work among the four.
    #[inline(always)]
    fn reduce_add_each([a, b, c, d]: [Self; 4]) -> [i32; 4] {
        [a.reduce_add(), b.reduce_add(), c.reduce_add(), d.reduce_add()]
    }
}

pub type I32x8<S> = <<S as Simd>::I16x16 as I16s>::I32s;
pub type I32x16<S> = <<S as Simd>::I16x32 as I16s>::I32s;

/// A vector of 64-bit lanes, for bitboards. A comparison gives all ones in the lanes where it holds.
pub trait U64s: Copy {
    type Simd: Copy;
    const LANES: usize;

    fn splat(simd: Self::Simd, word: u64) -> Self;
    /// The indices of the lowest set bits of `word`, one in each lane. Lanes that are left over get 64.
    fn bit_indices(simd: Self::Simd, word: u64) -> Self;
    fn store(self, words: &mut [u64]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `!self & other`.
    fn not_and(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    /// The unsigned product of the low 32 bits of each pair of lanes.
    fn mul_low_32(self, other: Self) -> Self;
    /// Shifts each lane left by its own number of bits. A shift of 64 or more gives 0.
    fn shl(self, steps: Self) -> Self;
    fn shr(self, steps: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    /// A signed comparison.
    fn greater_than(self, other: Self) -> Self;
    fn count_ones(self) -> Self;
    /// The low 16 bits of each lane, padded with `u16::MAX`.
    fn truncate_to_u16(self) -> [u16; 8];

    /// The leading zeros of each lane, or `None` if the back end has no instruction for that.
    #[inline(always)]
    fn leading_zeros(self) -> Option<Self> {
        None
    }
}

/// A vector of exactly four bitboards, usually one for each line direction.
pub trait U64x4: U64s {
    fn load(simd: Self::Simd, words: &[u64; 4]) -> Self;
    /// The OR of the four lanes.
    fn reduce_or(self) -> u64;
    /// The OR of the four lanes, in every lane.
    fn broadcast_or(self) -> Self;
    fn is_zero(self) -> bool;
    /// Lane `j` of result `i` is lane `i` of `rows[j]`.
    fn transpose(rows: [Self; 4]) -> [Self; 4];
}
