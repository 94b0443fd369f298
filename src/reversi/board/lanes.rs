//! A small board's moves side by side, one in each lane of a vector.

use super::children::{CELL_PRICES, Children, MAX_CHILDREN, REPLY_PRICES, Tariff};
use super::scalar::{INNER_COLUMNS, STEPS};
use super::vector::shift;
use crate::simd::U64s;

/// For each line, the cells that follow cell 0 at its step.
const RAYS: [u64; 4] = [0xfe, 0x0101_0101_0101_0100, 0x8040_2010_0804_0200, 0x0002_0408_1020_4080];

/// As [`Children::list`], on a board that has these `cells`.
#[inline(always)]
pub fn list<V: U64s>(
    simd: V::Simd,
    children: &mut Children<u64>,
    [own, other, mut moves, cells]: [u64; 4],
    tariff: &Tariff<u64>,
) -> u16 {
    children.tickets = [u16::MAX; MAX_CHILDREN];
    // Apart from the loop, which would have all its vectors set up beforehand.
    let mut least = fill::<V>(simd, children, 0, [own, other, moves, cells], tariff);
    for first in (V::LANES..MAX_CHILDREN.min(moves.count_ones() as usize)).step_by(V::LANES) {
        for _ in 0..V::LANES {
            moves &= moves.wrapping_sub(1);
        }
        least = least.min(fill::<V>(simd, children, first, [own, other, moves, cells], tariff));
    }
    least
}

/// Lists one vector of moves from the place `first` on.
#[inline(always)]
fn fill<V: U64s>(
    simd: V::Simd,
    children: &mut Children<u64>,
    first: usize,
    [own, other, moves, cells]: [u64; 4],
    tariff: &Tariff<u64>,
) -> u16 {
    let (none, number) = (V::splat(simd, 0), V::bit_numbers(simd, moves));
    let cell = number.and(V::splat(simd, 63));
    let disc = V::splat(simd, 1).up(cell);
    let taken = flips(simd, own, other, cell, disc).or(disc);
    let (mover, waiter) = (taken.not_and(V::splat(simd, other)), taken.or(V::splat(simd, own)));
    let replies = disc.not_and(V::splat(simd, cells & !(own | other))).and(closing_cells(simd, mover, waiter));

    let mut cost = taken.and(V::splat(simd, tariff.taken)).count_ones().mul_halves(scaled(simd, 1));
    for (&price, &cells) in CELL_PRICES.iter().zip(&tariff.cell) {
        cost = cost.add(disc.and(V::splat(simd, cells)).equals(none).and(scaled(simd, price)));
    }
    for (&price, &cells) in REPLY_PRICES.iter().zip(&tariff.replies) {
        cost = cost.add(replies.and(V::splat(simd, cells)).count_ones().mul_halves(scaled(simd, price)));
    }
    // A lane without a move gets all ones.
    let mut tickets = cost.or(number.exceeds(cell)).narrowed();
    let mut least = u16::MAX;
    for (place, ticket) in (first as u16..).zip(&mut tickets) {
        *ticket |= place;
        least = least.min(*ticket);
    }
    taken.store(&mut children.taken[first..]);
    replies.store(&mut children.replies[first..]);
    cell.store(&mut children.cells[first..]);
    children.tickets[first..][..V::LANES].copy_from_slice(&tickets[..V::LANES]);
    least
}

#[inline(always)]
fn scaled<V: U64s>(simd: V::Simd, price: u16) -> V {
    V::splat(simd, u64::from(price) * MAX_CHILDREN as u64)
}

/// The discs that a run along this line may hold. A ray that wraps round the side then meets an end first.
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
        let ray = V::splat(simd, RAYS[line]).up(cell);
        let ends = run.not_and(ray);
        let below = ends.add(ones);
        flips = flips.or(below.not_and(ends).and(own).equals(none).not_and(below.and(ray).and(run)));

        let ray = V::splat(simd, RAYS[line].reverse_bits()).down(cell.xor(V::splat(simd, 63)));
        let (crossed, end) = if let Some(zeros) = run.not_and(ray).or(V::splat(simd, 1)).leading_zeros() {
            let end = V::splat(simd, 1 << 63).down(zeros);
            (end.add(ones).not_and(ray).and(run), end.and(ray))
        } else {
            let step = V::splat(simd, STEPS[line]);
            let crossed = runs::<V, false>(disc, run, step);
            (crossed, crossed.down(step))
        };
        flips = flips.or(end.and(own).equals(none).not_and(crossed));
    }
    flips
}

/// The cells that close a run of `other`, empty or not.
#[inline(always)]
fn closing_cells<V: U64s>(simd: V::Simd, own: V, other: V) -> V {
    let inner = other.and(V::splat(simd, INNER_COLUMNS));
    // Along a row, a carry crosses the run.
    let mut ends = own.add(own).and(inner).add(inner);
    for (line, step) in STEPS.into_iter().enumerate() {
        let (step, run) = (V::splat(simd, step), if line == 1 { other } else { inner });
        ends = ends.or(runs::<V, false>(own, run, step).down(step));
        if line > 0 {
            ends = ends.or(runs::<V, true>(own, run, step).up(step));
        }
    }
    ends
}

/// The runs of discs that start next to `from`.
#[inline(always)]
fn runs<V: U64s, const UP: bool>(from: V, discs: V, step: V) -> V {
    let (pairs, double) = (discs.and(shift(discs, UP, step)), step.add(step));
    let mut runs = discs.and(shift(from, UP, step));
    runs = runs.or(discs.and(shift(runs, UP, step)));
    runs = runs.or(pairs.and(shift(runs, UP, double)));
    runs.or(pairs.and(shift(runs, UP, double)))
}
