//! How the dialects that follow GTP spell a move.

use crate::base::{GameKind, Move, Point};
use crate::game::Position;
use crate::notation::{Coordinates, Notation, NotationError};

const PLAIN_COLUMNS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// Go's convention skips I, and so needs `AA` for the 26th column.
const GO_COLUMNS: &str = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// The variants of GTP's conventions, above all for the spelling of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// Each game's own notation, as in [`Notation`].
    Native,
    /// GTP's vertices, such as `D3` and `pass`. Only Connect6 skips column I.
    Plain,
    /// As `Plain`, but both games skip column I.
    Gogui,
    /// As `Plain`, but a pass is `PA`.
    Nboard,
}

/// The formatter and parser of moves for one flavour on one board.
#[derive(Clone, Copy, Debug)]
pub struct MoveFormat {
    flavour: Flavour,
    kind: GameKind,
    size: usize,
    notation: Notation,
}

impl MoveFormat {
    pub fn new(flavour: impl Into<Flavour>, position: &Position) -> MoveFormat {
        MoveFormat::in_coordinates(flavour.into(), Coordinates::Native, position)
    }

    /// As [`MoveFormat::new`], with the user's choice of Connect6 coordinates in place of the flavour's own.
    pub fn in_coordinates(flavour: Flavour, coordinates: Coordinates, position: &Position) -> MoveFormat {
        MoveFormat { flavour, kind: position.kind(), size: position.size(), notation: coordinates.on(position) }
    }

    /// The notation that spells the moves, unless they are GTP's vertices.
    pub fn notation(self) -> Option<Notation> {
        (self.flavour == Flavour::Native || !self.notation.is_native()).then_some(self.notation)
    }

    pub fn format(self, played: Move) -> String {
        match played {
            _ if self.notation().is_some() => self.notation.format(played),
            Move::Pass if self.flavour == Flavour::Nboard => "PA".to_owned(),
            Move::Pass => "pass".to_owned(),
            Move::Place(point) => format!("{}{}", self.column_name(point.column), self.row_number(point.row)),
        }
    }

    pub fn format_all(self, moves: &[Move], separator: &str) -> String {
        moves.iter().map(|&played| self.format(played)).collect::<Vec<_>>().join(separator)
    }

    pub fn parse(self, text: &str) -> Result<Move, NotationError> {
        if let Some(notation) = self.notation() {
            return notation.parse(text);
        }
        if text.eq_ignore_ascii_case("pass") || text.eq_ignore_ascii_case(&self.format(Move::Pass)) {
            return Ok(Move::Pass);
        }
        let (letters, digits) = self.split(text)?;
        let mut lines = 0..self.size as u8;
        let column = lines.clone().find(|&column| self.column_name(column).eq_ignore_ascii_case(letters));
        let row = lines.find(|&row| digits.parse() == Ok(self.row_number(row)));
        column.zip(row).map(|(column, row)| Move::Place(Point::new(column, row))).ok_or(NotationError::OffBoard)
    }

    /// A vertex's letters and digits. Reversi takes them in either order.
    fn split(self, text: &str) -> Result<(&str, &str), NotationError> {
        let letters = text.trim_matches(|character: char| character.is_ascii_digit());
        let (digits, error) = match self.kind {
            GameKind::Reversi => (text.strip_prefix(letters).or(text.strip_suffix(letters)), NotationError::NotReversi),
            GameKind::Connect6 => (text.strip_prefix(letters), NotationError::NotConnect6),
        };
        let is_column = matches!(letters.len(), 1 | 2) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
        digits.filter(|digits| is_column && !digits.is_empty()).map(|digits| (letters, digits)).ok_or(error)
    }

    pub fn column_name(self, column: u8) -> &'static str {
        let skips_i = self.flavour == Flavour::Gogui || self.kind == GameKind::Connect6;
        let column = usize::from(column);
        if skips_i { GO_COLUMNS } else { PLAIN_COLUMNS }.get(column..=column).unwrap_or("AA")
    }

    /// The number of `row` in a GTP vertex. Connect6 counts from the bottom, as Go does. Reversi counts from the top,
    /// as other Othello engines do, so that GoGui's tools can match this engine against them.
    pub fn row_number(self, row: u8) -> usize {
        match self.kind {
            GameKind::Reversi => usize::from(row) + 1,
            GameKind::Connect6 => self.size - usize::from(row),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_of_every_board_reads_back() {
        for kind in [GameKind::Reversi, GameKind::Connect6] {
            for (size, flavour) in kind.sizes().flat_map(|size| [(size, Flavour::Plain), (size, Flavour::Gogui)]) {
                let move_format = MoveFormat::new(flavour, &Position::new(kind, size).unwrap());
                for played in Point::all(size).map(Move::Place) {
                    assert_eq!(move_format.parse(&move_format.format(played).to_lowercase()), Ok(played));
                }
            }
        }
    }
}
