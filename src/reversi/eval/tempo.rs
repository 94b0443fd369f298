//! A wide network's move maps: the quiet and the modest moves that each side has in hand.
//!
//! Changing anything here changes the meaning of a weights file.

use super::census::{by_quadrant, coarse_table, table, total};
use super::layout::{MOVE_MAPS, VIEWS};
use crate::reversi::board::{Bits, Choices, Shape};

// A quadrant's numbers of both kinds, and those on its edge and second ring.
const QUADRANT_ROW: u32 = 0;
const RIM_ROW: u32 = QUADRANT_ROW + 1024;
// The whole board's numbers, for each size.
const QUIET_ROW: u32 = RIM_ROW + 256;
const MODEST_ROW: u32 = QUIET_ROW + 6 * 64;
pub const TEMPO_ROWS: usize = MODEST_ROW as usize + 6 * 256;

/// The rows of each view, counted from `first_row`.
#[inline(always)]
pub fn rows<B: Bits>(shape: &Shape<B>, [own, other]: &[Choices<B>; 2], first_row: u32) -> [[u32; MOVE_MAPS]; VIEWS] {
    let quiet = by_quadrant(shape, [own.quiet, other.quiet], shape.cells);
    let modest = by_quadrant(shape, [own.modest & !own.quiet, other.modest & !other.quiet], shape.cells);
    let either = [own.quiet | own.modest, other.quiet | other.modest];
    let (edge, second_ring) = (by_quadrant(shape, either, shape.edge), by_quadrant(shape, either, shape.second_ring));
    let size = (shape.size as u32 - 10) / 2;
    let mut rows = [[0; MOVE_MAPS]; VIEWS];
    for (view, rows) in rows.iter_mut().enumerate() {
        *rows = [
            first_row + QUADRANT_ROW + 64 * table(quiet[view], 4) + table(modest[view], 8),
            first_row + RIM_ROW + 16 * table(edge[view], 4) + table(second_ring[view], 4),
            first_row + QUIET_ROW + 64 * size + table(total(quiet), 8),
            first_row + MODEST_ROW + 256 * size + coarse_table(total(modest), 16),
        ];
    }
    rows
}
