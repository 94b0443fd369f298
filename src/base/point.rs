//! Cells and moves. They have no text form here, since each protocol and record format writes them in its own way.

/// A cell, counted from 0 at the top left. Points sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The row, from the top.
    pub row: u8,
    /// The column, from the left.
    pub column: u8,
}

impl Point {
    /// The cell in `column` and `row`.
    pub const fn new(column: u8, row: u8) -> Point {
        Point { row, column }
    }

    /// The cell at `index` in reading order, on a board whose rows are `stride` cells apart.
    pub(crate) const fn from_index(index: usize, stride: usize) -> Point {
        Point::new((index % stride) as u8, (index / stride) as u8)
    }

    /// The inverse of [`Point::from_index`].
    pub(crate) const fn index(self, stride: usize) -> usize {
        self.row as usize * stride + self.column as usize
    }

    pub(crate) const fn is_on_board(self, size: usize) -> bool {
        (self.row as usize) < size && (self.column as usize) < size
    }

    /// The point with its row counted from the other edge of a board of `size` rows. One off the board stays off it.
    pub(crate) const fn upside_down(self, size: usize) -> Point {
        Point::new(self.column, (size as u8 - 1).wrapping_sub(self.row))
    }

    /// Every cell of a board, in reading order.
    pub(crate) fn all(size: usize) -> impl Iterator<Item = Point> {
        (0..size * size).map(move |index| Point::from_index(index, size))
    }

    /// This cell under one of the board's 8 symmetries. Bit 0 of `symmetry` mirrors the columns, bit 1 mirrors the
    /// rows, and bit 2 then transposes. The cell must be on the board.
    #[must_use]
    pub const fn transformed(self, symmetry: u8, size: usize) -> Point {
        let last = size as u8 - 1;
        let column = if symmetry & 1 == 0 { self.column } else { last - self.column };
        let row = if symmetry & 2 == 0 { self.row } else { last - self.row };
        if symmetry & 4 == 0 { Point::new(column, row) } else { Point::new(row, column) }
    }

    /// The symmetry that undoes this one. Only the two quarter turns are not their own inverse.
    pub(crate) const fn inverse(symmetry: u8) -> u8 {
        match symmetry {
            5 => 6,
            6 => 5,
            _ => symmetry,
        }
    }
}

/// One disc, one stone or one pass. A Connect6 turn is two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A disc or stone on this cell.
    Place(Point),
    /// A Reversi pass.
    Pass,
}

impl Move {
    /// The move with this action number on a board of `size`: `row * size + column`, or `size * size` for a pass.
    #[inline]
    pub fn from_action(action: i64, size: usize) -> Option<Move> {
        // Batches decode every action, so the division is of narrow numbers, and on 8×8 only a shift.
        let (action, size) = (u16::try_from(action).ok()?, u16::from(u8::try_from(size).ok()?));
        if action < size * size {
            let row = if size == 8 { action / 8 } else { action / size };
            Some(Move::Place(Point::new((action - row * size) as u8, row as u8)))
        } else {
            (action == size * size).then_some(Move::Pass)
        }
    }

    /// The inverse of [`Move::from_action`].
    #[inline]
    pub fn action(self, size: usize) -> usize {
        self.point().map_or(size * size, |point| point.index(size))
    }

    /// This move under a symmetry, as [`Point::transformed`] numbers them. A pass stays a pass.
    #[must_use]
    pub fn transformed(self, symmetry: u8, size: usize) -> Move {
        self.point().map_or(Move::Pass, |point| Move::Place(point.transformed(symmetry, size)))
    }

    /// The cell, unless this is a pass.
    pub const fn point(self) -> Option<Point> {
        match self {
            Move::Place(point) => Some(point),
            Move::Pass => None,
        }
    }
}
