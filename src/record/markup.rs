//! The shapes and arrows that an annotator draws on a position.

use std::collections::BTreeSet;

use crate::base::Point;

/// The most marks that are kept of one game. In SGF a few bytes can mark a whole board.
pub const MAX_MARKS: usize = 100_000;

/// The marks on one position.
pub type Markup = BTreeSet<BoardMark>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BoardMark {
    Circle(Point),
    Square(Point),
    Triangle(Point),
    Cross(Point),
    /// From one cell to another.
    Arrow(Point, Point),
}
