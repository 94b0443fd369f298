//! AVX-512, with the extensions of Ice Lake and Zen 4. Requiring VPOPCNTDQ rules out the earlier CPUs, which lower
//! their clock speed when they run AVX-512.
//!
//! SAFETY, for every unsafe block here: a vector is made only from an [`Avx512`] value, which proves that the CPU has
//! the instructions, and each slice is cut to the length that is read or written.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::avx2::Avx2;
use super::traits::{I16s, I32s, Simd, TargetFeatures, U64s};
use super::x86::{HasAvx2, Ymm, differing_lanes, instructions};

/// The AVX-512 back end. Only `detect` makes a value, so a value proves that the CPU has these features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let is_present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().and(is_present.then_some(Avx512(())))
    }
}

// SAFETY: `detect` is the only constructor, and it checks for AVX2, AVX-512F, AVX-512CD and AVX-512VL.
unsafe impl HasAvx2 for Avx512 {
    const HAS_AVX512: bool = true;
}

// SAFETY: `detect` is the only constructor, and it checks for every feature that `TargetFeatures::Avx512` enables.
unsafe impl Simd for Avx512 {
    type I16x16 = Ymm<i16, Avx512>;
    type I16x32 = Zmm<i16>;
    type U64x4 = Ymm<u64, Avx512>;
    type U64s = Zmm<u64>;
    const PREFERS_U64X4: bool = true;
    const FEATURES: TargetFeatures = TargetFeatures::Avx512;

    #[inline(always)]
    fn differing_lanes(self, one: &[u16; 16], other: &[u16; 16]) -> u16 {
        differing_lanes(self, one, other)
    }
}

/// A register with lanes of `T`.
#[derive(Clone, Copy)]
pub struct Zmm<T>(__m512i, PhantomData<T>);

impl<T> Zmm<T> {
    #[inline(always)]
    fn new(register: __m512i) -> Self {
        Zmm(register, PhantomData)
    }

    #[inline(always)]
    fn read<U>(values: &[U]) -> Self {
        Self::new(unsafe { _mm512_loadu_si512(values[..64 / size_of::<U>()].as_ptr().cast()) })
    }

    #[inline(always)]
    fn write(self, values: &mut [T]) {
        unsafe { _mm512_storeu_si512(values[..64 / size_of::<T>()].as_mut_ptr().cast(), self.0) }
    }
}

impl I16s for Zmm<i16> {
    type Simd = Avx512;
    type I32s = Zmm<i32>;
    const LANES: usize = 32;

    instructions!(
        add = _mm512_add_epi16, sub = _mm512_sub_epi16, saturating_sub = _mm512_subs_epu16,
        mul = _mm512_mullo_epi16, min = _mm512_min_epi16, max = _mm512_max_epi16;
        shift_left = _mm512_sll_epi16, shift_right = _mm512_srl_epi16
    );

    #[inline(always)]
    fn load(_: Avx512, values: &[i16]) -> Self {
        Self::read(values)
    }

    #[inline(always)]
    fn load_bytes(_: Avx512, bytes: &[u8]) -> Self {
        Self::read(bytes)
    }

    #[inline(always)]
    fn repeat(_: Avx512, two: [i16; 2]) -> Self {
        Self::new(unsafe { _mm512_set1_epi32(std::mem::transmute::<[i16; 2], i32>(two)) })
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        self.write(values);
    }

    #[inline(always)]
    fn dot_pairs(self, other: Self) -> Zmm<i32> {
        Zmm::new(unsafe { _mm512_madd_epi16(self.0, other.0) })
    }
}

impl I32s for Zmm<i32> {
    type Simd = Avx512;
    const LANES: usize = 16;

    instructions!(
        add = _mm512_add_epi32, mul = _mm512_mullo_epi32, min = _mm512_min_epi32, max = _mm512_max_epi32;
        shift_right = _mm512_sra_epi32
    );

    #[inline(always)]
    fn load(_: Avx512, values: &[i32]) -> Self {
        Self::read(values)
    }

    #[inline(always)]
    fn splat(_: Avx512, value: i32) -> Self {
        Self::new(unsafe { _mm512_set1_epi32(value) })
    }

    #[inline(always)]
    fn store(self, values: &mut [i32]) {
        self.write(values);
    }

    #[inline(always)]
    fn reduce_add(self) -> i32 {
        unsafe { _mm512_reduce_add_epi32(self.0) }
    }

    #[inline(always)]
    fn reduce_add_each([a, b, c, d]: [Self; 4]) -> [i32; 4] {
        unsafe {
            let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a.0, b.0), _mm512_unpackhi_epi32(a.0, b.0));
            let cd = _mm512_add_epi32(_mm512_unpacklo_epi32(c.0, d.0), _mm512_unpackhi_epi32(c.0, d.0));
            let quarters = _mm512_add_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd));
            let halves = _mm256_add_epi32(_mm512_castsi512_si256(quarters), _mm512_extracti64x4_epi64(quarters, 1));
            std::mem::transmute(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)))
        }
    }
}

impl U64s for Zmm<u64> {
    type Simd = Avx512;
    const LANES: usize = 8;

    instructions!(
        and = _mm512_and_si512, or = _mm512_or_si512, xor = _mm512_xor_si512, not_and = _mm512_andnot_si512,
        add = _mm512_add_epi64, mul_low_32 = _mm512_mul_epu32, shl = _mm512_sllv_epi64, shr = _mm512_srlv_epi64;
    );

    #[inline(always)]
    fn splat(_: Avx512, word: u64) -> Self {
        Self::new(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn bit_indices(_: Avx512, word: u64) -> Self {
        const INDICES: [u8; 64] = {
            let (mut indices, mut number) = ([0; 64], 0);
            while number < 64 {
                indices[number] = number as u8;
                number += 1;
            }
            indices
        };
        unsafe {
            let indices = _mm512_mask_compress_epi8(_mm512_set1_epi8(64), word, Self::read(&INDICES).0);
            Self::new(_mm512_cvtepu8_epi64(_mm512_castsi512_si128(indices)))
        }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        self.write(words);
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self::new(unsafe { _mm512_movm_epi64(_mm512_cmpeq_epi64_mask(self.0, other.0)) })
    }

    #[inline(always)]
    fn greater_than(self, other: Self) -> Self {
        Self::new(unsafe { _mm512_movm_epi64(_mm512_cmpgt_epi64_mask(self.0, other.0)) })
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Self::new(unsafe { _mm512_popcnt_epi64(self.0) })
    }

    #[inline(always)]
    fn truncate_to_u16(self) -> [u16; 8] {
        unsafe { std::mem::transmute(_mm512_cvtepi64_epi16(self.0)) }
    }

    #[inline(always)]
    fn leading_zeros(self) -> Option<Self> {
        Some(Self::new(unsafe { _mm512_lzcnt_epi64(self.0) }))
    }
}
