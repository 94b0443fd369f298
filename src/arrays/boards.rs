//! Reads positions from an array of cells.

use super::ArrayError;
use crate::base::{Colour, GameKind};
use crate::game::Position;

/// Boards of one game and size, in an array of cells.
#[derive(Clone, Copy, Debug)]
pub struct Boards<'a> {
    kind: GameKind,
    size: usize,
    cells: &'a [i8],
}

impl<'a> Boards<'a> {
    /// Checks `cells`, and copies nothing.
    ///
    /// # Errors
    /// When the game is not played on that size, the cells do not fill whole boards, or one is not 1, 0 or -1.
    pub fn new(kind: GameKind, size: usize, cells: &'a [i8]) -> Result<Boards<'a>, ArrayError> {
        kind.check_size(size)?;
        let area = size * size;
        if !cells.len().is_multiple_of(area) {
            return Err(ArrayError::Unsuitable(format!("{} cells are not whole boards of {area}", cells.len())));
        }
        let is_bad = |cell: &i8| cell.unsigned_abs() > 1;
        // The fold has no early exit, so it is vectorised.
        let has_bad = cells.iter().fold(false, |has_bad, cell| has_bad | is_bad(cell));
        match has_bad.then(|| cells.iter().position(is_bad)).flatten() {
            None => Ok(Boards { kind, size, cells }),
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
        self.cells.len() / self.size.pow(2)
    }

    /// Whether there is no board.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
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
        let cells = &self.cells[index * area..][..area];
        let side = side.unwrap_or_else(|| {
            let occupied = cells.iter().filter(|&&cell| cell != 0).count();
            let turns = if self.kind == GameKind::Connect6 { occupied.div_ceil(2) } else { occupied };
            Colour::BOTH[turns % 2]
        });
        let colours = [Some(side.opponent()), None, Some(side)];
        let cells: Vec<_> = cells.iter().map(|&cell| colours[(cell + 1) as usize]).collect();
        Position::from_cells(self.kind, self.size, &cells, side)
            .map_err(|cause| ArrayError::Unsuitable(format!("board {index}: {cause}")))
    }
}
