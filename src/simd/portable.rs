//! Plain integers, for every CPU. It defines what the other back ends must compute.

use super::pair::Pair;
use super::traits::{I16s, I32s, Simd, TargetFeatures, U64s, U64x4};

#[derive(Clone, Copy)]
pub struct Portable;

// SAFETY: it enables no features, and its vectors are plain arrays.
unsafe impl Simd for Portable {
    type I16x16 = Lanes<i16, 16>;
    type I16x32 = Pair<Lanes<i16, 16>>;
    type U64x4 = ScalarU64x4<Portable>;
    type U64s = ScalarU64x4<Portable>;
    const PREFERS_U64X4: bool = false;
    const FEATURES: TargetFeatures = TargetFeatures::Baseline;
}

#[derive(Clone, Copy)]
pub struct Lanes<T, const N: usize>([T; N]);

/// Defines methods as loops over the lanes, which the compiler can vectorise for the baseline CPU.
macro_rules! lane_by_lane {
    ($($name:ident = |$left:ident, $right:ident| $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(mut self, other: Self) -> Self {
            for lane in 0..self.0.len() {
                let ($left, $right) = (self.0[lane], other.0[lane]);
                self.0[lane] = $lane;
            }
            self
        }
    )*};
}

macro_rules! shifts {
    ($($name:ident = |$value:ident, $bits:ident| $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(mut self, $bits: u32) -> Self {
            for lane in 0..self.0.len() {
                let $value = self.0[lane];
                self.0[lane] = $lane;
            }
            self
        }
    )*};
}

impl<T: Copy + Default, const N: usize> Lanes<T, N> {
    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> T) -> Self {
        let mut lanes = [T::default(); N];
        for (index, lane) in lanes.iter_mut().enumerate() {
            *lane = value(index);
        }
        Lanes(lanes)
    }

    #[inline(always)]
    fn from_slice(values: &[T]) -> Self {
        let mut lanes = [T::default(); N];
        lanes.copy_from_slice(&values[..N]);
        Lanes(lanes)
    }
}

impl I16s for Lanes<i16, 16> {
    type Simd = Portable;
    type I32s = Lanes<i32, 8>;
    const LANES: usize = 16;

    lane_by_lane! {
        add = |left, right| left.wrapping_add(right);
        sub = |left, right| left.wrapping_sub(right);
        saturating_sub = |left, right| (left as u16).saturating_sub(right as u16) as i16;
        mul = |left, right| left.wrapping_mul(right);
        min = |left, right| left.min(right);
        max = |left, right| left.max(right);
    }

    shifts! {
        shift_left = |value, bits| value << bits;
        shift_right = |value, bits| (value as u16 >> bits) as i16;
    }

    #[inline(always)]
    fn load(_: Portable, values: &[i16]) -> Self {
        Lanes::from_slice(values)
    }

    #[inline(always)]
    fn load_bytes(_: Portable, bytes: &[u8]) -> Self {
        let (pairs, _) = bytes[..32].as_chunks();
        Lanes::from_fn(|lane| i16::from_le_bytes(pairs[lane]))
    }

    #[inline(always)]
    fn repeat(_: Portable, two: [i16; 2]) -> Self {
        Lanes::from_fn(|lane| two[lane % 2])
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        values[..16].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn dot_pairs(self, other: Self) -> Lanes<i32, 8> {
        let products = Lanes::<i32, 16>::from_fn(|lane| i32::from(self.0[lane]) * i32::from(other.0[lane])).0;
        Lanes::from_fn(|sum| products[2 * sum].wrapping_add(products[2 * sum + 1]))
    }
}

impl I32s for Lanes<i32, 8> {
    type Simd = Portable;
    const LANES: usize = 8;

    lane_by_lane! {
        add = |left, right| left.wrapping_add(right);
        mul = |left, right| left.wrapping_mul(right);
        min = |left, right| left.min(right);
        max = |left, right| left.max(right);
    }

    shifts! {
        shift_right = |value, bits| value >> bits;
    }

    #[inline(always)]
    fn load(_: Portable, values: &[i32]) -> Self {
        Lanes::from_slice(values)
    }

    #[inline(always)]
    fn splat(_: Portable, value: i32) -> Self {
        Lanes([value; 8])
    }

    #[inline(always)]
    fn store(self, values: &mut [i32]) {
        values[..8].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn reduce_add(self) -> i32 {
        self.0.into_iter().fold(0, i32::wrapping_add)
    }
}

/// Four words in scalar code, for the back ends whose vectors do not speed up bitboards.
#[derive(Clone, Copy)]
pub struct ScalarU64x4<S>([u64; 4], S);

impl<S: Copy> U64s for ScalarU64x4<S> {
    type Simd = S;
    const LANES: usize = 4;

    lane_by_lane! {
        and = |left, right| left & right;
        or = |left, right| left | right;
        xor = |left, right| left ^ right;
        not_and = |left, right| !left & right;
        add = |left, right| left.wrapping_add(right);
        mul_low_32 = |left, right| u64::from(left as u32) * u64::from(right as u32);
        shl = |word, step| if step < 64 { word << step } else { 0 };
        shr = |word, step| if step < 64 { word >> step } else { 0 };
        equals = |left, right| u64::from(left == right).wrapping_neg();
        greater_than = |left, right| u64::from(left as i64 > right as i64).wrapping_neg();
    }

    fn splat(simd: S, word: u64) -> Self {
        ScalarU64x4([word; 4], simd)
    }

    fn bit_indices(simd: S, word: u64) -> Self {
        ScalarU64x4(lowest_bits(word).map(u64::from), simd)
    }

    fn store(self, words: &mut [u64]) {
        words[..4].copy_from_slice(&self.0);
    }

    fn count_ones(self) -> Self {
        ScalarU64x4(self.0.map(|word| word.count_ones().into()), self.1)
    }

    fn truncate_to_u16(self) -> [u16; 8] {
        std::array::from_fn(|lane| self.0.get(lane).map_or(u16::MAX, |&word| word as u16))
    }
}

/// The indices of the four lowest set bits of `word`, padded with 64.
#[inline(always)]
pub(super) fn lowest_bits(mut word: u64) -> [u8; 4] {
    let mut indices = [0; 4];
    for number in &mut indices {
        *number = word.trailing_zeros() as u8;
        word &= word.wrapping_sub(1);
    }
    indices
}

impl<S: Copy> U64x4 for ScalarU64x4<S> {
    fn load(simd: S, words: &[u64; 4]) -> Self {
        ScalarU64x4(*words, simd)
    }

    fn reduce_or(self) -> u64 {
        self.0.into_iter().fold(0, |union, word| union | word)
    }

    fn broadcast_or(self) -> Self {
        Self::splat(self.1, self.reduce_or())
    }

    fn is_zero(self) -> bool {
        self.0 == [0; 4]
    }

    fn transpose(rows: [Self; 4]) -> [Self; 4] {
        std::array::from_fn(|lane| ScalarU64x4(rows.map(|row| row.0[lane]), rows[0].1))
    }
}
