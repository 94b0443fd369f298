//! Turns a board as it was written into a position.

use super::letters::{BoardLayout, DecodedCells};
use super::side::SideToMove;
use crate::base::{Colour, GameKind, Point};
use crate::game::{Game, Position};
use crate::record::{ExpectedAnswer, Hint, Record, obf};

/// A board and the text that goes with it, before its characters are interpreted.
#[derive(Default)]
pub struct RawBoard {
    pub cells: Vec<char>,
    pub layout: BoardLayout,
    pub side: Option<SideToMove>,
    /// The stones left in a Connect6 turn, if they follow the side as in `setboard`.
    pub stones_left: Option<u8>,
    pub kind: Option<GameKind>,
    /// The rows were numbered from the bottom.
    pub is_upside_down: bool,
    pub moves: String,
    pub scores: Vec<String>,
    pub comment: String,
    /// A semicolon follows the board, as in OBF.
    pub is_closed: bool,
}

/// A position, and the moves that followed it on its line.
pub struct ParsedPosition {
    pub record: Record,
    pub moves: String,
    /// A semicolon follows the board, as in OBF, so moves on the next line are less likely to belong to it.
    pub is_closed: bool,
}

impl RawBoard {
    pub fn into_position(self, hint: Hint) -> Result<ParsedPosition, String> {
        let DecodedCells { mut cells, is_swapped, is_connect6_style, note } =
            DecodedCells::read(&self.cells, self.layout)?;
        let size = cells.len().isqrt();
        if size * size != cells.len() {
            return Err(format!("{} cells do not make a square board", cells.len()));
        }
        let kind = self.kind.or(hint.kind).unwrap_or_else(|| likely_kind(&cells, size, is_connect6_style));
        if self.is_upside_down && kind == GameKind::Reversi {
            cells = cells.chunks(size).rev().flatten().copied().collect();
        }
        let mut notes = Vec::from_iter(note.map(str::to_owned));
        let side = self.side.map(|side| side.colour(is_swapped)).unwrap_or_else(|| {
            let side = side_by_count(kind, cells.iter().flatten().count());
            let pieces = if kind == GameKind::Reversi { "discs" } else { "stones" };
            notes.push(format!("no side to move is given; by the number of {pieces} it is {}", side.title()));
            side
        });
        let position = Position::from_cells(kind, size, &cells, side).map_err(|error| error.to_string())?;
        let position = self.stones_left.and_then(|stones| position.with_stones_left(stones)).unwrap_or(position);
        if !self.scores.is_empty() && !self.moves.is_empty() {
            return Err("the position is followed by both moves and scores".to_owned());
        }
        let scores: Vec<_> =
            self.scores.iter().map(|text| obf::scored_move(text, &position)).collect::<Result<_, _>>()?;
        let expected = (!scores.is_empty()).then_some(ExpectedAnswer::Scores(scores));
        let mut record = Record { expected, notes, ..Record::new(Game::from_position(position)) };
        record.add_comment(0, &self.comment);
        Ok(ParsedPosition { record, moves: self.moves, is_closed: self.is_closed })
    }
}

/// Guesses the game of a board. It is Connect6 if Reversi has no such size, or if the board `is_connect6_style` (`B`
/// and `W`, or round symbols) and one of its four central cells is empty.
fn likely_kind(cells: &[Option<Colour>], size: usize, is_connect6_style: bool) -> GameKind {
    let is_central =
        |point: &Point| [point.row, point.column].iter().all(|&at| (usize::from(at) * 2 + 1).abs_diff(size) == 1);
    let has_gap = || Point::all(size).filter(is_central).any(|point| cells[point.index(size)].is_none());
    if GameKind::Reversi.check_size(size).is_err() || is_connect6_style && has_gap() {
        GameKind::Connect6
    } else {
        GameKind::Reversi
    }
}

/// The side to move with `count` discs or stones on the board, if nobody has passed.
fn side_by_count(kind: GameKind, count: usize) -> Colour {
    Colour::BOTH[if kind == GameKind::Reversi { count % 2 } else { count.div_ceil(2) % 2 }]
}
