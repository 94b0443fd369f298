//! The three conventions for naming a Connect6 cell, and moves as text in any of them.

use std::borrow::Cow;
use std::fmt;

use super::lower_case::{LowerCase, check_capitals};
use super::moves::{NotationError, format_move, parse_from_bottom, parse_move};
use crate::base::{GameKind, Move, Point};
use crate::game::Position;

/// How Connect6 cells are named. Reversi has one convention, whichever is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    /// Capitals, and rows from 0 at the top: the centre of 19×19 is `J9`.
    #[default]
    Native,
    /// Small letters, and rows from 1 at the bottom, as on the game site Little Golem: `j10`.
    LittleGolem,
    /// Capitals, and rows from 1 at the bottom, as at the Chinese championships: `J10`.
    Championship,
}

impl Coordinates {
    const ALL: [Coordinates; 3] = [Coordinates::Native, Coordinates::LittleGolem, Coordinates::Championship];

    /// Reads a name as it is printed, in any letter case.
    pub fn parse(text: &str) -> Result<Coordinates, String> {
        let named = Coordinates::ALL.into_iter().find(|each| each.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| "expected native, little-golem or championship".to_owned())
    }

    /// These coordinates on the board of `position`.
    pub fn on(self, position: &Position) -> Notation {
        let coordinates = if position.kind() == GameKind::Connect6 { self } else { Coordinates::Native };
        Notation { kind: position.kind(), size: position.size(), coordinates }
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Coordinates::Native => "native",
            Coordinates::LittleGolem => "little-golem",
            Coordinates::Championship => "championship",
        })
    }
}

/// The reader and writer of moves on one board.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    kind: GameKind,
    size: usize,
    coordinates: Coordinates,
}

impl Notation {
    /// Whether the choice of coordinates changes nothing on this board.
    pub fn is_native(self) -> bool {
        self.coordinates == Coordinates::Native
    }

    /// The names of a cell's column and row, as on the edge of the board.
    pub fn labels(self, point: Point) -> (String, String) {
        let (first_column, row) = match (self.kind, self.coordinates) {
            (GameKind::Reversi, _) => (b'a', point.row + 1),
            (_, Coordinates::Native) => (b'A', point.row),
            (_, Coordinates::LittleGolem) => (b'a', point.upside_down(self.size).row + 1),
            (_, Coordinates::Championship) => (b'A', point.upside_down(self.size).row + 1),
        };
        (char::from(first_column + point.column).to_string(), row.to_string())
    }

    /// A move as transcripts and reviews spell it, the column first: `f5`, `J9`, `j10` or `pass`.
    pub fn name(self, played: Move) -> String {
        played.point().map(|point| self.labels(point)).map_or("pass".to_owned(), |(column, row)| column + &row)
    }

    pub fn names(self, moves: &[Move], separator: &str) -> String {
        moves.iter().map(|&played| self.name(played)).collect::<Vec<_>>().join(separator)
    }

    /// A move as the protocol spells it. That is its [name](Notation::name), but for Reversi's row coming first: `5f`.
    pub fn format(self, played: Move) -> String {
        if self.is_native() { format_move(self.kind, played) } else { self.name(played) }
    }

    pub fn format_all(self, moves: &[Move], separator: &str) -> String {
        moves.iter().map(|&played| self.format(played)).collect::<Vec<_>>().join(separator)
    }

    /// Reads a move. Where rows count from the bottom, the column may have either letter case.
    pub fn parse(self, word: &str) -> Result<Move, NotationError> {
        if self.is_native() { parse_move(self.kind, self.size, word) } else { parse_from_bottom(self.size, word) }
    }

    /// Refuses Connect6 stones in small letters, unless the coordinates settle which cells they are.
    pub fn check_capitals(self, words: &[&str]) -> Result<(), LowerCase> {
        if self.is_native() { check_capitals(self.kind, self.size, words) } else { Ok(()) }
    }

    /// Typed moves, with the championship's `(J,10)` and `J,10` turned into `J10`, since a comma separates moves.
    pub fn without_punctuation(self, text: &str) -> Cow<'_, str> {
        if self.coordinates != Coordinates::Championship {
            return text.into();
        }
        let mut plain = String::new();
        for letter in text.chars() {
            let follows_column = plain.ends_with(|last: char| last.is_ascii_alphabetic());
            match letter {
                '(' | ')' if !follows_column => {}
                ',' if follows_column => {}
                _ => plain.push(letter),
            }
        }
        // What is still no list of moves goes back as it was typed, for the error to quote.
        if plain.is_empty() || plain.contains('(') { text.into() } else { plain.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn connect6(coordinates: Coordinates, size: usize) -> Notation {
        coordinates.on(&Position::new(GameKind::Connect6, size).unwrap())
    }

    #[test]
    fn the_corners_and_the_centre_have_each_conventions_names() {
        let cells = [(0, 0), (9, 9), (18, 18)].map(|(column, row)| Move::Place(Point::new(column, row)));
        let names = Coordinates::ALL.map(|coordinates| connect6(coordinates, 19).format_all(&cells, " "));
        assert_eq!(names, ["A0 J9 S18", "a19 j10 s1", "A19 J10 S1"]);
    }

    #[test]
    fn every_cell_of_every_board_reads_back() {
        for (coordinates, size) in GameKind::Connect6.sizes().flat_map(|size| Coordinates::ALL.map(|each| (each, size)))
        {
            let notation = connect6(coordinates, size);
            assert!(Point::all(size).map(Move::Place).all(|cell| notation.parse(&notation.format(cell)) == Ok(cell)));
        }
    }

    #[test]
    fn what_is_no_cell_is_refused() {
        let notation = connect6(Coordinates::LittleGolem, 19);
        for word in ["a0", "a20", "t1", "a999"] {
            assert_eq!(notation.parse(word), Err(NotationError::OffBoard), "{word}");
        }
        for word in ["", "10j", "é1", "jj"] {
            assert_eq!(notation.parse(word), Err(NotationError::NotFromBottom), "{word}");
        }
    }

    #[test]
    fn the_championships_brackets_are_dropped_but_not_a_colour_before_them() {
        let notation = connect6(Coordinates::Championship, 19);
        assert_eq!(notation.without_punctuation("(J,10) K,11,L9"), "J10 K11,L9");
        assert_eq!(notation.without_punctuation("B(J,10)"), "B(J,10)");
    }

    #[test]
    fn reversi_has_one_convention() {
        let (start, cell) = (Position::new(GameKind::Reversi, 8).unwrap(), Move::Place(Point::new(2, 3)));
        for notation in Coordinates::ALL.map(|coordinates| coordinates.on(&start)) {
            assert_eq!((notation.name(cell), notation.format(cell)), ("c4".to_owned(), "4c".to_owned()));
            assert_eq!(notation.parse("c4"), Ok(cell));
        }
    }
}
