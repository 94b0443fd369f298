//! A position as one line of text.

use crate::base::{Colour, GameKind, Point, RuleError};
use crate::game::Position;

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The cell with this number, from 1, holds this letter.
    #[error("cell {0} is {1:?}, not X, O or -")]
    Cell(usize, char),
    /// The side to move is missing or misspelled.
    #[error("the side to move must be X or O")]
    Side,
    /// The number of stones left in the turn is not 1 or 2, or the game is not Connect6.
    #[error("only Connect6 takes the stones left in the turn, which must be 1 or 2")]
    StonesLeft,
    /// The text has this many cells, which is not a square number.
    #[error("{0} cells do not make a square board")]
    NotSquare(usize),
    /// The rules allow no such position.
    #[error(transparent)]
    Rule(#[from] RuleError),
}

/// The cells in reading order (`X` Black, `O` White, `-` empty), a space, and the side to move.
pub fn format_board(position: &Position) -> String {
    let letter = |cell: Option<Colour>| match cell {
        Some(Colour::Black) => 'X',
        Some(Colour::White) => 'O',
        None => '-',
    };
    Point::all(position.size())
        .map(|point| letter(position.cell(point)))
        .chain([' ', letter(Some(position.side()))])
        .collect()
}

/// The inverse of [`format_board`], in either letter case. The number of cells gives the size.
pub fn parse_board(kind: GameKind, cells: &str, side: &str) -> Result<Position, BoardError> {
    let cell = |(index, letter): (usize, char)| match letter {
        'X' | 'x' => Ok(Some(Colour::Black)),
        'O' | 'o' => Ok(Some(Colour::White)),
        '-' => Ok(None),
        _ => Err(BoardError::Cell(index + 1, letter)),
    };
    let cells: Vec<Option<Colour>> = cells.chars().enumerate().map(cell).collect::<Result<_, _>>()?;
    let side = match side {
        "X" | "x" => Colour::Black,
        "O" | "o" => Colour::White,
        _ => return Err(BoardError::Side),
    };
    let size = cells.len().isqrt();
    if size * size != cells.len() {
        return Err(BoardError::NotSquare(cells.len()));
    }
    Ok(Position::from_cells(kind, size, &cells, side)?)
}

/// As [`format_board`], then the stones left in a Connect6 turn if the cells suggest another number.
pub fn format_setup(position: &Position) -> String {
    let board = format_board(position);
    position.unusual_stones_left().map(|stones| format!("{board} {stones}")).unwrap_or(board)
}

/// The inverse of [`format_setup`].
pub fn parse_setup(kind: GameKind, cells: &str, side: &str, stones: Option<&str>) -> Result<Position, BoardError> {
    let position = parse_board(kind, cells, side)?;
    let Some(stones) = stones else { return Ok(position) };
    stones.parse().ok().and_then(|stones| position.with_stones_left(stones)).ok_or(BoardError::StonesLeft)
}
