//! Sixteen 16-bit numbers at a time, in plain code and in AVX2. Both wrap round alike.

#![allow(unsafe_code)]

use super::weights::CELL_MAX;

pub const LANES: usize = 16;
pub type Words = [i16; LANES];
pub type Sums = [i32; LANES / 2];

/// A value of this type vouches that the CPU can run its methods.
pub trait Lanes: Copy {
    fn add(self, left: Words, right: Words) -> Words;
    fn subtract(self, left: Words, right: Words) -> Words;
    /// To between 0 and [`CELL_MAX`].
    fn clip(self, words: Words) -> Words;
    /// Adds to each sum the products of two neighbouring lanes.
    fn multiply_add(self, sums: Sums, left: Words, right: Words) -> Sums;
    fn total(self, sums: Sums) -> i32;
    /// The two words, over and over.
    fn repeat(self, two: [i16; 2]) -> Words;
}

/// Runs `$work` with `$lanes` bound to the [`Lanes`] of a `CpuPath`, compiled for that path.
macro_rules! with_lanes {
    ($cpu:expr, |$lanes:ident| $work:expr) => {
        'found: {
            #[cfg(target_arch = "x86_64")]
            if let Some($lanes) = lanes::Avx2::new($cpu) {
                break 'found $cpu.run(
                    #[inline(always)]
                    || $work,
                );
            }
            let ($lanes, _cpu) = (lanes::Portable, $cpu);
            break 'found ($work);
        }
    };
}
pub(super) use with_lanes;

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn add(self, left: Words, right: Words) -> Words {
        std::array::from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    #[inline(always)]
    fn subtract(self, left: Words, right: Words) -> Words {
        std::array::from_fn(|lane| left[lane].wrapping_sub(right[lane]))
    }

    #[inline(always)]
    fn clip(self, words: Words) -> Words {
        std::array::from_fn(|lane| words[lane].clamp(0, CELL_MAX))
    }

    #[inline]
    fn multiply_add(self, sums: Sums, left: Words, right: Words) -> Sums {
        let product = |lane: usize| i32::from(left[lane]) * i32::from(right[lane]);
        std::array::from_fn(|sum| sums[sum].wrapping_add(product(2 * sum).wrapping_add(product(2 * sum + 1))))
    }

    #[inline(always)]
    fn total(self, sums: Sums) -> i32 {
        sums.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn repeat(self, two: [i16; 2]) -> Words {
        std::array::from_fn(|lane| two[lane % 2])
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::Avx2;

// SAFETY, for every block here: an `Avx2` exists only on a CPU that has AVX2, and any 32 bytes are a
// valid vector or array of integers.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{CELL_MAX, Lanes, Sums, Words};
    use crate::search::CpuPath;

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        #[inline(always)]
        pub fn new(cpu: CpuPath) -> Option<Avx2> {
            (cpu == CpuPath::Avx2 && is_x86_feature_detected!("avx2")).then_some(Avx2(()))
        }
    }

    #[inline(always)]
    fn vector(words: Words) -> __m256i {
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn words(vector: __m256i) -> Words {
        unsafe { transmute(vector) }
    }

    impl Lanes for Avx2 {
        #[inline(always)]
        fn add(self, left: Words, right: Words) -> Words {
            words(unsafe { _mm256_add_epi16(vector(left), vector(right)) })
        }

        #[inline(always)]
        fn subtract(self, left: Words, right: Words) -> Words {
            words(unsafe { _mm256_sub_epi16(vector(left), vector(right)) })
        }

        #[inline(always)]
        fn clip(self, all: Words) -> Words {
            words(unsafe {
                _mm256_min_epi16(_mm256_max_epi16(vector(all), _mm256_setzero_si256()), _mm256_set1_epi16(CELL_MAX))
            })
        }

        #[inline(always)]
        fn multiply_add(self, sums: Sums, left: Words, right: Words) -> Sums {
            unsafe {
                let products = _mm256_madd_epi16(vector(left), vector(right));
                transmute::<__m256i, Sums>(_mm256_add_epi32(transmute::<Sums, __m256i>(sums), products))
            }
        }

        #[inline(always)]
        fn total(self, sums: Sums) -> i32 {
            unsafe {
                let eight = transmute::<Sums, __m256i>(sums);
                let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
                let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
                _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
            }
        }

        #[inline(always)]
        fn repeat(self, two: [i16; 2]) -> Words {
            words(unsafe { _mm256_set1_epi32(transmute::<[i16; 2], i32>(two)) })
        }
    }
}
