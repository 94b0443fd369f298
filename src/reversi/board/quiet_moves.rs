//! Classifies a wide board's moves by what their flips open to the opponent. The side that first runs out of harmless
//! moves must give ground.
//!
//! A move's *first discs* are the flipped discs next to it, one for each direction in which it flips.

use super::bits::WideBits;
use super::lines::Lines;

/// One side's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MovesByKind<B> {
    pub all: B,
    /// The moves that flip in only one direction.
    pub single: B,
    /// The moves that flip in three or more directions.
    pub triple: B,
    /// The moves whose first discs touch no other empty cell.
    pub quiet: B,
    /// The single moves whose first disc touches at most one other empty cell.
    pub semi_quiet: B,
    /// The moves whose flips, apart from the first discs, touch no empty cell.
    pub interior: B,
    /// The moves that give the opponent no new move next to a first disc that would flip it back along another line.
    pub tight: B,
    /// The cells on which a disc of this side would give the opponent a new move next to it that flips it. Bits
    /// off the board may be set too.
    pub exposed: B,
}

/// The cells with at least one, two and three `empty` neighbours.
#[inline(always)]
fn empty_neighbour_counts<const N: usize>(empty: WideBits<N>, stride: u32) -> [WideBits<N>; 3] {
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
    [near | far | odd, near | far, four | ((near | far) & odd)]
}

/// Classifies the moves of the mover and of the opponent.
#[inline(always)]
pub fn classify<L: Lines<N>, const N: usize>(
    lines: L,
    discs: [WideBits<N>; 2],
    empty: WideBits<N>,
    stride: u32,
) -> [MovesByKind<WideBits<N>>; 2] {
    let [frontier, two_empty, three_empty] = empty_neighbour_counts(empty, stride);
    let mut kinds = [MovesByKind::<WideBits<N>>::default(); 2];
    let mut ends_by_side = [[lines.each(empty); 2]; 2];
    for (side, kinds) in kinds.iter_mut().enumerate() {
        let other = discs[1 - side];
        let ends @ [up, down] = lines.ends(discs[side], other);
        let either = lines.or(up, down);
        let (several, both_senses) = (lines.on_several(either), lines.on_any(lines.and(up, down)));
        kinds.all = lines.on_any(either) & empty;
        kinds.single = kinds.all & !(several | both_senses);
        kinds.triple = empty & (lines.on_most(either) | (several & both_senses));
        kinds.quiet = kinds.all & !lines.on_any(lines.meet(ends, lines.after(lines.each(two_empty))));
        kinds.semi_quiet = kinds.single & !lines.on_any(lines.meet(ends, lines.after(lines.each(three_empty))));
        kinds.interior = kinds.all & !lines.on_any(lines.meet(ends, lines.ends(other & frontier, other)));
        ends_by_side[side] = ends;
    }
    for side in 0..2 {
        let along = exposures(lines, discs[1 - side], ends_by_side[1 - side], empty & !kinds[1 - side].all);
        let exposed = lines.on_any(along);
        let across = lines.or(lines.each(lines.on_several(along)), lines.without(lines.each(exposed), along));
        kinds[side].tight = kinds[side].all & !lines.on_any(lines.meet(ends_by_side[side], lines.after(across)));
        kinds[side].exposed = exposed;
    }
    kinds
}

/// For each line direction, the cells on which `attacker` could outflank a disc by playing next to it on one of
/// `targets`. `ends` is the attacker's [`Lines::ends`].
#[inline(always)]
fn exposures<L: Lines<N>, const N: usize>(
    lines: L,
    attacker: WideBits<N>,
    ends: [L::Sets; 2],
    targets: WideBits<N>,
) -> L::Sets {
    let ([up, down], [after, before]) = (lines.after(lines.each(attacker)), lines.after(lines.each(targets)));
    lines.meet([lines.or(up, ends[0]), lines.or(down, ends[1])], [before, after])
}
