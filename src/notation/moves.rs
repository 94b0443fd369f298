//! A move as text.

use crate::base::{GameKind, Move, Point};

/// Why a word is not a move. The message is a predicate, to be printed after the word: `"z9" is off the board`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// It is not spelled as a Reversi move.
    #[error("is not a move; write a row and a column, such as 4c")]
    NotReversi,
    /// It is not spelled as a Connect6 move.
    #[error("is not a move; write a capital column and a row, such as C4")]
    NotConnect6,
    /// It is not spelled as a Connect6 move whose row counts from the bottom.
    #[error("is not a move; write a column, then a row from 1 at the bottom")]
    NotFromBottom,
    /// A Connect6 column must be a capital.
    #[error("has a lower-case column; use a capital letter, and count rows from 0 at the top")]
    LowerCaseColumn,
    /// The board has no such cell.
    #[error("is off the board")]
    OffBoard,
}

/// `4c` in Reversi, `J9` in Connect6, or `pass`.
pub fn format_move(kind: GameKind, played: Move) -> String {
    match (kind, played) {
        (_, Move::Pass) => "pass".to_owned(),
        (GameKind::Reversi, Move::Place(point)) => format!("{}{}", point.row + 1, char::from(b'a' + point.column)),
        (GameKind::Connect6, Move::Place(point)) => format!("{}{}", char::from(b'A' + point.column), point.row),
    }
}

pub fn format_moves(kind: GameKind, moves: &[Move], separator: &str) -> String {
    moves.iter().map(|&played| format_move(kind, played)).collect::<Vec<_>>().join(separator)
}

/// Reads `4c`, `4C`, `c4` or `C4` in Reversi, `J9` in Connect6, or `pass`.
pub fn parse_move(kind: GameKind, size: usize, text: &str) -> Result<Move, NotationError> {
    if text.eq_ignore_ascii_case("pass") {
        return Ok(Move::Pass);
    }
    let is_number = |digits: &[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    let (letter, digits) = match (kind, text.as_bytes()) {
        (_, [letter, digits @ ..]) | (GameKind::Reversi, [digits @ .., letter])
            if letter.is_ascii_alphabetic() && is_number(digits) =>
        {
            (*letter, digits)
        }
        (GameKind::Reversi, _) => return Err(NotationError::NotReversi),
        (GameKind::Connect6, _) => return Err(NotationError::NotConnect6),
    };
    if kind == GameKind::Connect6 && letter.is_ascii_lowercase() {
        return Err(NotationError::LowerCaseColumn);
    }
    let number = digits.iter().fold(0_u8, |number, digit| number.saturating_mul(10).saturating_add(digit - b'0'));
    let row = number.wrapping_sub(u8::from(kind == GameKind::Reversi));
    let point = Point::new(letter.to_ascii_lowercase() - b'a', row);
    if point.is_on_board(size) { Ok(Move::Place(point)) } else { Err(NotationError::OffBoard) }
}

/// Reads a Connect6 move whose row counts from 1 at the bottom, in either letter case: `j10` is the centre of 19×19.
pub fn parse_from_bottom(size: usize, text: &str) -> Result<Move, NotationError> {
    // Reversi's parser fits, as its rows also count from 1. But it takes the row first too.
    match parse_move(GameKind::Reversi, size, text) {
        _ if text.starts_with(|first: char| first.is_ascii_digit()) => Err(NotationError::NotFromBottom),
        Err(NotationError::NotReversi) => Err(NotationError::NotFromBottom),
        Ok(Move::Place(point)) => Ok(Move::Place(point.upside_down(size))),
        other => other,
    }
}
