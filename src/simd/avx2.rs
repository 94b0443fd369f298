//! AVX2, with BMI1, BMI2, LZCNT and POPCNT.

use super::pair::Pair;
use super::traits::{Simd, TargetFeatures};
use super::x86::{HasAvx2, Ymm, differing_lanes};

/// The AVX2 back end. Only `detect` makes a value, so a value proves that the CPU has these features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let is_present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_present.then_some(Avx2(()))
    }
}

// SAFETY: `detect` is the only constructor, and it checks for AVX2.
unsafe impl HasAvx2 for Avx2 {
    const HAS_AVX512: bool = false;
}

// SAFETY: `detect` is the only constructor, and it checks for every feature that `TargetFeatures::Avx2` enables.
unsafe impl Simd for Avx2 {
    type I16x16 = Ymm<i16, Avx2>;
    type I16x32 = Pair<Ymm<i16, Avx2>>;
    type U64x4 = Ymm<u64, Avx2>;
    type U64s = Ymm<u64, Avx2>;
    const PREFERS_U64X4: bool = true;
    const FEATURES: TargetFeatures = TargetFeatures::Avx2;

    #[inline(always)]
    fn differing_lanes(self, one: &[u16; 16], other: &[u16; 16]) -> u16 {
        differing_lanes(self, one, other)
    }
}
