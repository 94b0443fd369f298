//! Classifies a wide board's moves by how many empty cells their flips touch. A quiet move touches none, and so opens
//! few moves to the opponent. The side that first runs out of quiet moves must give ground.
//!
//! In each direction, only the flipped disc next to the move counts, since the discs behind it seldom touch an empty
//! cell.

use super::bits::{Bits, WideBits};
use super::scalar::wide_ends;
use super::vector::{combine_lines, line_steps, union_of_lines, wide_ends as vector_ends};
use crate::simd::U64x4;

/// One side's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MovesByKind<B> {
    pub all: B,
    /// The moves for which no flipped disc next to the move touches another empty cell.
    pub quiet: B,
    /// The moves that flip in only one direction, and whose nearest flipped disc touches at most one other empty cell.
    pub semi_quiet: B,
}

/// The cells with at least two `empty` neighbours, and the cells with at least three.
#[inline(always)]
fn empty_neighbour_counts<const N: usize>(empty: WideBits<N>, stride: u32) -> [WideBits<N>; 2] {
    // Bit-sliced addition. For each cell, `beside` is a 2-bit count of the empty cells among its left and right
    // neighbours, and `row` is the same count with the cell itself included.
    let (left, right) = (empty.shl(1), empty.shr(1));
    let beside = [left ^ right, left & right];
    let row = [beside[0] ^ empty, beside[1] | (beside[0] & empty)];
    let (above, below) = ([row[0].shl(stride), row[1].shl(stride)], [row[0].shr(stride), row[1].shr(stride)]);
    let odd = beside[0] ^ above[0] ^ below[0];
    let carry = (above[0] & below[0]) | (beside[0] & (above[0] | below[0]));
    let (near, far) = (carry | beside[1], above[1] | below[1]);
    let four = (carry & beside[1]) | (above[1] & below[1]) | (near & far);
    [near | far, four | ((near | far) & odd)]
}

/// Classifies the moves of the mover and of the opponent.
#[inline(never)]
pub fn scalar<const N: usize>(
    [own, other]: [WideBits<N>; 2],
    empty: WideBits<N>,
    stride: u32,
) -> [MovesByKind<WideBits<N>>; 2] {
    let [two_empty, three_empty] = empty_neighbour_counts(empty, stride);
    [(own, other), (other, own)].map(|(own, other)| {
        let (mut all, mut not_quiet, mut not_semi_quiet) = (WideBits::NONE, WideBits::NONE, WideBits::NONE);
        for step in [1, stride - 1, stride, stride + 1] {
            let [up, down] = wide_ends(own, other, step);
            not_quiet = not_quiet | (up & two_empty.shl(step)) | (down & two_empty.shr(step));
            not_semi_quiet = not_semi_quiet
                | (up & three_empty.shl(step))
                | (down & three_empty.shr(step))
                | (up & down)
                | (all & (up | down));
            all = all | up | down;
        }
        MovesByKind { all: all & empty, quiet: all & empty & !not_quiet, semi_quiet: all & empty & !not_semi_quiet }
    })
}

/// As [`scalar`], with one line direction in each lane of a vector.
#[inline(always)]
pub fn vector<V: U64x4, const N: usize>(
    simd: V::Simd,
    discs: [WideBits<N>; 2],
    empty: WideBits<N>,
    stride: u32,
) -> [MovesByKind<WideBits<N>>; 2] {
    let ([two_empty, three_empty], steps) = (empty_neighbour_counts(empty, stride), line_steps::<V>(simd, stride));
    let mut kinds = [MovesByKind::<WideBits<N>>::default(); 2];
    for (side, kinds) in kinds.iter_mut().enumerate() {
        let [up, down] = vector_ends::<V, N>(simd, discs[side], discs[1 - side], stride);
        let (mut either, mut not_quiet, mut not_semi_quiet) = (up, up, up);
        for word in 0..N {
            let ends = [up[word], down[word]];
            either[word] = up[word].or(down[word]);
            not_quiet[word] = ends_after(simd, ends, &two_empty, word, steps);
            not_semi_quiet[word] = ends_after(simd, ends, &three_empty, word, steps).or(up[word].and(down[word]));
        }
        let all = union_of_lines(either) & empty;
        let on_several_lines = combine_lines(
            either,
            #[inline(always)]
            |[a, b, c, d]| a.and(b).or(c.and(d)).or(a.or(b).and(c.or(d))),
        );
        let semi_quiet = all & !(union_of_lines(not_semi_quiet) | on_several_lines);
        *kinds = MovesByKind { all, quiet: all & !union_of_lines(not_quiet), semi_quiet };
    }
    kinds
}

/// Keeps those cells of `up` and `down` whose neighbour one step back along the line is in `cells`. `up` and `down` are
/// the cells just past a run of discs in each direction, in word number `word` of the bitboard.
#[inline(always)]
fn ends_after<V: U64x4, const N: usize>(
    simd: V::Simd,
    [up, down]: [V; 2],
    cells: &WideBits<N>,
    word: usize,
    [step, carry]: [V; 2],
) -> V {
    let here = V::splat(simd, cells.0[word]);
    let lower = V::splat(simd, if word > 0 { cells.0[word - 1] } else { 0 });
    let higher = V::splat(simd, if word + 1 < N { cells.0[word + 1] } else { 0 });
    up.and(here.shl(step).or(lower.shr(carry))).or(down.and(here.shr(step).or(higher.shl(carry))))
}
