//! Flips and stable discs on a wide board, from a table of each cell's rays. Each lane of a vector holds one of the
//! four line directions.

use std::sync::OnceLock;

use super::bits::{Bits, WideBits};
use super::shape::stride;
use super::vector::union_of_lines;
use crate::simd::U64x4;

/// One 64-bit word of the bitboards of a cell's eight rays: the four towards higher cells, then the four towards lower
/// ones.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct RayWord([[u64; 4]; 2]);

/// The rays of every cell, for bitboards of `words` words: entry `cell * words + word`. The table is built once for
/// each size.
pub fn ray_table(size: usize, words: usize) -> &'static [RayWord] {
    static BY_SIZE: [OnceLock<Vec<RayWord>>; 11] = [const { OnceLock::new() }; 11];
    BY_SIZE[size / 2].get_or_init(|| {
        let mut ray_table = vec![RayWord::default(); 64 * words * words];
        let index_of = |(column, row): (usize, usize)| row * stride(size) + column;
        for from in (0..size * size).map(|cell| (cell % size, cell / size)) {
            for (line, (across, down)) in [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().enumerate() {
                let next = |&(column, row): &(usize, usize)| {
                    Some((column.checked_add_signed(across)?, row + down)).filter(|to| to.0.max(to.1) < size)
                };
                for to in std::iter::successors(next(&from), next) {
                    for (way, (from, to)) in [(from, to), (to, from)].into_iter().enumerate() {
                        ray_table[index_of(from) * words + index_of(to) / 64].0[way][line] |= 1 << (index_of(to) % 64);
                    }
                }
            }
        }
        ray_table
    })
}

#[inline(always)]
fn steps<V: U64x4>(simd: V::Simd, stride: u64) -> V {
    V::load(simd, &[1, stride, stride + 1, stride - 1])
}

#[inline(always)]
pub fn flips<V: U64x4, const N: usize>(
    simd: V::Simd,
    own: &WideBits<N>,
    other: &WideBits<N>,
    rays: &[RayWord; N],
    stride: u64,
) -> WideBits<N> {
    let (none, ones) = (V::splat(simd, 0), V::splat(simd, u64::MAX));
    // For the rays towards higher and towards lower cells: `crossed` is the run of `other` discs from the move,
    // `is_open` is whether that run goes on into the next word, and `outflanks` is the `own` disc that ends it, if any.
    let (mut crossed, mut is_open, mut outflanks) = ([[none; N]; 2], [ones; 2], [none; 2]);
    for step in 0..N {
        for (way, word) in [step, N - 1 - step].into_iter().enumerate() {
            let (run, ray) = (V::splat(simd, other.0[word]), V::load(simd, &rays[word].0[way]).and(is_open[way]));
            let ends = run.not_and(ray);
            let beyond = if way == 0 { ends.xor(ends.add(ones)).xor(ones) } else { below_highest(simd, ends, stride) };
            crossed[way][word] = beyond.not_and(ray).and(run);
            outflanks[way] = outflanks[way].or(beyond.not_and(ends).and(V::splat(simd, own.0[word])));
            is_open[way] = is_open[way].and(ends.equals(none));
        }
    }
    let (has_no_outflank, mut flips) = ([outflanks[0].equals(none), outflanks[1].equals(none)], [none; N]);
    for (word, flips) in flips.iter_mut().enumerate() {
        *flips = has_no_outflank[0].not_and(crossed[0][word]).or(has_no_outflank[1].not_and(crossed[1][word]));
    }
    union_of_lines(flips)
}

/// In each lane, the cells below the highest set bit of `ends`, along that lane's line. Cells off the line may be set
/// too.
#[inline(always)]
fn below_highest<V: U64x4>(simd: V::Simd, ends: V, stride: u64) -> V {
    if let Some(zeros) = ends.or(V::splat(simd, 1)).leading_zeros() {
        return V::splat(simd, u64::MAX >> 1).shr(zeros);
    }
    let mut step = steps::<V>(simd, stride);
    let mut below = ends.shr(step);
    for _ in 0..5 {
        (below, step) = (below.or(below.shr(step)), step.add(step));
    }
    below
}

/// The stable subset of `discs`. A disc is stable if on each of its four lines, the line is full, or the disc is at the
/// end of the line, or it is next to a stable disc of its colour.
#[inline(always)]
pub fn stable<V: U64x4, const N: usize>(
    simd: V::Simd,
    [discs, empty]: [&WideBits<N>; 2],
    (ray_table, line_ends): (&[[RayWord; N]], &[WideBits<N>; 4]),
    stride: u64,
) -> WideBits<N> {
    let none = V::splat(simd, 0);
    let (mut exposed, mut stable) = ([none; N], [none; N]);
    for cell in empty.cells() {
        for (exposed, RayWord([rising, falling])) in exposed.iter_mut().zip(&ray_table[cell]) {
            *exposed = exposed.or(V::load(simd, rising)).or(V::load(simd, falling));
        }
    }
    for (word, exposed) in exposed.iter_mut().enumerate() {
        let line_ends = [line_ends[0].0[word], line_ends[1].0[word], line_ends[2].0[word], line_ends[3].0[word]];
        *exposed = V::load(simd, &line_ends).not_and(*exposed);
    }
    let step = steps::<V>(simd, stride);
    let carry = V::load(simd, &[63, 64 - stride, 63 - stride, 65 - stride]);
    loop {
        let mut grown = none;
        for word in 0..N {
            let from_below = if word > 0 { stable[word - 1].shr(carry) } else { none };
            let from_above = if word + 1 < N { stable[word + 1].shl(carry) } else { none };
            let shielded = stable[word].shl(step).or(stable[word].shr(step)).or(from_below).or(from_above);
            let found = shielded.not_and(exposed[word]).broadcast_or().not_and(V::splat(simd, discs.0[word]));
            (grown, stable[word]) = (grown.or(found.xor(stable[word])), found);
        }
        if grown.is_zero() {
            let mut words = [0; N];
            for (word, found) in words.iter_mut().zip(&stable) {
                *word = found.reduce_or();
            }
            return WideBits(words);
        }
    }
}
