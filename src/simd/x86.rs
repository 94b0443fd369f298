//! The 256-bit vectors that both x86-64 back ends have.
//!
//! SAFETY, for every block here and in the macros: a vector is made only from a back end's value,
//! which proves that the CPU has its instructions, and each slice is cut to the length that is used.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::portable::lowest_bits;
use super::traits::{I16s, I32s, U64s, U64x4};

/// A back end that has at least AVX2.
///
/// # Safety
///
/// A value of the implementing type may exist only if the CPU has AVX2 and, when `HAS_AVX512` is true, AVX-512F,
/// AVX-512CD and AVX-512VL. The methods of [`Ymm`] use those instructions without a check.
pub unsafe trait HasAvx2: Copy {
    const HAS_AVX512: bool;
}

/// Defines methods that are one instruction: on two vectors, and after the `;`, shifts of all lanes by one count.
macro_rules! instructions {
    ($($name:ident = $intrinsic:ident),*; $($shift:ident = $shift_intrinsic:ident),*) => {
        $(#[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self::new(unsafe { $intrinsic(self.0, other.0) })
        })*
        $(#[inline(always)]
        fn $shift(self, bits: u32) -> Self {
            Self::new(unsafe { $shift_intrinsic(self.0, _mm_cvtsi32_si128(bits as i32)) })
        })*
    };
}
pub(super) use instructions;

/// A register with lanes of `T`, on the back end `S`.
#[derive(Clone, Copy)]
pub struct Ymm<T, S>(__m256i, PhantomData<(T, S)>);

impl<T, S> Ymm<T, S> {
    #[inline(always)]
    fn new(register: __m256i) -> Self {
        Ymm(register, PhantomData)
    }

    #[inline(always)]
    fn read<U>(values: &[U]) -> Self {
        Self::new(unsafe { _mm256_loadu_si256(values[..32 / size_of::<U>()].as_ptr().cast()) })
    }

    #[inline(always)]
    fn write(self, values: &mut [T]) {
        unsafe { _mm256_storeu_si256(values[..32 / size_of::<T>()].as_mut_ptr().cast(), self.0) }
    }
}

#[inline(always)]
pub fn differing_lanes<S: HasAvx2>(_: S, one: &[u16; 16], other: &[u16; 16]) -> u16 {
    unsafe {
        let equal = _mm256_cmpeq_epi16(Ymm::<u16, S>::read(one).0, Ymm::<u16, S>::read(other).0);
        !_mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(equal), _mm256_extracti128_si256(equal, 1))) as u16
    }
}

impl<S: HasAvx2> I16s for Ymm<i16, S> {
    type Simd = S;
    type I32s = Ymm<i32, S>;
    const LANES: usize = 16;

    instructions!(
        add = _mm256_add_epi16, sub = _mm256_sub_epi16, saturating_sub = _mm256_subs_epu16,
        mul = _mm256_mullo_epi16, min = _mm256_min_epi16, max = _mm256_max_epi16;
        shift_left = _mm256_sll_epi16, shift_right = _mm256_srl_epi16
    );

    #[inline(always)]
    fn load(_: S, values: &[i16]) -> Self {
        Self::read(values)
    }

    #[inline(always)]
    fn load_bytes(_: S, bytes: &[u8]) -> Self {
        Self::read(bytes)
    }

    #[inline(always)]
    fn repeat(_: S, two: [i16; 2]) -> Self {
        Self::new(unsafe { _mm256_set1_epi32(std::mem::transmute::<[i16; 2], i32>(two)) })
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        self.write(values);
    }

    #[inline(always)]
    fn dot_pairs(self, other: Self) -> Ymm<i32, S> {
        Ymm::new(unsafe { _mm256_madd_epi16(self.0, other.0) })
    }
}

impl<S: HasAvx2> I32s for Ymm<i32, S> {
    type Simd = S;
    const LANES: usize = 8;

    instructions!(
        add = _mm256_add_epi32, mul = _mm256_mullo_epi32, min = _mm256_min_epi32, max = _mm256_max_epi32;
        shift_right = _mm256_sra_epi32
    );

    #[inline(always)]
    fn load(_: S, values: &[i32]) -> Self {
        Self::read(values)
    }

    #[inline(always)]
    fn splat(_: S, value: i32) -> Self {
        Self::new(unsafe { _mm256_set1_epi32(value) })
    }

    #[inline(always)]
    fn store(self, values: &mut [i32]) {
        self.write(values);
    }

    #[inline(always)]
    fn reduce_add(self) -> i32 {
        unsafe {
            let four = _mm_add_epi32(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256(self.0, 1));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32(two, 1)))
        }
    }

    #[inline(always)]
    fn reduce_add_each([a, b, c, d]: [Self; 4]) -> [i32; 4] {
        unsafe {
            let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a.0, b.0), _mm256_hadd_epi32(c.0, d.0));
            std::mem::transmute(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)))
        }
    }
}

impl<S: HasAvx2> U64s for Ymm<u64, S> {
    type Simd = S;
    const LANES: usize = 4;

    instructions!(
        and = _mm256_and_si256, or = _mm256_or_si256, xor = _mm256_xor_si256, not_and = _mm256_andnot_si256,
        add = _mm256_add_epi64, mul_low_32 = _mm256_mul_epu32, shl = _mm256_sllv_epi64, shr = _mm256_srlv_epi64,
        equals = _mm256_cmpeq_epi64, greater_than = _mm256_cmpgt_epi64;
    );

    #[inline(always)]
    fn splat(_: S, word: u64) -> Self {
        Self::new(unsafe { _mm256_set1_epi64x(word as i64) })
    }

    #[inline(always)]
    fn bit_indices(_: S, word: u64) -> Self {
        Self::new(unsafe { _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(i32::from_le_bytes(lowest_bits(word)))) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        self.write(words);
    }

    /// Muła's method: a byte shuffle looks up the count of each nibble.
    #[inline(always)]
    fn count_ones(self) -> Self {
        unsafe {
            let counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(counts, _mm256_and_si256(self.0, nibble));
            let high = _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi64(self.0, 4), nibble));
            Self::new(_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256()))
        }
    }

    #[inline(always)]
    fn truncate_to_u16(self) -> [u16; 8] {
        unsafe {
            let halves = _mm256_permutevar8x32_epi32(self.0, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
            let low = _mm_shuffle_epi8(_mm256_castsi256_si128(halves), _mm_set_epi64x(0, 0x0d0c_0908_0504_0100));
            std::mem::transmute(_mm_or_si128(low, _mm_set_epi64x(-1, 0)))
        }
    }

    #[inline(always)]
    fn leading_zeros(self) -> Option<Self> {
        if const { S::HAS_AVX512 } { Some(Self::new(unsafe { _mm256_lzcnt_epi64(self.0) })) } else { None }
    }
}

impl<S: HasAvx2> U64x4 for Ymm<u64, S> {
    #[inline(always)]
    fn load(_: S, words: &[u64; 4]) -> Self {
        Self::read(words)
    }

    #[inline(always)]
    fn reduce_or(self) -> u64 {
        unsafe {
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256(self.0, 1));
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        }
    }

    #[inline(always)]
    fn broadcast_or(self) -> Self {
        unsafe {
            let pairs = _mm256_or_si256(self.0, _mm256_permute2x128_si256(self.0, self.0, 1));
            Self::new(_mm256_or_si256(pairs, _mm256_shuffle_epi32(pairs, 0b01_00_11_10)))
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        unsafe {
            let even = [_mm256_unpacklo_epi64(a.0, b.0), _mm256_unpacklo_epi64(c.0, d.0)];
            let odd = [_mm256_unpackhi_epi64(a.0, b.0), _mm256_unpackhi_epi64(c.0, d.0)];
            [
                Self::new(_mm256_permute2x128_si256(even[0], even[1], 0x20)),
                Self::new(_mm256_permute2x128_si256(odd[0], odd[1], 0x20)),
                Self::new(_mm256_permute2x128_si256(even[0], even[1], 0x31)),
                Self::new(_mm256_permute2x128_si256(odd[0], odd[1], 0x31)),
            ]
        }
    }
}
