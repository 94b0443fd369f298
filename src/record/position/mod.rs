//! Reads positions as people write them: on one line as in OBF, or in rows.

mod grid;
mod letters;
mod line;
mod raw_board;
mod row;
mod side;

pub use line::is_one_line;

use super::Hint;
use super::syntax::is_comment;
use grid::Grid;
use raw_board::{ParsedPosition, RawBoard};
use row::BoardRow;
use side::SideToMove;

/// Gathers boards from lines of text. The side to move may be on a line before a board or after it.
pub struct BoardReader {
    hint: Hint,
    grid: Grid,
    /// The side to move for the next board, from a line before it.
    side: Option<SideToMove>,
    /// A board that names no side to move, with the number of its first line. It waits in case a later line does.
    waiting: Option<(usize, RawBoard)>,
    /// Whether the board in progress writes White as the digit `0` instead of the letter `O`.
    has_zeros: bool,
    /// The finished boards, each with the number of its first line.
    pub done: Vec<(usize, Result<ParsedPosition, String>)>,
}

impl BoardReader {
    pub fn new(hint: Hint) -> BoardReader {
        BoardReader { hint, grid: Grid::default(), side: None, waiting: None, has_zeros: false, done: Vec::new() }
    }

    /// Reads the next line, whose number in the file is `number`. Returns whether it is part of a position.
    pub fn add(&mut self, text: &str, number: usize) -> bool {
        let text = letters::normalised(text);
        let with_letters = self.with_letter_o(&text);
        self.has_zeros |= with_letters.is_some();
        let is_position = self.add_normalised(with_letters.as_deref().unwrap_or(&text), number);
        self.has_zeros &= is_position;
        is_position
    }

    /// The line with `O` for each zero that stands for White, in cells or as the side to move. `None` if there is none.
    fn with_letter_o(&self, text: &str) -> Option<String> {
        // A `0.` under the column letters is the first row's number, not a white disc: Connect6 counts rows from 0.
        let is_first_label = self.grid.is_open() && self.grid.width().is_none() && text.trim_start().starts_with("0.");
        let side = || text.trim_start().strip_prefix('0').map(|rest| format!("O{rest}"));
        letters::with_letter_o(text, self.grid.width().unwrap_or(8))
            .filter(|_| !is_first_label)
            .or_else(|| side().filter(|line| self.has_zeros && side::of_line(line).is_some()))
    }

    fn add_normalised(&mut self, text: &str, number: usize) -> bool {
        if self.grid.is_open() {
            if self.grid.extend(text) {
                return true;
            }
            self.end_grid();
        }
        if !is_comment(text) {
            if let Some(raw) = line::parse(text).filter(|_| !line::may_be_a_row(text)) {
                self.take(number, raw);
                return true;
            }
            if self.grid.start(text, number) {
                return true;
            }
        }
        let Some(side) = side::of_line(text) else { return false };
        let Some((line, raw)) = self.waiting.take() else {
            self.side = Some(side);
            return false;
        };
        self.complete(line, RawBoard { side: Some(side), ..raw });
        true
    }

    /// Completes the board in progress, as no more of it will come.
    pub fn finish(&mut self) {
        if self.grid.is_open() {
            self.end_grid();
        }
        self.side = None;
        self.end_waiting();
    }

    fn end_grid(&mut self) {
        for (line, raw) in std::mem::take(&mut self.grid).into_boards() {
            self.take(line, raw);
        }
    }

    fn end_waiting(&mut self) {
        if let Some((line, raw)) = self.waiting.take() {
            self.complete(line, raw);
        }
    }

    fn take(&mut self, line: usize, raw: Result<RawBoard, String>) {
        self.end_waiting();
        let earlier = self.side.take();
        match raw.map(|raw| RawBoard { side: raw.side.or(earlier), ..raw }) {
            Ok(raw) if raw.side.is_none() && raw.moves.is_empty() && !raw.is_closed => {
                self.waiting = Some((line, raw));
            }
            Ok(raw) => self.complete(line, raw),
            Err(cause) => self.done.push((line, Err(cause))),
        }
    }

    fn complete(&mut self, line: usize, raw: RawBoard) {
        self.done.push((line, raw.into_position(self.hint)));
    }
}

/// Whether the line is a position, or the first line of one in rows.
pub fn starts_a_board(line: &str) -> bool {
    let line = &*letters::normalised(line);
    is_one_line(line)
        || row::column_order(line).is_some()
        || BoardRow::parse(line).is_some_and(|row| row.is_unlike_a_word())
}

/// Whether `text` ends in the middle of a board that is drawn in rows, so that more lines are needed.
pub fn lacks_rows(text: &str) -> bool {
    let mut boards = BoardReader::new(Hint::default());
    text.lines().for_each(|line| _ = boards.add(line, 1));
    boards.grid.is_open() && !boards.grid.is_square()
}

/// Whether the line says who is to move.
pub fn names_a_side(line: &str) -> bool {
    side::of_line(&letters::normalised(line)).is_some()
}
