//! What the network sees of a board: which cells form patterns, and which row each input selects.
//!
//! The board is looked at from each of its four corners in turn, with the same patterns and the
//! same rows. Changing anything here changes the meaning of a weights file.

use super::census::ADDED_ROWS;
use super::edges::EdgeCells;
use super::inputs::HEADS;
use crate::base::Point;
use crate::reversi::board::{Bits, stride};

pub const VIEWS: usize = 4;
/// Their quarter turns clockwise, as `Point::transformed` numbers them.
const TURNS: [u8; VIEWS] = [0, 6, 3, 5];
pub const PATTERNS: usize = 12;
pub const LANES: usize = VIEWS * PATTERNS;

// The rows of the inputs that are counts come first, in this order.
/// A quadrant's moves for both sides, who can take its corner, and its parity.
const ACCESS_ROW: usize = 0;
pub const OWN_FRONTIER_ROW: usize = ACCESS_ROW + 2048;
pub const OTHER_FRONTIER_ROW: usize = OWN_FRONTIER_ROW + 64;
pub const LEAD_ROW: usize = OTHER_FRONTIER_ROW + 64;
pub const MOBILITY_ROW: usize = LEAD_ROW + 256;
pub const PHASE_ROW: usize = MOBILITY_ROW + 1024;
const PATTERN_ROW: usize = PHASE_ROW + 256;
/// Every position selects one of these.
pub const PHASE_ROWS: std::ops::Range<usize> = PHASE_ROW..PATTERN_ROW;

/// A quadrant of 8×8 has two maps of each side's moves: of its rim with the cell inside its corner, and of the
/// rest. Their rows follow all others.
pub const MOVE_MAPS: usize = 4;
pub const MOVE_MAP_ROWS: usize = MOVE_MAPS * 256;

/// `corner` is who [`can_play`] on it.
#[inline(always)]
pub fn access_row([moves, replies]: [u32; 2], corner: u32, empties: u32) -> u32 {
    ACCESS_ROW as u32 + (moves.min(15) << 7 | replies.min(15) << 3 | corner << 1 | empties & 1)
}

/// Two bits: whether the mover can play on the cell, and whether the opponent could.
#[inline(always)]
pub fn can_play<B: Bits>([moves, replies]: &[B; 2], cell: usize) -> u32 {
    u32::from(moves.has(cell)) << 1 | u32::from(replies.has(cell))
}

/// The sizes that share one network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Four,
    Six,
    Eight,
    /// 10×10 to 20×20, whose patterns are anchored at the corners and the middles of the edges.
    Wide,
}

impl Family {
    pub const ALL: [Family; 4] = [Family::Four, Family::Six, Family::Eight, Family::Wide];

    pub fn of(size: usize) -> Family {
        Family::ALL[(size.saturating_sub(4) / 2).min(3)]
    }

    pub fn sizes(self) -> impl Iterator<Item = usize> + Clone {
        let smallest = self.smallest_size();
        (smallest..=if self == Family::Wide { 20 } else { smallest }).step_by(2)
    }

    pub fn smallest_size(self) -> usize {
        4 + 2 * self as usize
    }

    pub fn heads(self) -> usize {
        self.sizes().count() * HEADS
    }

    pub fn rows(self) -> usize {
        self.rows_through_patterns() + if self == Family::Wide { ADDED_ROWS } else { 0 }
    }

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
    let listed = match Family::of(size) {
        Family::Four => vec![
            block(0, 0, 4, 1),
            block(0, 1, 4, 1),
            diagonal(4),
            across_corner(3),
            block(0, 0, 3, 2),
            block(0, 0, 2, 3),
        ],
        Family::Six => vec![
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
        Family::Eight => vec![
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
        Family::Wide => {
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

/// A number for each pattern in each view.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Indices(pub [u16; LANES]);

/// The patterns, placed on a board of one size.
pub struct Layout {
    pub size: usize,
    /// For each cell, its bit on the edges that it lies on.
    pub edge_cells: Vec<EdgeCells>,
    /// For each cell, its place value in every pattern's base-3 number, or 0 where it is no part of it.
    pub place_values: Vec<Indices>,
    /// Each pattern's first row.
    pub first_rows: [u32; LANES],
    /// The row after the last pattern's.
    pub first_added_row: u32,
    /// Only on 8×8. For each row and each set of cells on it, their bits in the maps: two bytes for each view.
    map_bits: Vec<[u64; 256]>,
}

impl Layout {
    pub fn new(size: usize) -> Layout {
        let cells = size * stride(size);
        let mut layout = Layout {
            size,
            edge_cells: vec![[0; VIEWS]; cells],
            place_values: vec![Indices([0; LANES]); cells],
            first_rows: [0; LANES],
            first_added_row: 0,
            map_bits: if size == 8 { map_bits() } else { Vec::new() },
        };
        for (edge, turn) in TURNS.into_iter().enumerate() {
            for place in 0..size as u8 {
                layout.edge_cells[Point::new(place, 0).transformed(turn, size).index(stride(size))][edge] = 1 << place;
            }
        }
        let mut first_row = PATTERN_ROW;
        for (pattern, cells) in patterns(size).iter().enumerate() {
            for (view, turn) in TURNS.into_iter().enumerate() {
                let lane = view * PATTERNS + pattern;
                layout.first_rows[lane] = first_row as u32;
                for (place, point) in (0..).zip(cells) {
                    layout.place_values[point.transformed(turn, size).index(stride(size))].0[lane] = 3_u16.pow(place);
                }
            }
            first_row += states(cells);
        }
        Layout { first_added_row: first_row as u32, ..layout }
    }

    /// The rows of each view's move maps.
    #[inline(always)]
    pub fn move_map_rows(&self, moves: [u64; 2]) -> [[u32; MOVE_MAPS]; VIEWS] {
        let mut rows = [[0; MOVE_MAPS]; VIEWS];
        for (side, moves) in moves.into_iter().enumerate() {
            let mut maps = 0;
            for (bits, cells) in self.map_bits[..8].iter().zip(moves.to_le_bytes()) {
                maps |= bits[usize::from(cells)];
            }
            for (index, map) in maps.to_le_bytes().into_iter().enumerate() {
                let place = 2 * side + index % 2;
                rows[index / 2][place] = self.first_added_row + 256 * place as u32 + u32::from(map);
            }
        }
        rows
    }
}

fn map_bits() -> Vec<[u64; 256]> {
    let mut quadrant: Vec<Point> = Point::all(4).collect();
    quadrant.sort_by_key(|point| point.row * point.column > 1);
    let mut bits = vec![[0; 256]; 8];
    for (bit, cell) in
        TURNS.iter().flat_map(|&turn| quadrant.iter().map(move |point| point.transformed(turn, 8))).enumerate()
    {
        for (cells, bits) in bits[usize::from(cell.row)].iter_mut().enumerate() {
            *bits |= (cells as u64 >> cell.column & 1) << bit;
        }
    }
    bits
}
