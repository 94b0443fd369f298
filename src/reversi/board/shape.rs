//! The fixed sets of cells of one board size: corners, edges, quadrants and so on.

use super::bits::{Bits, WideBits};
use crate::base::Point;

/// How many bits apart the rows are. A wide board has an empty guard column between its rows.
pub const fn stride(size: usize) -> usize {
    if size <= 8 { 8 } else { size + 1 }
}

/// The bits that are cells of the board.
pub fn board_cells(size: usize) -> WideBits<7> {
    // A fast path, since reading each game record starts with this call and most games are on 8×8.
    if size == 8 { WideBits([u64::MAX, 0, 0, 0, 0, 0, 0]) } else { rectangle(size, size, size) }
}

/// A block of `width` × `height` cells in the top left corner of a board of this `size`.
fn rectangle(size: usize, width: usize, height: usize) -> WideBits<7> {
    let row = WideBits([(1 << width) - 1, 0, 0, 0, 0, 0, 0]);
    (0..height).fold(WideBits::NONE, |cells, _| cells.shl(stride(size) as u32) | row)
}

#[derive(Clone, Debug)]
pub struct BoardShape<B> {
    pub size: usize,
    pub stride: usize,
    /// The number of cells.
    pub area: i32,
    pub cells: B,
    pub corners: B,
    pub edge: B,
    /// The cells one step in from the edge.
    pub second_ring: B,
    /// The cells that touch a corner, diagonally or along an edge.
    pub near_corners: B,
    /// Clockwise from the top left, like `corner_cells`.
    pub quadrants: [B; 4],
    pub corner_cells: [usize; 4],
    /// For each corner: its diagonal neighbour (the X-square), then the two cells nearest to it on each of its edges.
    pub corner_approaches: [[usize; 5]; 4],
    /// For the steps 1, `stride`, `stride + 1` and `stride - 1`: the cells that end a line in that direction, and so
    /// cannot be flipped along it.
    pub line_ends: [B; 4],
}

impl<B: Bits> BoardShape<B> {
    pub fn new(size: usize) -> BoardShape<B> {
        let (stride, half, last) = (stride(size), size / 2, size - 1);
        let corner_cells = [0, last, last * stride + last, last * stride];
        let corners = corner_cells.iter().fold(B::NONE, |corners, &cell| corners | B::single(cell));
        // A block of `width` × `height` cells in each corner of the board, clockwise from the top left.
        let blocks = |width: usize, height: usize| {
            let left = rectangle(size, width, height);
            let right = left.shl((size - width) as u32);
            let lower = |block: WideBits<7>| (height..size).fold(block, |block, _| block.shl(stride as u32));
            [left, right, lower(right), lower(left)].map(B::from_words)
        };
        let union = |blocks: [B; 4]| blocks[0] | blocks[1] | blocks[2] | blocks[3];
        let (sides, ends) = (union(blocks(1, half)), union(blocks(half, 1)));
        let approaches = |index: usize| {
            let corner = corner_cells[index] as isize;
            let [ahead, behind] =
                [1, 3].map(|turns| (corner_cells[(index + turns) % 4] as isize - corner) / last as isize);
            [ahead + behind, ahead, 2 * ahead, behind, 2 * behind].map(|offset| (corner + offset) as usize)
        };
        BoardShape {
            size,
            stride,
            area: (size * size) as i32,
            cells: B::from_words(board_cells(size)),
            corners,
            edge: sides | ends,
            second_ring: (union(blocks(2, half)) | union(blocks(half, 2))) & !(sides | ends),
            near_corners: union(blocks(2, 2)) & !corners,
            quadrants: blocks(half, half),
            corner_cells,
            corner_approaches: std::array::from_fn(approaches),
            line_ends: [sides, ends, sides | ends, sides | ends],
        }
    }

    pub fn point(&self, cell: usize) -> Point {
        Point::from_index(cell, self.stride)
    }

    #[inline(always)]
    pub fn empty(&self, own: B, other: B) -> B {
        self.cells & !(own | other)
    }

    /// The score of a finished game for `own`, with the empty cells given to the winner.
    #[inline(always)]
    pub fn final_score(&self, own: B, other: B) -> i32 {
        let (own, other) = (own.count() as i32, other.count() as i32);
        own - other + (own - other).signum() * (self.area - own - other)
    }
}
