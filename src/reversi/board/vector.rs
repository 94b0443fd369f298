//! Move generation with vector instructions: each lane holds one of the four line directions.

use super::bits::WideBits;
use super::scalar::{INNER_COLUMNS, NO_WRAP_MASKS, RAYS, STEPS};
use crate::simd::{U64s, U64x4};

#[inline(always)]
pub fn small_moves<V: U64x4>(simd: V::Simd, own: u64, other: u64) -> u64 {
    let step = V::load(simd, &STEPS);
    let double = step.add(step);
    let from = V::splat(simd, own);
    let run = V::splat(simd, other).and(V::load(simd, &[INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS]));
    let (mut up, mut down) = (run.and(from.shl(step)), run.and(from.shr(step)));
    (up, down) = (up.or(run.and(up.shl(step))), down.or(run.and(down.shr(step))));
    let rising_pairs = run.and(run.shl(step));
    let falling_pairs = rising_pairs.shr(step);
    for _ in 0..2 {
        (up, down) = (up.or(rising_pairs.and(up.shl(double))), down.or(falling_pairs.and(down.shr(double))));
    }
    up.shl(step).or(down.shr(step)).reduce_or() & !(own | other)
}

#[inline(always)]
pub fn small_flips<V: U64x4>(simd: V::Simd, own: u64, other: u64, cell: usize) -> u64 {
    let (own, other, ones) = (V::splat(simd, own), V::splat(simd, other), V::splat(simd, u64::MAX));
    let [rising, falling] = &RAYS.0[cell % 64];

    let ray = V::load(simd, rising);
    let ends = other.not_and(ray);
    let through_first_end = ends.xor(ends.add(ones)).and(ray);
    let run = own.not_and(through_first_end);
    let rising_flips = run.equals(through_first_end).not_and(run);

    let ray = V::load(simd, falling);
    let ends = other.not_and(ray);
    let mut from_first_end = ends;
    if let Some(zeros) = ends.leading_zeros() {
        from_first_end = ones.shr(zeros);
    } else {
        let mut step = V::load(simd, &STEPS);
        for _ in 0..3 {
            from_first_end = from_first_end.or(from_first_end.shr(step));
            step = step.add(step);
        }
    }
    // Towards lower cells, a run ends at the highest bit of `ends`. That bit is the mover's disc exactly when the
    // mover's bits of `ends` make a larger number than its other bits.
    let is_outflanked = own.and(ray).greater_than(own.not_and(ends));
    rising_flips.or(from_first_end.not_and(ray).and(is_outflanked)).reduce_or()
}

#[inline(always)]
pub fn small_stable<V: U64x4>(simd: V::Simd, discs: u64, empty: u64, line_ends: &[u64; 4]) -> u64 {
    let step = V::load(simd, &STEPS);
    let (mut up, mut down, mut jump) = (V::splat(simd, empty), V::splat(simd, empty), step);
    for [rising, falling] in &NO_WRAP_MASKS {
        up = up.or(up.shl(jump).and(V::load(simd, rising)));
        down = down.or(down.shr(jump).and(V::load(simd, falling)));
        jump = jump.add(jump);
    }
    let exposed = V::load(simd, line_ends).not_and(up.or(down));
    let discs = V::splat(simd, discs);
    let mut stable = exposed.broadcast_or().not_and(discs);
    loop {
        // Grow the stable set three times between tests for convergence, since the CPU often mispredicts that branch.
        let mut before = stable;
        for _ in 0..3 {
            before = stable;
            stable = stable.shl(step).or(stable.shr(step)).not_and(exposed).broadcast_or().not_and(discs);
        }
        if stable.xor(before).is_zero() {
            return stable.reduce_or();
        }
    }
}

#[inline(always)]
pub fn wide_moves<V: U64x4, const N: usize>(
    simd: V::Simd,
    own: WideBits<N>,
    other: WideBits<N>,
    stride: u32,
) -> WideBits<N> {
    let [up, mut ends] = wide_ends::<V, N>(simd, own, other, stride);
    for word in 0..N {
        ends[word] = ends[word].or(up[word]);
    }
    union_of_lines(ends)
}

/// The OR of the four lanes of each word.
#[inline(always)]
pub fn union_of_lines<V: U64x4, const N: usize>(words: [V; N]) -> WideBits<N> {
    combine_lines(
        words,
        #[inline(always)]
        |[a, b, c, d]| a.or(b).or(c.or(d)),
    )
}

/// Combines the four lanes of each word. They are transposed four words at a time, so `combine` gets one vector for
/// each line direction, with a word in each lane.
#[inline(always)]
pub fn combine_lines<V: U64x4, const N: usize>(words: [V; N], combine: impl Fn([V; 4]) -> V) -> WideBits<N> {
    let mut combined = WideBits([0; N]);
    for group in 0..N.div_ceil(4) {
        let (mut rows, mut lanes, count) = ([words[0]; 4], [0; 4], (N - 4 * group).min(4));
        rows[..count].copy_from_slice(&words[4 * group..][..count]);
        combine(V::transpose(rows)).store(&mut lanes);
        combined.0[4 * group..][..count].copy_from_slice(&lanes[..count]);
    }
    combined
}

/// For the four line directions of a wide board: the `step` in bits between neighbours, and `64 - step`, the opposite
/// shift that gives the bits which cross into the adjacent word.
#[inline(always)]
pub fn line_steps<V: U64x4>(simd: V::Simd, stride: u32) -> [V; 2] {
    let stride = u64::from(stride);
    [V::load(simd, &[1, stride - 1, stride, stride + 1]), V::load(simd, &[63, 65 - stride, 64 - stride, 63 - stride])]
}

/// The cells one step past each disc of a run of `other` that starts next to `own`. Indexed by the run's sense (towards
/// higher cells, or lower), then by the word, with one line direction in each lane.
#[inline(always)]
pub fn wide_ends<V: U64x4, const N: usize>(
    simd: V::Simd,
    own: WideBits<N>,
    other: WideBits<N>,
    stride: u32,
) -> [[V; N]; 2] {
    // The rounds of the Kogge-Stone fill. Each doubles its reach, until that covers the longest run on a board of `N`
    // words.
    let doublings = 2 + N.next_power_of_two().ilog2();
    let (steps, none) = (line_steps(simd, stride), V::splat(simd, 0));
    let (mut sweeps, mut ends) = ([Sweep { after_own: none, after_runs: none }; 2], [[none; N]; 2]);
    for low in 0..N {
        let high = N - 1 - low;
        ends[0][low] =
            sweeps[0].cross::<true>(V::splat(simd, own.0[low]), V::splat(simd, other.0[low]), steps, doublings);
        ends[1][high] =
            sweeps[1].cross::<false>(V::splat(simd, own.0[high]), V::splat(simd, other.0[high]), steps, doublings);
    }
    ends
}

/// The carry of move generation's Kogge-Stone fill from one 64-bit word of a wide bitboard into the next: the next
/// word's cells that are one step past an `own` disc, and those one step past a disc of a run (an unbroken line of
/// `other` discs that starts next to an `own` disc).
#[derive(Clone, Copy)]
struct Sweep<V> {
    after_own: V,
    after_runs: V,
}

impl<V: U64x4> Sweep<V> {
    /// Takes the next word of `own` and `other`, and returns its cells that are one step past a disc of a run of
    /// `other` which starts next to an `own` disc.
    #[inline(always)]
    fn cross<const UP: bool>(&mut self, own: V, other: V, [step, carry]: [V; 2], doublings: u32) -> V {
        let mut runs = shift(own, UP, step).or(self.after_own).or(self.after_runs).and(other);
        let (mut open, mut jump) = (other, step);
        for _ in 0..doublings {
            runs = runs.or(open.and(shift(runs, UP, jump)));
            (open, jump) = (open.and(shift(open, UP, jump)), jump.add(jump));
        }
        let ends = shift(runs, UP, step).or(self.after_runs);
        (self.after_own, self.after_runs) = (shift(own, !UP, carry), shift(runs, !UP, carry));
        ends
    }
}

#[inline(always)]
pub fn shift<V: U64s>(words: V, is_up: bool, steps: V) -> V {
    if is_up { words.shl(steps) } else { words.shr(steps) }
}
