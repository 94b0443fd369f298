//! Move generation in AVX2: the four lines through a cell are the four lanes of a vector.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::portable::{INNER_COLUMNS, RAYS, REACH, STEPS};
use super::{Kernel, Words};
use crate::search::CpuPath;

/// Proof that the CPU has the instructions of [`CpuPath::Avx2`].
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn on(cpu: CpuPath) -> Option<Avx2> {
        (cpu == CpuPath::Avx2 && CpuPath::detect() == CpuPath::Avx2).then_some(Avx2(()))
    }
}

/// Four words. Only the methods of [`Avx2`] make one, so holding one is the same proof.
#[derive(Clone, Copy)]
struct Lanes(__m256i);

macro_rules! lane_by_lane {
    ($($name:ident = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Lanes) -> Lanes {
            // SAFETY: `self` proves that the CPU has AVX2.
            Lanes(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

impl Lanes {
    lane_by_lane! {
        and = _mm256_and_si256;
        or = _mm256_or_si256;
        xor = _mm256_xor_si256;
        not_and = _mm256_andnot_si256;
        add = _mm256_add_epi64;
        up = _mm256_sllv_epi64;
        down = _mm256_srlv_epi64;
        equals = _mm256_cmpeq_epi64;
        exceeds = _mm256_cmpgt_epi64;
    }

    #[inline(always)]
    fn shift(self, is_up: bool, steps: Lanes) -> Lanes {
        if is_up { self.up(steps) } else { self.down(steps) }
    }

    /// The OR of the four words.
    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256(self.0, 1));
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        }
    }

    /// The OR of the four words, in each of them.
    #[inline(always)]
    fn spread_union(self) -> Lanes {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe {
            let pairs = _mm256_or_si256(self.0, _mm256_permute2x128_si256(self.0, self.0, 1));
            Lanes(_mm256_or_si256(pairs, _mm256_shuffle_epi32(pairs, 0b01_00_11_10)))
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }
}

impl Avx2 {
    #[inline(always)]
    fn lanes(self, words: &[u64; 4]) -> Lanes {
        // SAFETY: `self` proves that the CPU has AVX2, and the array is 32 bytes.
        Lanes(unsafe { _mm256_loadu_si256(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn all(self, word: u64) -> Lanes {
        // SAFETY: `self` proves that the CPU has AVX2.
        Lanes(unsafe { _mm256_set1_epi64x(word as i64) })
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }

    #[inline(always)]
    fn small_moves(self, own: u64, other: u64) -> u64 {
        let step = self.lanes(&STEPS);
        let double = step.add(step);
        let from = self.all(own);
        let run = self.all(other).and(self.lanes(&[INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS]));
        let (mut up, mut down) = (run.and(from.up(step)), run.and(from.down(step)));
        (up, down) = (up.or(run.and(up.up(step))), down.or(run.and(down.down(step))));
        let rising_pairs = run.and(run.up(step));
        let falling_pairs = rising_pairs.down(step);
        for _ in 0..2 {
            (up, down) = (up.or(rising_pairs.and(up.up(double))), down.or(falling_pairs.and(down.down(double))));
        }
        up.up(step).or(down.down(step)).union() & !(own | other)
    }

    #[inline(always)]
    fn small_flips(self, own: u64, other: u64, cell: usize) -> u64 {
        let (own, other) = (self.all(own), self.all(other));
        let [rising, falling] = &RAYS.0[cell % 64];

        let ray = self.lanes(rising);
        let ends = other.not_and(ray);
        let through_first_end = ends.xor(ends.add(self.all(u64::MAX))).and(ray);
        let run = own.not_and(through_first_end);
        let rising_flips = run.equals(through_first_end).not_and(run);

        let ray = self.lanes(falling);
        let ends = other.not_and(ray);
        let mut from_first_end = ends;
        let mut step = self.lanes(&STEPS);
        for _ in 0..3 {
            from_first_end = from_first_end.or(from_first_end.down(step));
            step = step.add(step);
        }
        // The nearest end is the highest, so it is ours if our ends make the larger number.
        let anchored = own.and(ray).exceeds(own.not_and(ends));
        rising_flips.or(from_first_end.not_and(ray).and(anchored)).union()
    }

    #[inline(always)]
    fn small_stable(self, discs: u64, empty: u64, walls: &[u64; 4]) -> u64 {
        let step = self.lanes(&STEPS);
        let (mut up, mut down, mut jump) = (self.all(empty), self.all(empty), step);
        for [rising, falling] in &REACH {
            up = up.or(up.up(jump).and(self.lanes(rising)));
            down = down.or(down.down(jump).and(self.lanes(falling)));
            jump = jump.add(jump);
        }
        let exposed = self.lanes(walls).not_and(up.or(down));
        let discs = self.all(discs);
        let mut stable = exposed.spread_union().not_and(discs);
        loop {
            // Three steps to a test, since the loop's end is hard to predict.
            let mut before = stable;
            for _ in 0..3 {
                before = stable;
                stable = stable.up(step).or(stable.down(step)).not_and(exposed).spread_union().not_and(discs);
            }
            if stable.xor(before).is_zero() {
                return stable.union();
            }
        }
    }

    #[inline(always)]
    fn wide_moves<const N: usize>(self, own: Words<N>, other: Words<N>, stride: u32) -> Words<N> {
        let stride = u64::from(stride);
        let step = self.lanes(&[1, stride - 1, stride, stride + 1]);
        let carry = self.lanes(&[63, 65 - stride, 64 - stride, 63 - stride]);
        // Enough to cross the longest run of the largest board that takes `N` words.
        let doublings = 2 + N.next_power_of_two().ilog2();
        let (mut rising, mut falling, mut ends) = (Sweep::new(self), Sweep::new(self), [self.all(0); N]);
        for low in 0..N {
            let high = N - 1 - low;
            let risen = rising.cross::<true>(self.all(own.0[low]), self.all(other.0[low]), [step, carry], doublings);
            let fallen =
                falling.cross::<false>(self.all(own.0[high]), self.all(other.0[high]), [step, carry], doublings);
            ends[low] = ends[low].or(risen);
            ends[high] = ends[high].or(fallen);
        }
        let mut words = [0; N];
        for (word, ends) in words.iter_mut().zip(ends) {
            *word = ends.union();
        }
        Words(words)
    }
}

/// A pass through the words of a wide board, one way along each line. It holds what the last word
/// hands on: the cells that follow its own discs, and those that follow its runs.
struct Sweep {
    after_own: Lanes,
    after_runs: Lanes,
}

impl Sweep {
    #[inline(always)]
    fn new(proof: Avx2) -> Sweep {
        Sweep { after_own: proof.all(0), after_runs: proof.all(0) }
    }

    /// The cells of the next word that follow a run of `other` which starts at an `own` disc.
    #[inline(always)]
    fn cross<const UP: bool>(&mut self, own: Lanes, other: Lanes, [step, carry]: [Lanes; 2], doublings: u32) -> Lanes {
        let mut runs = own.shift(UP, step).or(self.after_own).or(self.after_runs).and(other);
        let (mut open, mut jump) = (other, step);
        for _ in 0..doublings {
            runs = runs.or(open.and(runs.shift(UP, jump)));
            (open, jump) = (open.and(open.shift(UP, jump)), jump.add(jump));
        }
        let ends = runs.shift(UP, step).or(self.after_runs);
        (self.after_own, self.after_runs) = (own.shift(!UP, carry), runs.shift(!UP, carry));
        ends
    }
}
