//! Fills a small board's [`MoveList`] with vector instructions, one move in each lane.

use super::move_list::{CELL_WEIGHTS, MAX_MOVES, MoveList, OrderingMasks, REPLY_WEIGHTS};
use super::scalar::{INNER_COLUMNS, STEPS};
use super::vector::shift;
use crate::simd::U64s;

/// For each direction in `STEPS`, the ray that starts next to cell 0. Shifted left by a cell's index, it is that cell's
/// ray, but may wrap round the side of the board.
const RAYS: [u64; 4] = [0xfe, 0x0101_0101_0101_0100, 0x8040_2010_0804_0200, 0x0002_0408_1020_4080];

/// [`Board::list_moves`](super::Board::list_moves) for a small board. `cells` is the cells of the board.
#[inline(always)]
pub fn list_moves<V: U64s>(
    simd: V::Simd,
    list: &mut MoveList<u64>,
    [own, other, mut moves, cells]: [u64; 4],
    masks: &OrderingMasks<u64>,
) -> u16 {
    list.sort_keys = [u16::MAX; MAX_MOVES];
    // The first vector of moves is usually the only one. It is listed before the loop, so that the usual case skips the
    // set-up of the constants that the compiler hoists out of the loop.
    let mut lowest_key = list_one_vector::<V>(simd, list, 0, [own, other, moves, cells], masks);
    for first in (V::LANES..MAX_MOVES.min(moves.count_ones() as usize)).step_by(V::LANES) {
        for _ in 0..V::LANES {
            moves &= moves.wrapping_sub(1);
        }
        lowest_key = lowest_key.min(list_one_vector::<V>(simd, list, first, [own, other, moves, cells], masks));
    }
    lowest_key
}

/// Lists the lowest `V::LANES` of `moves` from index `first` on, and returns their lowest sort key.
#[inline(always)]
fn list_one_vector<V: U64s>(
    simd: V::Simd,
    list: &mut MoveList<u64>,
    first: usize,
    [own, other, moves, cells]: [u64; 4],
    masks: &OrderingMasks<u64>,
) -> u16 {
    let (none, bit_index) = (V::splat(simd, 0), V::bit_indices(simd, moves));
    let cell = bit_index.and(V::splat(simd, 63));
    let disc = V::splat(simd, 1).shl(cell);
    let changed = flips(simd, own, other, cell, disc).or(disc);
    let (mover, opponent) = (changed.not_and(V::splat(simd, other)), changed.or(V::splat(simd, own)));
    let replies = disc.not_and(V::splat(simd, cells & !(own | other))).and(closing_cells(simd, mover, opponent));

    let mut cost = changed.and(V::splat(simd, masks.changed)).count_ones().mul_low_32(key_weight(simd, 1));
    for (&weight, &cells) in CELL_WEIGHTS.iter().zip(&masks.cell) {
        cost = cost.add(disc.and(V::splat(simd, cells)).equals(none).and(key_weight(simd, weight)));
    }
    for (&weight, &cells) in REPLY_WEIGHTS.iter().zip(&masks.replies) {
        cost = cost.add(replies.and(V::splat(simd, cells)).count_ones().mul_low_32(key_weight(simd, weight)));
    }
    // A lane without a move has a `bit_index` of 64, which is above its `cell`, so its sort key becomes `u16::MAX`.
    let mut sort_keys = cost.or(bit_index.greater_than(cell)).truncate_to_u16();
    let mut lowest_key = u16::MAX;
    for (index, sort_key) in (first as u16..).zip(&mut sort_keys) {
        *sort_key |= index;
        lowest_key = lowest_key.min(*sort_key);
    }
    changed.store(&mut list.changed[first..]);
    replies.store(&mut list.replies[first..]);
    cell.store(&mut list.cells[first..]);
    list.sort_keys[first..][..V::LANES].copy_from_slice(&sort_keys[..V::LANES]);
    lowest_key
}

/// A weight in the units of a sort key, in every lane.
#[inline(always)]
fn key_weight<V: U64s>(simd: V::Simd, weight: u16) -> V {
    V::splat(simd, u64::from(weight) * MAX_MOVES as u64)
}

/// The cells that a run of flips may cross in the direction `STEPS[line]`. Unless that is vertical (1), the outer
/// columns are left out, so that a run cannot wrap round the side of the board.
#[inline(always)]
fn passable(line: usize) -> u64 {
    if line == 1 { u64::MAX } else { INNER_COLUMNS }
}

#[inline(always)]
fn flips<V: U64s>(simd: V::Simd, own: u64, other: u64, cell: V, disc: V) -> V {
    let (own, none, ones) = (V::splat(simd, own), V::splat(simd, 0), V::splat(simd, u64::MAX));
    let mut flips = none;
    for line in 0..4 {
        let run = V::splat(simd, other & passable(line));
        let ray = V::splat(simd, RAYS[line]).shl(cell);
        let ends = run.not_and(ray);
        let below = ends.add(ones);
        flips = flips.or(below.not_and(ends).and(own).equals(none).not_and(below.and(ray).and(run)));

        let ray = V::splat(simd, RAYS[line].reverse_bits()).shr(cell.xor(V::splat(simd, 63)));
        let (crossed, end) = if let Some(zeros) = run.not_and(ray).or(V::splat(simd, 1)).leading_zeros() {
            let end = V::splat(simd, 1 << 63).shr(zeros);
            (end.add(ones).not_and(ray).and(run), end.and(ray))
        } else {
            let step = V::splat(simd, STEPS[line]);
            let crossed = runs::<V, false>(disc, run, step);
            (crossed, crossed.shr(step))
        };
        flips = flips.or(end.and(own).equals(none).not_and(crossed));
    }
    flips
}

/// The cells, empty or not, just past a run of `other` discs that starts next to an `own` disc.
#[inline(always)]
fn closing_cells<V: U64s>(simd: V::Simd, own: V, other: V) -> V {
    let inner = other.and(V::splat(simd, INNER_COLUMNS));
    // Towards higher cells along a row, one addition finds the ends: its carry crosses each run and lands just past it.
    let mut ends = own.add(own).and(inner).add(inner);
    for (line, step) in STEPS.into_iter().enumerate() {
        let (step, run) = (V::splat(simd, step), if line == 1 { other } else { inner });
        ends = ends.or(runs::<V, false>(own, run, step).shr(step));
        if line > 0 {
            ends = ends.or(runs::<V, true>(own, run, step).shl(step));
        }
    }
    ends
}

/// The runs of `discs` that start next to `from`, by a parallel prefix (Kogge-Stone) fill.
#[inline(always)]
fn runs<V: U64s, const UP: bool>(from: V, discs: V, step: V) -> V {
    let (pairs, double) = (discs.and(shift(discs, UP, step)), step.add(step));
    let mut runs = discs.and(shift(from, UP, step));
    runs = runs.or(discs.and(shift(runs, UP, step)));
    runs = runs.or(pairs.and(shift(runs, UP, double)));
    runs.or(pairs.and(shift(runs, UP, double)))
}
