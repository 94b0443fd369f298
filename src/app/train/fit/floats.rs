//! Arithmetic on slices of floats, whose lengths are multiples of [`BLOCK`].
//!
//! Sums are taken in a fixed order that vectorises well, so that every CPU gets the same weights.

use std::ops::AddAssign;

use crate::simd::BLOCK;

/// Sets `sums[i] = work(sums[i], terms[i])` for every `i` that both slices have.
#[inline(always)]
pub fn each_block<S: Copy, T: Copy>(sums: &mut [S], terms: &[T], work: impl Fn(S, T) -> S) {
    for (sums, terms) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().zip(terms.as_chunks::<BLOCK>().0) {
        let (mut block, terms) = (*sums, *terms);
        for lane in 0..BLOCK {
            block[lane] = work(block[lane], terms[lane]);
        }
        *sums = block;
        vectorisation_barrier();
    }
}

/// Called in a loop over blocks, this stops the compiler from vectorising across iterations, which needs slow gathers.
#[inline(always)]
pub fn vectorisation_barrier() {
    std::hint::black_box(());
}

/// `sums[i] += terms[i] * factor`.
#[inline(always)]
pub fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    each_block(sums, terms, |sum, term| sum + term * factor);
}

/// `sums[i] += left[i] * right[i] * factor`.
#[inline(always)]
pub fn add_products(sums: &mut [f32], left: &[f32], right: &[f32], factor: f32) {
    let terms = left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0);
    for (sums, (left, right)) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().zip(terms) {
        let (mut block, left, right) = (*sums, *left, *right);
        for lane in 0..BLOCK {
            block[lane] += left[lane] * right[lane] * factor;
        }
        *sums = block;
        vectorisation_barrier();
    }
}

/// For each slice in `terms`, does `sums[i] += value(slice[i])`. Each block of `sums` stays in registers while all
/// slices are added to it.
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
        let mut registers = *sums;
        for terms in terms {
            let terms = &terms[start..start + N];
            for lane in 0..N {
                registers[lane] += value(terms[lane]);
            }
        }
        *sums = registers;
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
        vectorisation_barrier();
    }
    // `black_box` hides the reduction below from the compiler, which would otherwise vectorise the loop above only two
    // lanes wide.
    let lanes = std::hint::black_box(lanes);
    let mut four = [0.0; 4];
    for lane in 0..4 {
        four[lane] = (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12]);
    }
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Writes the transpose of the row-major matrix `values`, which has `columns` columns, to `transposed`.
pub fn transpose(transposed: &mut [f32], values: &[f32], columns: usize) {
    for (index, row) in values.chunks_exact(columns).enumerate() {
        let column = transposed[index..].iter_mut().step_by(values.len() / columns);
        column.zip(row).for_each(|(transposed, value)| *transposed = *value);
    }
}

/// Unlike `f32::clamp`, this compiles to two instructions.
#[inline(always)]
pub fn clamp(value: f32, min: f32, max: f32) -> f32 {
    let value = if value < max { value } else { max };
    if value > min { value } else { min }
}
