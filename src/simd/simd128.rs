//! WebAssembly SIMD. A module cannot detect it at run time, so it is chosen when the module is built.

use std::arch::wasm32::*;

use super::pair::Pair;
use super::portable::ScalarU64x4;
use super::traits::{I16s, I32s, Simd, TargetFeatures};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd128;

// SAFETY: it enables no features, and this file is compiled only when the whole module uses `simd128`.
unsafe impl Simd for Simd128 {
    type I16x16 = Pair<I16x8>;
    type I16x32 = Pair<Pair<I16x8>>;
    type U64x4 = ScalarU64x4<Simd128>;
    type U64s = ScalarU64x4<Simd128>;
    // Bitboards use scalar code, since WebAssembly has no instruction that shifts each lane by its own count.
    const PREFERS_U64X4: bool = false;
    const FEATURES: TargetFeatures = TargetFeatures::Baseline;
}

#[derive(Clone, Copy)]
pub struct I16x8(v128);

#[derive(Clone, Copy)]
pub struct I32x4(v128);

/// Defines methods that are one instruction: on two vectors, and after the `;`, shifts of all lanes by one count.
macro_rules! instructions {
    ($($name:ident = $intrinsic:ident),*; $($shift:ident = $shift_intrinsic:ident),*) => {
        $(#[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self($intrinsic(self.0, other.0))
        })*
        $(#[inline(always)]
        fn $shift(self, bits: u32) -> Self {
            Self($shift_intrinsic(self.0, bits))
        })*
    };
}

#[inline(always)]
fn read<T>(values: &[T]) -> v128 {
    // SAFETY: the slice is cut to the 16 bytes that are read, which need no alignment.
    unsafe { v128_load(values[..16 / size_of::<T>()].as_ptr().cast()) }
}

#[inline(always)]
fn write<T>(vector: v128, values: &mut [T]) {
    // SAFETY: the slice is cut to the 16 bytes that are written, and `T` is an integer, so any bits are valid.
    unsafe { v128_store(values[..16 / size_of::<T>()].as_mut_ptr().cast(), vector) }
}

impl I16s for I16x8 {
    type Simd = Simd128;
    type I32s = I32x4;
    const LANES: usize = 8;

    instructions!(
        add = i16x8_add, sub = i16x8_sub, saturating_sub = u16x8_sub_sat,
        mul = i16x8_mul, min = i16x8_min, max = i16x8_max;
        shift_left = i16x8_shl, shift_right = u16x8_shr
    );

    #[inline(always)]
    fn load(_: Simd128, values: &[i16]) -> Self {
        Self(read(values))
    }

    #[inline(always)]
    fn load_bytes(_: Simd128, bytes: &[u8]) -> Self {
        Self(read(bytes))
    }

    #[inline(always)]
    fn repeat(_: Simd128, two: [i16; 2]) -> Self {
        // SAFETY: both are four bytes, and any bits are valid.
        Self(i32x4_splat(unsafe { std::mem::transmute::<[i16; 2], i32>(two) }))
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        write(self.0, values);
    }

    #[inline(always)]
    fn dot_pairs(self, other: Self) -> I32x4 {
        I32x4(i32x4_dot_i16x8(self.0, other.0))
    }
}

impl I32s for I32x4 {
    type Simd = Simd128;
    const LANES: usize = 4;

    instructions!(add = i32x4_add, mul = i32x4_mul, min = i32x4_min, max = i32x4_max; shift_right = i32x4_shr);

    #[inline(always)]
    fn load(_: Simd128, values: &[i32]) -> Self {
        Self(read(values))
    }

    #[inline(always)]
    fn splat(_: Simd128, value: i32) -> Self {
        Self(i32x4_splat(value))
    }

    #[inline(always)]
    fn store(self, values: &mut [i32]) {
        write(self.0, values);
    }

    #[inline(always)]
    fn reduce_add(self) -> i32 {
        let two = i32x4_add(self.0, i32x4_shuffle::<2, 3, 0, 1>(self.0, self.0));
        i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two))
    }
}
