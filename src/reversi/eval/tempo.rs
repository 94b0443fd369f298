//! Tempo features: how many harmless moves of each kind (see `MovesByKind`) each side has left. A wide board has these
//! features in place of 8×8's move maps.
//!
//! Changing anything here changes the meaning of a weights file.

use super::count_features::{TOTALS, bucketed_pair_index, by_quadrant, pair_index, total};
use super::layout::CORNERS;
use crate::reversi::board::{Bits, Board, BoardShape, MovesByKind};

/// The number of embedding rows that the tempo features select at each corner. Its two views share them.
pub const TEMPO_COUNTS: usize = 4;

/// The first row for a quadrant's numbers of quiet and semi-quiet moves.
const QUADRANT_ROW: u32 = 0;
/// The first row for the numbers of quiet or semi-quiet moves on a quadrant's edge cells and one step in from them.
const RIM_ROW: u32 = QUADRANT_ROW + 1024;
/// The first row for the whole board's numbers of quiet moves. Here and from `SEMI_QUIET_ROW`, each of the 6 wide sizes
/// has its own rows.
const QUIET_ROW: u32 = RIM_ROW + 256;
const SEMI_QUIET_ROW: u32 = QUIET_ROW + 6 * 64;
pub const TEMPO_ROWS: usize = SEMI_QUIET_ROW as usize + 6 * 256;

/// The embedding rows that each corner's tempo features select. `first_row` is where the tempo rows start in the table.
#[inline(always)]
pub fn rows<B: Bits>(
    shape: &BoardShape<B>,
    [own, other]: &[MovesByKind<B>; 2],
    first_row: u32,
) -> [[u32; TEMPO_COUNTS]; CORNERS] {
    let quiet = by_quadrant(shape, [own.quiet, other.quiet], shape.cells);
    let semi_quiet = by_quadrant(shape, [own.semi_quiet & !own.quiet, other.semi_quiet & !other.quiet], shape.cells);
    let either = [own.quiet | own.semi_quiet, other.quiet | other.semi_quiet];
    let (edge, second_ring) = (by_quadrant(shape, either, shape.edge), by_quadrant(shape, either, shape.second_ring));
    let size = (shape.size as u32 - 10) / 2;
    let mut rows = [[0; TEMPO_COUNTS]; CORNERS];
    for (corner, rows) in rows.iter_mut().enumerate() {
        *rows = [
            first_row + QUADRANT_ROW + 64 * pair_index(quiet[corner], 4) + pair_index(semi_quiet[corner], 8),
            first_row + RIM_ROW + 16 * pair_index(edge[corner], 4) + pair_index(second_ring[corner], 4),
            first_row + QUIET_ROW + 64 * size + pair_index(total(quiet), 8),
            first_row + SEMI_QUIET_ROW + 256 * size + bucketed_pair_index(total(semi_quiet), 16),
        ];
    }
    rows
}

/// The tempo totals, which the output layers take as numbers. They are the sets of cells whose sizes best explained the
/// errors of a network without them. Most are the mover's count minus the opponent's.
#[inline(always)]
pub fn totals<B: Board>(board: &B, discs: [B::Bits; 2], kinds: &[MovesByKind<B::Bits>; 2]) -> [i16; TOTALS] {
    let shape = board.shape();
    let empty = shape.empty(discs[0], discs[1]);
    let (inner, frontier) = (!(shape.edge | shape.second_ring), board.neighbours(empty));
    let mut counts = [[0; TOTALS - 1]; 2];
    for (side, counts) in counts.iter_mut().enumerate() {
        let (own, harmless) = (&kinds[side], kinds[side].tight & kinds[side].interior);
        let (by_harmless, by_replies) = (board.neighbours(harmless), board.neighbours(kinds[1 - side].all));
        let sets = [
            harmless & !(shape.near_corners | shape.corners),
            harmless & shape.edge,
            harmless & !own.exposed,
            own.interior,
            own.interior & own.quiet,
            own.interior & !board.neighbours(discs[side]),
            own.interior & own.single & by_harmless,
            own.single & by_replies,
            own.triple,
            own.semi_quiet,
            own.tight & !frontier,
            own.exposed & empty & inner,
            own.exposed & empty & by_harmless,
            own.exposed & discs[1 - side] & by_replies,
            discs[side] & by_harmless,
        ];
        for (count, cells) in counts.iter_mut().zip(sets) {
            *count = cells.count() as i16;
        }
    }
    const SCALES: [i16; TOTALS - 1] = [48, 64, 64, 24, 80, 48, 48, 24, 40, 40, 96, 24, 32, 24, 24];
    // The last total grows as the opponent runs out of harmless moves, since the last few matter most.
    let mut totals = [1024 / (counts[1][0] + 2) - 1024 / (counts[0][0] + 2); TOTALS];
    for (index, scale) in SCALES.into_iter().enumerate() {
        totals[index] = scale * (counts[0][index] - counts[1][index]);
    }
    totals
}
