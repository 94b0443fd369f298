//! The rays from each cell of a wide board, and what follows from them. The four lines are a vector's lanes.

use std::sync::OnceLock;

use super::{Bits, Words, stride};
use crate::simd::U64x4;

/// One word of a cell's rays: the four towards higher cells, then the four towards lower ones.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Star([[u64; 4]; 2]);

/// For each cell, its `words` words. Every search of a size has the same.
pub fn stars(size: usize, words: usize) -> &'static [Star] {
    static BY_SIZE: [OnceLock<Vec<Star>>; 11] = [const { OnceLock::new() }; 11];
    BY_SIZE[size / 2].get_or_init(|| {
        let mut stars = vec![Star::default(); 64 * words * words];
        let number = |(column, row): (usize, usize)| row * stride(size) + column;
        for from in (0..size * size).map(|cell| (cell % size, cell / size)) {
            for (line, (across, down)) in [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().enumerate() {
                let next = |&(column, row): &(usize, usize)| {
                    Some((column.checked_add_signed(across)?, row + down)).filter(|to| to.0.max(to.1) < size)
                };
                for to in std::iter::successors(next(&from), next) {
                    for (way, (from, to)) in [(from, to), (to, from)].into_iter().enumerate() {
                        stars[number(from) * words + number(to) / 64].0[way][line] |= 1 << (number(to) % 64);
                    }
                }
            }
        }
        stars
    })
}

#[inline(always)]
fn steps<V: U64x4>(simd: V::Simd, stride: u64) -> V {
    V::load(simd, &[1, stride, stride + 1, stride - 1])
}

#[inline(always)]
pub fn flips<V: U64x4, const N: usize>(
    simd: V::Simd,
    own: &Words<N>,
    other: &Words<N>,
    star: &[Star; N],
    stride: u64,
) -> Words<N> {
    let (none, ones) = (V::splat(simd, 0), V::splat(simd, u64::MAX));
    // For each way: the discs before the ray's first end, whether it has met none so far, and that end if it is ours.
    let (mut crossed, mut is_open, mut anchors) = ([[none; N]; 2], [ones; 2], [none; 2]);
    for step in 0..N {
        for (way, word) in [step, N - 1 - step].into_iter().enumerate() {
            let (run, ray) = (V::splat(simd, other.0[word]), V::load(simd, &star[word].0[way]).and(is_open[way]));
            let ends = run.not_and(ray);
            let beyond = if way == 0 { ends.xor(ends.add(ones)).xor(ones) } else { below_highest(simd, ends, stride) };
            crossed[way][word] = beyond.not_and(ray).and(run);
            anchors[way] = anchors[way].or(beyond.not_and(ends).and(V::splat(simd, own.0[word])));
            is_open[way] = is_open[way].and(ends.equals(none));
        }
    }
    let (is_loose, mut flips) = ([anchors[0].equals(none), anchors[1].equals(none)], Words::NONE);
    for (word, flips) in flips.0.iter_mut().enumerate() {
        *flips = is_loose[0].not_and(crossed[0][word]).or(is_loose[1].not_and(crossed[1][word])).union();
    }
    flips
}

/// At least the cells of each line that lie below the highest of `ends`.
#[inline(always)]
fn below_highest<V: U64x4>(simd: V::Simd, ends: V, stride: u64) -> V {
    if let Some(zeros) = ends.or(V::splat(simd, 1)).leading_zeros() {
        return V::splat(simd, u64::MAX >> 1).down(zeros);
    }
    let mut step = steps::<V>(simd, stride);
    let mut below = ends.down(step);
    for _ in 0..5 {
        (below, step) = (below.or(below.down(step)), step.add(step));
    }
    below
}

/// The `discs` that on each line have no empty cell, or have the rim or a stable disc of their own next to them.
#[inline(always)]
pub fn stable<V: U64x4, const N: usize>(
    simd: V::Simd,
    [discs, empty]: [&Words<N>; 2],
    (stars, walls): (&[[Star; N]], &[Words<N>; 4]),
    stride: u64,
) -> Words<N> {
    let none = V::splat(simd, 0);
    let (mut exposed, mut stable) = ([none; N], [none; N]);
    for cell in empty.cells() {
        for (exposed, Star([rising, falling])) in exposed.iter_mut().zip(&stars[cell]) {
            *exposed = exposed.or(V::load(simd, rising)).or(V::load(simd, falling));
        }
    }
    for (word, exposed) in exposed.iter_mut().enumerate() {
        let walls = [walls[0].0[word], walls[1].0[word], walls[2].0[word], walls[3].0[word]];
        *exposed = V::load(simd, &walls).not_and(*exposed);
    }
    let step = steps::<V>(simd, stride);
    let carry = V::load(simd, &[63, 64 - stride, 63 - stride, 65 - stride]);
    loop {
        let mut grown = none;
        for word in 0..N {
            let from_below = if word > 0 { stable[word - 1].down(carry) } else { none };
            let from_above = if word + 1 < N { stable[word + 1].up(carry) } else { none };
            let shielded = stable[word].up(step).or(stable[word].down(step)).or(from_below).or(from_above);
            let found = shielded.not_and(exposed[word]).spread_union().not_and(V::splat(simd, discs.0[word]));
            (grown, stable[word]) = (grown.or(found.xor(stable[word])), found);
        }
        if grown.is_zero() {
            let mut words = [0; N];
            for (word, found) in words.iter_mut().zip(&stable) {
                *word = found.union();
            }
            return Words(words);
        }
    }
}
