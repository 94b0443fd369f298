//! Sums over lists of floats, whose lengths are multiples of [`BLOCK`].
//!
//! They are taken in a fixed order that suits vectors, so that every CPU gets the same weights.

use std::ops::AddAssign;

use crate::simd::BLOCK;

/// Replaces each of `sums` by what `work` makes of it and of the term beside it.
#[inline(always)]
pub fn each_block<S: Copy, T: Copy>(sums: &mut [S], terms: &[T], work: impl Fn(S, T) -> S) {
    for (sums, terms) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().zip(terms.as_chunks::<BLOCK>().0) {
        let (mut block, terms) = (*sums, *terms);
        for lane in 0..BLOCK {
            block[lane] = work(block[lane], terms[lane]);
        }
        *sums = block;
        keep_loop();
    }
}

/// Stops the compiler from vectorising a loop over blocks across its rounds, with slow gathers.
#[inline(always)]
pub fn keep_loop() {
    std::hint::black_box(());
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    each_block(sums, terms, |sum, term| sum + term * factor);
}

#[inline(always)]
pub fn add_products(sums: &mut [f32], left: &[f32], right: &[f32], factor: f32) {
    let terms = left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0);
    for (sums, (left, right)) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().zip(terms) {
        let (mut block, left, right) = (*sums, *left, *right);
        for lane in 0..BLOCK {
            block[lane] += left[lane] * right[lane] * factor;
        }
        *sums = block;
        keep_loop();
    }
}

/// Adds many lists to `sums`, which stay in registers meanwhile.
#[inline(always)]
pub fn add_all<'a, T: Copy + 'a, S: Copy + AddAssign>(
    sums: &mut [S],
    terms: impl Iterator<Item = &'a [T]> + Clone,
    value: impl Fn(T) -> S + Copy,
) {
    #[inline(always)]
    fn add<'a, T: Copy + 'a, S: Copy + AddAssign, const N: usize>(
        sums: &mut [S; N],
        terms: impl Iterator<Item = &'a [T]>,
        start: usize,
        value: impl Fn(T) -> S,
    ) {
        let mut held = *sums;
        for terms in terms {
            let terms = &terms[start..start + N];
            for lane in 0..N {
                held[lane] += value(terms[lane]);
            }
        }
        *sums = held;
    }

    let (long, rest) = sums.as_chunks_mut::<{ 2 * BLOCK }>();
    let end = long.len() * 2 * BLOCK;
    for (index, sums) in long.iter_mut().enumerate() {
        add(sums, terms.clone(), index * 2 * BLOCK, value);
    }
    if let Some(sums) = rest.first_chunk_mut::<BLOCK>() {
        add(sums, terms, end, value);
    }
}

#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; BLOCK];
    for (left, right) in left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0) {
        for lane in 0..BLOCK {
            lanes[lane] += left[lane] * right[lane];
        }
        keep_loop();
    }
    // Seen through, the last sums would make the compiler split the lanes above into pairs.
    let lanes = std::hint::black_box(lanes);
    let mut four = [0.0; 4];
    for lane in 0..4 {
        four[lane] = (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12]);
    }
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Writes a matrix with rows of so many `columns` to `turned`, by column.
pub fn transpose(turned: &mut [f32], values: &[f32], columns: usize) {
    for (index, row) in values.chunks_exact(columns).enumerate() {
        let column = turned[index..].iter_mut().step_by(values.len() / columns);
        column.zip(row).for_each(|(turned, value)| *turned = *value);
    }
}

/// Unlike `f32::clamp`, this compiles to two instructions.
#[inline(always)]
pub fn clamp(value: f32, least: f32, most: f32) -> f32 {
    let value = if value < most { value } else { most };
    if value > least { value } else { least }
}
