//! The one reader of positions as people write them: on one line as in OBF, or in rows.

mod letters;
mod line;
mod rows;
mod side;

pub use line::is_one_line;

use super::syntax::is_comment;
use super::{Expected, Hint, Record, obf};
use crate::base::{Colour, GameKind, Point};
use crate::game::{Game, Position};
use letters::{Letters, Shape};
use rows::{Row, Rows};
use side::Side;

/// A board as it was written down.
#[derive(Default)]
struct Written {
    cells: Vec<char>,
    shape: Shape,
    side: Option<Side>,
    kind: Option<GameKind>,
    /// The rows were numbered from the bottom.
    is_upside_down: bool,
    moves: String,
    scores: Vec<String>,
    comment: String,
    is_closed: bool,
}

/// A position, and what followed it on its line.
pub struct Setup {
    pub record: Record,
    pub moves: String,
    /// It ends in OBF's semicolon, so the next line is less likely to belong to it.
    pub is_closed: bool,
}

/// Gathers boards from lines of text. The side to move may be on a line before a board or after it.
pub struct Boards {
    hint: Hint,
    rows: Rows,
    /// The side for the next board.
    side: Option<Side>,
    /// A board that has no side yet, and its first line.
    waiting: Option<(usize, Written)>,
    /// The board in progress has `0` for `O`.
    has_zeros: bool,
    /// The boards that are complete, each with its first line.
    pub done: Vec<(usize, Result<Setup, String>)>,
}

impl Boards {
    pub fn new(hint: Hint) -> Boards {
        Boards { hint, rows: Rows::default(), side: None, waiting: None, has_zeros: false, done: Vec::new() }
    }

    /// Takes line `number`, and tells whether it is part of a position.
    pub fn add(&mut self, text: &str, number: usize) -> bool {
        let text = letters::normalised(text);
        let lettered = self.with_letter_o(&text);
        self.has_zeros |= lettered.is_some();
        let is_position = self.add_lettered(lettered.as_deref().unwrap_or(&text), number);
        self.has_zeros &= is_position;
        is_position
    }

    fn with_letter_o(&self, text: &str) -> Option<String> {
        // Connect6 numbers its first row 0.
        let is_first_label = self.rows.is_open() && self.rows.width().is_none() && text.trim_start().starts_with("0.");
        let side = || text.trim_start().strip_prefix('0').map(|rest| format!("O{rest}"));
        letters::with_letter_o(text, self.rows.width().unwrap_or(8))
            .filter(|_| !is_first_label)
            .or_else(|| side().filter(|line| self.has_zeros && side::of_line(line).is_some()))
    }

    fn add_lettered(&mut self, text: &str, number: usize) -> bool {
        if self.rows.is_open() {
            if self.rows.extend(text) {
                return true;
            }
            self.end_rows();
        }
        if !is_comment(text) {
            if let Some(written) = line::parse(text).filter(|_| !line::may_be_a_row(text)) {
                self.take(number, written);
                return true;
            }
            if self.rows.start(text, number) {
                return true;
            }
        }
        let Some(side) = side::of_line(text) else { return false };
        let Some((line, written)) = self.waiting.take() else {
            self.side = Some(side);
            return false;
        };
        self.complete(line, Written { side: Some(side), ..written });
        true
    }

    /// Completes the board in progress, as no more of it will come.
    pub fn finish(&mut self) {
        if self.rows.is_open() {
            self.end_rows();
        }
        self.side = None;
        self.end_waiting();
    }

    fn end_rows(&mut self) {
        for (line, written) in std::mem::take(&mut self.rows).into_boards() {
            self.take(line, written);
        }
    }

    fn end_waiting(&mut self) {
        if let Some((line, written)) = self.waiting.take() {
            self.complete(line, written);
        }
    }

    fn take(&mut self, line: usize, written: Result<Written, String>) {
        self.end_waiting();
        let earlier = self.side.take();
        match written.map(|written| Written { side: written.side.or(earlier), ..written }) {
            Ok(written) if written.side.is_none() && written.moves.is_empty() && !written.is_closed => {
                self.waiting = Some((line, written));
            }
            Ok(written) => self.complete(line, written),
            Err(cause) => self.done.push((line, Err(cause))),
        }
    }

    fn complete(&mut self, line: usize, written: Written) {
        self.done.push((line, written.into_setup(self.hint)));
    }
}

impl Written {
    fn into_setup(self, hint: Hint) -> Result<Setup, String> {
        let Letters { mut cells, is_swapped, is_connect6_style, note } = Letters::read(&self.cells, self.shape)?;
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
        if !self.scores.is_empty() && !self.moves.is_empty() {
            return Err("the position is followed by both moves and scores".to_owned());
        }
        let scores: Vec<_> =
            self.scores.iter().map(|text| obf::scored_move(text, &position)).collect::<Result<_, _>>()?;
        let expected = (!scores.is_empty()).then_some(Expected::Scores(scores));
        let mut record = Record { expected, notes, ..Record::new(Game::from_position(position)) };
        record.add_comment(0, &self.comment);
        Ok(Setup { record, moves: self.moves, is_closed: self.is_closed })
    }
}

/// Reversi on every size that it has, unless the board is in Connect6's letters and its centre is not full.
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

/// The side to move after so many discs or stones, if nobody passed.
fn side_by_count(kind: GameKind, count: usize) -> Colour {
    Colour::BOTH[if kind == GameKind::Reversi { count % 2 } else { count.div_ceil(2) % 2 }]
}

/// Whether the line is a position, or the first line of one in rows.
pub fn starts_a_board(line: &str) -> bool {
    let line = &*letters::normalised(line);
    is_one_line(line)
        || rows::column_order(line).is_some()
        || Row::parse(line).is_some_and(|row| row.is_unlike_a_word())
}

/// Whether `text` ends part of the way through a board in rows.
pub fn lacks_rows(text: &str) -> bool {
    let mut boards = Boards::new(Hint::default());
    text.lines().for_each(|line| _ = boards.add(line, 1));
    boards.rows.is_open() && !boards.rows.is_square()
}

/// Whether the line says who is to move.
pub fn names_a_side(line: &str) -> bool {
    side::of_line(&letters::normalised(line)).is_some()
}
