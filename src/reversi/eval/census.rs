//! What the wide network counts on the board, since its patterns reach only the corners and edges.
//!
//! Changing anything here changes the meaning of a weights file.

use super::edges::{EDGE_COUNTS, EDGE_ROWS, Edges};
use super::layout::{self, Layout, VIEWS, access_row, can_play};
use crate::reversi::board::{Bits, Board, Shape};

/// The rows that each view selects, and those that all views share.
pub const VIEW_COUNTS: usize = 10 + EDGE_COUNTS;
pub const SHARED_COUNTS: usize = 6;

// Version 2 of the file added these rows, after the patterns'. A table of two numbers has 32 × 32.
const OWN_ANCHORED_ROW: u32 = 0;
const OTHER_ANCHORED_ROW: u32 = OWN_ANCHORED_ROW + 32;
const EDGE_DISCS_ROW: u32 = OTHER_ANCHORED_ROW + 32;
const SECOND_RING_ROW: u32 = EDGE_DISCS_ROW + 1024;
const EDGE_MOVES_ROW: u32 = SECOND_RING_ROW + 1024;
const DISCS_ROW: u32 = EDGE_MOVES_ROW + 1024;
const SAFE_MOVES_ROW: u32 = DISCS_ROW + 1024;
const QUIET_MOVES_ROW: u32 = SAFE_MOVES_ROW + 1024;
const PROSPECTS_ROW: u32 = QUIET_MOVES_ROW + 1024;
const CORNER_MOVES_ROW: u32 = PROSPECTS_ROW + 1024;
const EDGE_ROW: u32 = CORNER_MOVES_ROW + 1024;
pub const ADDED_ROWS: usize = EDGE_ROW as usize + EDGE_ROWS;

/// How many cells of the mover's set and of the opponent's are in some part of the board.
type Pair = [u32; 2];

/// The rows that counting selects: each view's, and those that all views share.
#[inline(always)]
pub fn rows<B: Board>(
    board: &B,
    layout: &Layout,
    edges: &Edges,
    discs: [B::Bits; 2],
    moves: [B::Bits; 2],
) -> ([[u32; VIEW_COUNTS]; VIEWS], [u32; SHARED_COUNTS]) {
    let (shape, added) = (board.shape(), layout.first_added_row);
    let empty = shape.empty(discs[0], discs[1]);
    let frontier = board.neighbours(empty);
    let disc_counts = by_quadrant(shape, discs, shape.cells);
    let move_counts = by_quadrant(shape, moves, shape.cells);
    let frontier_discs = by_quadrant(shape, discs, frontier);
    let second_ring_discs = by_quadrant(shape, discs, frontier & shape.second_ring);
    let edge_moves = by_quadrant(shape, moves, shape.edge);
    let anchored = [anchored(shape, &discs[0]), anchored(shape, &discs[1])];
    let cells = shape.area as u32 / 4;
    let mut views = [[0; VIEW_COUNTS]; VIEWS];
    for (view, rows) in views.iter_mut().enumerate() {
        let [own, other] = disc_counts[view];
        // Shares of the quadrant mean the same on every size.
        let lead = (own as i32 - other as i32) * 32 / cells as i32;
        let anchored = |side: usize| coarse((anchored[side][view] * 76).div_ceil(cells));
        let edge_row = |place: usize| added + EDGE_ROW + u32::from(edges.rows(view)[place]);
        *rows = [
            access_row(move_counts[view], can_play(&moves, shape.corner_cells[view]), cells - own - other),
            layout::OWN_FRONTIER_ROW as u32 + frontier_discs[view][0].min(63),
            layout::OTHER_FRONTIER_ROW as u32 + frontier_discs[view][1].min(63),
            (layout::LEAD_ROW as i32 + 32 + lead) as u32,
            added + OWN_ANCHORED_ROW + anchored(0),
            added + OTHER_ANCHORED_ROW + anchored(1),
            added + EDGE_DISCS_ROW + table(edges.discs_in_quadrant(view, shape.size)),
            added + SECOND_RING_ROW + table(second_ring_discs[view]),
            added + EDGE_MOVES_ROW + table(edge_moves[view]),
            added + CORNER_MOVES_ROW + corner_moves(&moves, shape.corner_approaches[view]),
            edge_row(0),
            edge_row(1),
            edge_row(2),
            edge_row(3),
        ];
    }
    (views, shared_rows(board, added, discs, moves, [total(disc_counts), total(move_counts)]))
}

#[inline(always)]
fn shared_rows<B: Board>(
    board: &B,
    added: u32,
    discs: [B::Bits; 2],
    moves: [B::Bits; 2],
    [disc_counts, move_counts]: [Pair; 2],
) -> [u32; SHARED_COUNTS] {
    let shape = board.shape();
    let (empty, area) = (shape.empty(discs[0], discs[1]), shape.area as u32);
    let empties = area - disc_counts[0] - disc_counts[1];
    let phase = ((shape.size as u32 - 10) / 2 * 16 + empties * 16 / (area + 1)) * 2 + empties % 2;
    // Where a side may come to have moves: next to the other's discs.
    let prospects = [board.neighbours(discs[1]) & empty, board.neighbours(discs[0]) & empty];
    // A move that is not next to the open board fills a hole or a bay, and gives little away.
    let exposed = board.neighbours(empty ^ (prospects[0] | prospects[1]));
    [
        layout::MOBILITY_ROW as u32 + table(move_counts),
        layout::PHASE_ROW as u32 + phase,
        // Fine for a side with few discs, which is in danger of losing them all.
        added + DISCS_ROW + table(disc_counts),
        added + SAFE_MOVES_ROW + table(within(moves, !(shape.second_ring | shape.near_corners))),
        added + QUIET_MOVES_ROW + table(within(moves, !exposed)),
        added + PROSPECTS_ROW + table([prospects[0].count(), prospects[1].count()]),
    ]
}

#[inline(always)]
fn corner_moves<B: Bits>(moves: &[B; 2], approaches: [usize; 5]) -> u32 {
    let mut bits = 0;
    for cell in approaches {
        bits = bits << 2 | can_play(moves, cell);
    }
    bits
}

#[inline(always)]
fn within<B: Bits>([own, other]: [B; 2], cells: B) -> Pair {
    [(own & cells).count(), (other & cells).count()]
}

#[inline(always)]
fn by_quadrant<B: Bits>(shape: &Shape<B>, [own, other]: [B; 2], cells: B) -> [Pair; VIEWS] {
    let (own, other, length) = (own & cells, other & cells, cells.words().len());
    // On every size that takes so many words, each half of the board lies within these.
    let (upper, lower) = (0..length.div_ceil(2), length / 3..length);
    let mut counts = [[0; 2]; VIEWS];
    for (view, words) in [upper.clone(), upper, lower.clone(), lower].into_iter().enumerate() {
        for word in words {
            let quadrant = shape.quadrants[view].words()[word];
            counts[view][0] += (own.words()[word] & quadrant).count_ones();
            counts[view][1] += (other.words()[word] & quadrant).count_ones();
        }
    }
    counts
}

#[inline(always)]
fn total([a, b, c, d]: [Pair; VIEWS]) -> Pair {
    [a[0] + b[0] + c[0] + d[0], a[1] + b[1] + c[1] + d[1]]
}

#[inline(always)]
fn table([own, other]: Pair) -> u32 {
    32 * coarse(own) + coarse(other)
}

/// A count on a scale up to 31, which is finer where each one matters more.
#[inline(always)]
fn coarse(count: u32) -> u32 {
    const SCALE: [u8; 77] = {
        let (mut scale, mut count) = ([0; 77], 0);
        while count < 77 {
            scale[count] = match count {
                ..8 => count,
                8..32 => 4 + count / 2,
                _ => 12 + count / 4,
            } as u8;
            count += 1;
        }
        scale
    };
    SCALE[count.min(76) as usize].into()
}

/// For each quadrant, how many of the discs lie in a solid block of them that starts in a corner.
/// Nearly all of those are stable, and they are far cheaper to find than the stable ones.
#[inline(always)]
fn anchored<B: Bits>(shape: &Shape<B>, discs: &B) -> [u32; VIEWS] {
    if (*discs & shape.corners).is_none() {
        return [0; VIEWS];
    }
    let (size, whole) = (shape.size, (1_u32 << shape.size) - 1);
    let mut held = [0; 32];
    for is_from_top in [true, false] {
        let (mut left, mut right) = (whole, whole);
        for step in 0..size {
            let row = if is_from_top { step } else { size - 1 - step };
            let gaps = !bits_from(discs.words(), row * shape.stride) & whole;
            left &= gaps.wrapping_sub(1) & !gaps;
            right &= !(u32::MAX.checked_shr(gaps.leading_zeros()).unwrap_or(0));
            if left | right == 0 {
                break;
            }
            held[row % 32] |= left | right;
        }
    }
    let (mut counts, left) = ([0; VIEWS], whole >> (size / 2));
    for row in 0..size / 2 {
        let (upper, lower) = (held[row % 32], held[(size - 1 - row) % 32]);
        for (count, cells) in counts.iter_mut().zip([upper & left, upper & !left, lower & !left, lower & left]) {
            *count += cells.count_ones();
        }
    }
    counts
}

#[inline(always)]
fn bits_from(words: &[u64], start: usize) -> u32 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reversi::board::Words;

    #[test]
    fn no_cell_of_a_quadrant_is_left_out() {
        fn check<const N: usize>(size: usize) {
            let shape = Shape::<Words<N>>::new(size);
            assert_eq!(by_quadrant(&shape, [shape.cells; 2], shape.cells), [[shape.area as u32 / 4; 2]; VIEWS]);
        }
        check::<2>(10);
        [12, 14].into_iter().for_each(check::<4>);
        [16, 18, 20].into_iter().for_each(check::<7>);
    }

    #[test]
    fn anchored_discs_are_those_of_solid_blocks_in_the_corners() {
        let mut random = fastrand::Rng::with_seed(1);
        for (size, gap_odds) in (10..=20).step_by(2).flat_map(|size| [2, 8, 40, 400].map(|odds| (size, odds))) {
            let shape = Shape::<Words<7>>::new(size);
            let kept = shape.cells.cells().filter(|_| random.u32(..gap_odds) > 0);
            let discs = kept.fold(Words::NONE, |discs, cell| discs | Words::single(cell));
            let is_solid = |cell: usize, corner: usize| {
                let span = |a: usize, b: usize| a.min(b)..=a.max(b);
                span(cell / shape.stride, corner / shape.stride).all(|row| {
                    span(cell % shape.stride, corner % shape.stride)
                        .all(|column| discs.has(row * shape.stride + column))
                })
            };
            let is_anchored = |&cell: &usize| shape.corner_cells.iter().any(|&corner| is_solid(cell, corner));
            let expected = shape.quadrants.map(|quadrant| quadrant.cells().filter(is_anchored).count() as u32);
            assert_eq!(anchored(&shape, &discs), expected, "size {size}");
        }
    }
}
