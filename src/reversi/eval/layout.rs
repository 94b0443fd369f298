//! What the network sees of a board: which cells form patterns, and which row of the embedding table each feature
//! selects. The table has one row for each value of each feature.
//!
//! A view is the board under one of its eight symmetries: as seen from one of the four corners, plain or mirrored in
//! that corner's diagonal. All views use the same patterns and the same rows, so any weights are exactly symmetric.
//!
//! Changing anything here changes the meaning of a weights file.

use crate::base::Point;
use crate::reversi::board::{Bits, stride};

pub const CORNERS: usize = 4;
/// Views `2 * corner` and `2 * corner + 1` are those of one corner.
pub const VIEWS: usize = 2 * CORNERS;
/// The symmetry of each view, as `Point::transformed` numbers them. The even views are 0 to 3 quarter turns clockwise.
const SYMMETRIES: [u8; VIEWS] = [0, 4, 6, 1, 3, 7, 5, 2];
pub const PATTERNS: usize = 12;
/// The length of the arrays that have an entry for each pattern in each view, at `view * PATTERNS + pattern`.
pub const LANES: usize = VIEWS * PATTERNS;
/// The number of game stages, by the share of cells that are empty.
pub const STAGES: usize = 6;
/// The heads (output buckets) of each size: one for each stage and each parity of the number of empty cells.
pub const HEADS: usize = 2 * STAGES;

/// For each edge, a bit for each of its cells. Edge `i` runs clockwise from corner `i`.
pub type EdgeCells = [u32; CORNERS];

// The first embedding row of each count feature. The patterns' rows come after all of these.
/// The rows for a quadrant's mobility: both sides' moves in it, who can take its corner, and its parity.
const QUADRANT_MOBILITY_ROW: usize = 0;
pub const OWN_FRONTIER_ROW: usize = QUADRANT_MOBILITY_ROW + 2048;
pub const OTHER_FRONTIER_ROW: usize = OWN_FRONTIER_ROW + 64;
pub const LEAD_ROW: usize = OTHER_FRONTIER_ROW + 64;
pub const MOBILITY_ROW: usize = LEAD_ROW + 256;
pub const PHASE_ROW: usize = MOBILITY_ROW + 1024;
const PATTERN_ROW: usize = PHASE_ROW + 256;
/// The rows for the phase of the game. Every position selects exactly one of them.
pub const PHASE_ROWS: std::ops::Range<usize> = PHASE_ROW..PATTERN_ROW;

/// The number of move maps in a view. A move map is an 8-bit mask of one side's legal moves, used as a feature. On 8×8
/// each side has two in a quadrant: one for its edge cells and X-square, and one for the rest. Their embedding rows
/// come last.
pub const MOVE_MAPS: usize = 4;
pub const MOVE_MAP_ROWS: usize = MOVE_MAPS * 256;

/// The row for a quadrant's mobility. `corner` is the [`can_play`] bits of its corner.
#[inline(always)]
pub fn quadrant_mobility_row([moves, replies]: [u32; 2], corner: u32, empties: u32) -> u32 {
    QUADRANT_MOBILITY_ROW as u32 + (moves.min(15) << 7 | replies.min(15) << 3 | corner << 1 | empties & 1)
}

/// Two bits: whether the mover can play on the cell, and whether the opponent could.
#[inline(always)]
pub fn can_play<B: Bits>([moves, replies]: &[B; 2], cell: usize) -> u32 {
    u32::from(moves.has(cell)) << 1 | u32::from(replies.has(cell))
}

/// A group of board sizes that share one network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeFamily {
    Four,
    Six,
    Eight,
    /// 10×10 to 20×20, whose patterns are anchored at the corners and the middles of the edges.
    Wide,
}

impl SizeFamily {
    pub const ALL: [SizeFamily; 4] = [SizeFamily::Four, SizeFamily::Six, SizeFamily::Eight, SizeFamily::Wide];

    pub fn of(size: usize) -> SizeFamily {
        SizeFamily::ALL[(size.saturating_sub(4) / 2).min(3)]
    }

    pub fn sizes(self) -> impl Iterator<Item = usize> + Clone {
        let smallest = self.smallest_size();
        (smallest..=if self == SizeFamily::Wide { 20 } else { smallest }).step_by(2)
    }

    pub fn smallest_size(self) -> usize {
        4 + 2 * self as usize
    }

    pub fn heads(self) -> usize {
        self.sizes().count() * HEADS
    }

    /// The number of embedding rows up to the end of the patterns' rows.
    pub fn rows_through_patterns(self) -> usize {
        PATTERN_ROW + patterns(self.smallest_size()).iter().map(|cells| states(cells)).sum::<usize>()
    }
}

fn states(cells: &[Point]) -> usize {
    3_usize.pow(cells.len() as u32)
}

/// The patterns as seen from the top left corner.
fn patterns(size: usize) -> [Vec<Point>; PATTERNS] {
    let block = |column: u8, row: u8, width: u8, height: u8| -> Vec<Point> {
        (0..width * height).map(|index| Point::new(column + index % width, row + index / width)).collect()
    };
    let diagonal = |length: u8| -> Vec<Point> { (0..length).map(|index| Point::new(index, index)).collect() };
    let across_corner =
        |length: u8| -> Vec<Point> { (0..length).map(|index| Point::new(index, length - 1 - index)).collect() };
    let cell = |column: u8, row: u8| block(column, row, 1, 1);
    let listed = match SizeFamily::of(size) {
        SizeFamily::Four => vec![
            block(0, 0, 4, 1),
            block(0, 1, 4, 1),
            diagonal(4),
            across_corner(3),
            block(0, 0, 3, 2),
            block(0, 0, 2, 3),
        ],
        SizeFamily::Six => vec![
            [block(0, 0, 6, 1), cell(1, 1), cell(4, 1)].concat(),
            block(0, 0, 3, 3),
            block(0, 0, 4, 2),
            block(0, 0, 2, 4),
            block(0, 0, 1, 6),
            block(0, 1, 6, 1),
            block(1, 0, 1, 6),
            block(0, 2, 6, 1),
            diagonal(6),
            across_corner(5),
            [across_corner(4), across_corner(3)].concat(),
            block(1, 1, 4, 2),
        ],
        SizeFamily::Eight => vec![
            [block(0, 0, 8, 1), cell(1, 1), cell(6, 1)].concat(),
            block(0, 0, 3, 3),
            block(0, 0, 4, 2),
            block(0, 0, 2, 4),
            block(0, 1, 8, 1),
            block(0, 2, 8, 1),
            block(0, 3, 8, 1),
            diagonal(8),
            across_corner(7),
            across_corner(6),
            [across_corner(5), across_corner(4)].concat(),
            block(2, 0, 4, 2),
        ],
        SizeFamily::Wide => {
            let middle = size as u8 / 2 - 4;
            vec![
                block(0, 0, 3, 3),
                block(0, 0, 4, 2),
                block(0, 0, 2, 4),
                block(0, 0, 8, 1),
                block(0, 0, 1, 8),
                block(0, 1, 7, 1),
                block(1, 0, 1, 7),
                diagonal(7),
                block(middle, 0, 8, 1),
                block(middle, 1, 8, 1),
                block(4, 0, 3, 2),
                block(0, 4, 2, 3),
            ]
        }
    };
    std::array::from_fn(|index| listed.get(index).cloned().unwrap_or_default())
}

/// For each pattern in each view, its base-3 index, or the part of that index that some of its cells contribute.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PatternIndices(pub [u16; LANES]);

/// The patterns, placed on a board of one size.
pub struct PatternLayout {
    pub size: usize,
    /// For each cell and each of the four edges, the cell's bit in that edge's mask, or 0 if it is not on that edge.
    pub edge_cells: Vec<EdgeCells>,
    /// For each cell, its place value in every pattern's base-3 index, or 0 in the patterns that do not include it.
    /// The last entry is all zeros.
    pub place_values: Vec<PatternIndices>,
    /// The first embedding row of each pattern in each view.
    pub first_rows: [u32; LANES],
    /// The first embedding row after those of the patterns.
    pub patterns_end: u32,
    /// A lookup table from legal moves to move maps, on 8×8 only. `map_bits[half_row][moves]` is the bits that the moves
    /// in half of a board row set in the maps of its corner's two views, which take a byte each. The left halves come
    /// first, and `moves` has the mover's four bits below the opponent's.
    map_bits: Vec<[u64; 256]>,
}

impl PatternLayout {
    pub fn new(size: usize) -> PatternLayout {
        let cells = size * stride(size);
        let mut layout = PatternLayout {
            size,
            edge_cells: vec![[0; CORNERS]; cells],
            place_values: vec![PatternIndices([0; LANES]); cells + 1],
            first_rows: [0; LANES],
            patterns_end: 0,
            map_bits: if size == 8 { map_bits() } else { Vec::new() },
        };
        for (edge, rotation) in SYMMETRIES.into_iter().step_by(2).enumerate() {
            for place in 0..size as u8 {
                layout.edge_cells[Point::new(place, 0).transformed(rotation, size).index(stride(size))][edge] =
                    1 << place;
            }
        }
        let mut first_row = PATTERN_ROW;
        for (pattern, cells) in patterns(size).iter().enumerate() {
            for (view, symmetry) in SYMMETRIES.into_iter().enumerate() {
                let lane = view * PATTERNS + pattern;
                layout.first_rows[lane] = first_row as u32;
                for (place, point) in (0..).zip(cells) {
                    layout.place_values[point.transformed(symmetry, size).index(stride(size))].0[lane] =
                        3_u16.pow(place);
                }
            }
            first_row += states(cells);
        }
        PatternLayout { patterns_end: first_row as u32, ..layout }
    }

    /// The embedding rows that each view's move maps select, given the mover's and the opponent's legal moves.
    #[inline(always)]
    pub fn move_map_rows(&self, [own, other]: [u64; 2]) -> [u32; VIEWS * MOVE_MAPS] {
        const LEFT: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let halves = [own & LEFT | (other & LEFT) << 4, (own & !LEFT) >> 4 | other & !LEFT];
        let (mut maps, map_bits) = ([0_u64; CORNERS], &self.map_bits[..16]);
        for (half_row, corner) in HALF_ROW_CORNERS.into_iter().enumerate() {
            maps[corner] |= map_bits[half_row][(halves[half_row / 8] >> (half_row % 8 * 8)) as usize % 256];
        }
        let mut rows = [0; VIEWS * MOVE_MAPS];
        for (rows, maps) in rows.chunks_exact_mut(2 * MOVE_MAPS).zip(maps) {
            for (place, (row, map)) in rows.iter_mut().zip(maps.to_le_bytes()).enumerate() {
                *row = self.patterns_end + (place % MOVE_MAPS * 256) as u32 + u32::from(map);
            }
        }
        rows
    }
}

/// The corner whose quadrant holds each half of a row of 8×8: the left halves from the top, then the right ones.
const HALF_ROW_CORNERS: [usize; 16] = [0, 0, 0, 0, 3, 3, 3, 3, 1, 1, 1, 1, 2, 2, 2, 2];

fn map_bits() -> Vec<[u64; 256]> {
    let mut quadrant: Vec<Point> = Point::all(4).collect();
    quadrant.sort_by_key(|point| point.row * point.column > 1);
    let mut table = vec![[0; 256]; 16];
    for (view, symmetry) in SYMMETRIES.into_iter().enumerate() {
        for (bit, point) in quadrant.iter().enumerate() {
            let cell = point.transformed(symmetry, 8);
            for (moves, bits) in (0_u64..).zip(&mut table[usize::from(cell.column / 4 * 8 + cell.row)]) {
                let [own, other] = [0, 4].map(|side| moves >> (side + cell.column % 4) & 1);
                *bits |= (own | other << 16) << (view % 2 * 32 + bit);
            }
        }
    }
    table
}
