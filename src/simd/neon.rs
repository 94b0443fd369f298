//! NEON, which every 64-bit ARM CPU has.
//!
//! SAFETY, for every block here: the whole program is compiled for NEON, and each slice is cut to
//! the length that is used.

use std::arch::aarch64::*;

use super::pair::Pair;
use super::portable::ScalarU64x4;
use super::traits::{I16s, I32s, Simd, TargetFeatures};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon;

// SAFETY: it enables no features, and the whole program is compiled for NEON.
unsafe impl Simd for Neon {
    type I16x16 = Pair<int16x8_t>;
    type I16x32 = Pair<Pair<int16x8_t>>;
    type U64x4 = ScalarU64x4<Neon>;
    type U64s = ScalarU64x4<Neon>;
    // Scalar code is faster for bitboards: ARM's scalar instructions shift an operand for free, and a NEON vector has
    // only two 64-bit lanes.
    const PREFERS_U64X4: bool = false;
    const FEATURES: TargetFeatures = TargetFeatures::Baseline;
}

/// Defines methods that are one instruction on two vectors.
macro_rules! instructions {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            unsafe { $intrinsic(self, other) }
        }
    )*};
}

impl I16s for int16x8_t {
    type Simd = Neon;
    type I32s = int32x4_t;
    const LANES: usize = 8;

    instructions!(add = vaddq_s16, sub = vsubq_s16, mul = vmulq_s16, min = vminq_s16, max = vmaxq_s16);

    #[inline(always)]
    fn load(_: Neon, values: &[i16]) -> Self {
        unsafe { vld1q_s16(values[..8].as_ptr()) }
    }

    #[inline(always)]
    fn load_bytes(_: Neon, bytes: &[u8]) -> Self {
        unsafe { vreinterpretq_s16_u8(vld1q_u8(bytes[..16].as_ptr())) }
    }

    #[inline(always)]
    fn repeat(_: Neon, two: [i16; 2]) -> Self {
        unsafe { vreinterpretq_s16_s32(vdupq_n_s32(std::mem::transmute::<[i16; 2], i32>(two))) }
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        unsafe { vst1q_s16(values[..8].as_mut_ptr(), self) }
    }

    #[inline(always)]
    fn saturating_sub(self, other: Self) -> Self {
        unsafe { vreinterpretq_s16_u16(vqsubq_u16(vreinterpretq_u16_s16(self), vreinterpretq_u16_s16(other))) }
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        unsafe { vshlq_s16(self, vdupq_n_s16(bits as i16)) }
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        unsafe { vreinterpretq_s16_u16(vshlq_u16(vreinterpretq_u16_s16(self), vdupq_n_s16(-(bits as i16)))) }
    }

    #[inline(always)]
    fn dot_pairs(self, other: Self) -> int32x4_t {
        unsafe { vpaddq_s32(vmull_s16(vget_low_s16(self), vget_low_s16(other)), vmull_high_s16(self, other)) }
    }
}

impl I32s for int32x4_t {
    type Simd = Neon;
    const LANES: usize = 4;

    instructions!(add = vaddq_s32, mul = vmulq_s32, min = vminq_s32, max = vmaxq_s32);

    #[inline(always)]
    fn load(_: Neon, values: &[i32]) -> Self {
        unsafe { vld1q_s32(values[..4].as_ptr()) }
    }

    #[inline(always)]
    fn splat(_: Neon, value: i32) -> Self {
        unsafe { vdupq_n_s32(value) }
    }

    #[inline(always)]
    fn store(self, values: &mut [i32]) {
        unsafe { vst1q_s32(values[..4].as_mut_ptr(), self) }
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        unsafe { vshlq_s32(self, vdupq_n_s32(-(bits as i32))) }
    }

    #[inline(always)]
    fn reduce_add(self) -> i32 {
        unsafe { vaddvq_s32(self) }
    }
}
