//! A wide board's moves, by how little they open up. The side that runs out of such moves first must give ground.
//!
//! Only the first disc of each flipped line is looked at, since the others seldom touch an empty cell.

use super::scalar::wide_ends;
use super::vector::{line_steps, wide_ends as vector_ends};
use super::{Bits, Words};
use crate::simd::U64x4;

/// One side's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices<B> {
    pub all: B,
    /// The first discs that they flip touch no other empty cell.
    pub quiet: B,
    /// They flip one line, whose first disc touches at most one other.
    pub modest: B,
}

/// The cells that touch at least two of the `empty` ones, and at least three.
#[inline(always)]
fn exposed<const N: usize>(empty: Words<N>, stride: u32) -> [Words<N>; 2] {
    // Each count is two bits: of the cells to the left and right, and of the three in a row.
    let (left, right) = (empty.up(1), empty.down(1));
    let beside = [left ^ right, left & right];
    let row = [beside[0] ^ empty, beside[1] | (beside[0] & empty)];
    let (above, below) = ([row[0].up(stride), row[1].up(stride)], [row[0].down(stride), row[1].down(stride)]);
    let odd = beside[0] ^ above[0] ^ below[0];
    let carry = (above[0] & below[0]) | (beside[0] & (above[0] | below[0]));
    let (near, far) = (carry | beside[1], above[1] | below[1]);
    let four = (carry & beside[1]) | (above[1] & below[1]) | (near & far);
    [near | far, four | ((near | far) & odd)]
}

/// The choices of the mover and of the opponent.
#[inline(never)]
pub fn scalar<const N: usize>([own, other]: [Words<N>; 2], empty: Words<N>, stride: u32) -> [Choices<Words<N>>; 2] {
    let [twice, thrice] = exposed(empty, stride);
    [(own, other), (other, own)].map(|(own, other)| {
        let (mut all, mut loud, mut bold) = (Words::NONE, Words::NONE, Words::NONE);
        for step in [1, stride - 1, stride, stride + 1] {
            let [up, down] = wide_ends(own, other, step);
            loud = loud | (up & twice.up(step)) | (down & twice.down(step));
            bold = bold | (up & thrice.up(step)) | (down & thrice.down(step)) | (up & down) | (all & (up | down));
            all = all | up | down;
        }
        Choices { all: all & empty, quiet: all & empty & !loud, modest: all & empty & !bold }
    })
}

/// The same, with the four lines in the lanes of a vector.
#[inline(always)]
pub fn vector<V: U64x4, const N: usize>(
    simd: V::Simd,
    discs: [Words<N>; 2],
    empty: Words<N>,
    stride: u32,
) -> [Choices<Words<N>>; 2] {
    let ([twice, thrice], steps) = (exposed(empty, stride), line_steps::<V>(simd, stride));
    let mut choices = [Choices::<Words<N>>::default(); 2];
    for (side, choices) in choices.iter_mut().enumerate() {
        let [up, down] = vector_ends::<V, N>(simd, discs[side], discs[1 - side], stride);
        for word in 0..N {
            let (ends, mut lines) = ([up[word], down[word]], [0; 4]);
            up[word].or(down[word]).store(&mut lines);
            let (first, second) = (lines[0] | lines[1], lines[2] | lines[3]);
            let several = (lines[0] & lines[1]) | (lines[2] & lines[3]) | (first & second);
            let loud = following(simd, ends, &twice, word, steps).union();
            let bold = following(simd, ends, &thrice, word, steps).or(up[word].and(down[word])).union() | several;
            let all = (first | second) & empty.0[word];
            (choices.all.0[word], choices.quiet.0[word], choices.modest.0[word]) = (all, all & !loud, all & !bold);
        }
    }
    choices
}

/// Of one word's ends of lines that run up and down, those that directly follow one of `cells`.
#[inline(always)]
fn following<V: U64x4, const N: usize>(
    simd: V::Simd,
    [up, down]: [V; 2],
    cells: &Words<N>,
    word: usize,
    [step, carry]: [V; 2],
) -> V {
    let here = V::splat(simd, cells.0[word]);
    let lower = V::splat(simd, if word > 0 { cells.0[word - 1] } else { 0 });
    let higher = V::splat(simd, if word + 1 < N { cells.0[word + 1] } else { 0 });
    up.and(here.up(step).or(lower.down(carry))).or(down.and(here.down(step).or(higher.up(carry))))
}
