//! The boards that are to be labelled: an array of cells, or positions.

use std::slice;

use super::{ArrayError, Batch};
use crate::base::{Colour, GameKind};
use crate::game::Position;

/// Boards of one game and size.
#[derive(Clone, Copy, Debug)]
pub struct Boards<'a> {
    kind: GameKind,
    size: usize,
    source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Cells(&'a [i8]),
    Positions(&'a [Position]),
}

impl<'a> From<&'a Position> for Boards<'a> {
    fn from(position: &'a Position) -> Boards<'a> {
        Boards { kind: position.kind(), size: position.size(), source: Source::Positions(slice::from_ref(position)) }
    }
}

impl<'a> From<&'a Batch> for Boards<'a> {
    fn from(batch: &'a Batch) -> Boards<'a> {
        Boards { source: Source::Positions(batch.positions()), ..batch.start().into() }
    }
}

impl<'a> Boards<'a> {
    /// Checks `cells`, and copies nothing.
    ///
    /// # Errors
    /// When the game is not played on that size, the cells do not fill whole boards, or one is not 1, 0 or -1.
    pub fn new(kind: GameKind, size: usize, cells: &'a [i8]) -> Result<Boards<'a>, ArrayError> {
        kind.check_size(size)
            .map_err(|rule| ArrayError::Unsuitable(format!("{size}×{size} boards are not {kind}: {rule}")))?;
        let area = size * size;
        if !cells.len().is_multiple_of(area) {
            return Err(ArrayError::Unsuitable(format!("{} cells are not whole boards of {area}", cells.len())));
        }
        let is_bad = |cell: &i8| cell.unsigned_abs() > 1;
        // The fold has no early exit, so it is vectorised.
        let has_bad = cells.iter().fold(false, |has_bad, cell| has_bad | is_bad(cell));
        match has_bad.then(|| cells.iter().position(is_bad)).flatten() {
            None => Ok(Boards { kind, size, source: Source::Cells(cells) }),
            Some(at) => Err(ArrayError::Unsuitable(format!(
                "board {} has a cell of {}; a cell is 1 for the side to move, -1 for its opponent, or 0",
                at / area,
                cells[at]
            ))),
        }
    }

    /// Which game the boards are from.
    pub fn kind(&self) -> GameKind {
        self.kind
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of boards.
    pub fn len(&self) -> usize {
        match self.source {
            Source::Cells(cells) => cells.len() / self.size.pow(2),
            Source::Positions(positions) => positions.len(),
        }
    }

    /// Whether there is no board.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The position on one board. Cells have no colours, so without a `side` the side to move is the one whose turn it
    /// would be after that many discs or stones, in a game without a pass.
    ///
    /// # Errors
    /// When the position cannot occur in that game.
    ///
    /// # Panics
    /// When there is no such board.
    pub fn position(&self, index: usize, side: Option<Colour>) -> Result<Position, ArrayError> {
        let area = self.size.pow(2);
        let cells = match self.source {
            Source::Cells(cells) => &cells[index * area..][..area],
            Source::Positions(positions) => return Ok(positions[index]),
        };
        let side = side.unwrap_or_else(|| {
            let occupied = cells.iter().filter(|&&cell| cell != 0).count();
            let turns = if self.kind == GameKind::Connect6 { occupied.div_ceil(2) } else { occupied };
            Colour::BOTH[turns % 2]
        });
        let colours = [Some(side.opponent()), None, Some(side)];
        let cells: Vec<_> = cells.iter().map(|&cell| colours[(cell.signum() + 1) as usize]).collect();
        Position::from_cells(self.kind, self.size, &cells, side)
            .map_err(|cause| ArrayError::Unsuitable(format!("board {index}: {cause}")))
    }
}
