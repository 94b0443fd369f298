//! Gathers a pasted position, which reaches the prompt a line at a time. The `record` module parses it.

use super::console::Console;
use crate::base::GameKind;
use crate::record::{self, Hint, Record};

/// The most lines in a pasted position: enough for a 26×26 board with a separator line under each row, its column
/// letters and its side to move.
const MAX_LINES: usize = 60;

/// What a line of input turned out to be.
pub enum Pasted {
    /// The line is no part of a position.
    NotAPosition,
    /// A new position, or why it is invalid.
    Position(Result<Record, String>),
    /// The position that was just pasted, parsed again with the side to move that this line names.
    Amended(Result<Record, String>),
    /// A line under the position that was just pasted, such as its column letters again, which is ignored.
    Footer,
}

pub struct PasteReader {
    kind: GameKind,
    /// The text of the position that was just read, while its side to move or a footer may still follow.
    latest: Option<String>,
}

impl PasteReader {
    pub fn new(kind: GameKind) -> PasteReader {
        PasteReader { kind, latest: None }
    }

    /// Classifies `line`, and reads further rows if it starts a position. `size` is that of the board in play.
    pub fn classify(&mut self, line: &str, size: usize, console: &mut Console) -> anyhow::Result<Pasted> {
        match self.latest.take() {
            Some(text) if is_side(line) => return Ok(Pasted::Amended(self.parse(&format!("{text}\n{line}")))),
            Some(text) if is_footer(&text, line) => {
                self.latest = Some(text);
                return Ok(Pasted::Footer);
            }
            _ => {}
        }
        // Do not start a position on a lone colour word, or on a row whose length is not the current board size: those
        // are more likely mistyped moves.
        let is_row = line.replace(' ', "").chars().count() == size && record::lacks_rows(line);
        if !(is_row || record::starts_a_board(line) || is_side(line) && line.contains(' ')) {
            return Ok(Pasted::NotAPosition);
        }
        // Sixteen cells may be a whole 4×4 board or one row of 16×16, so the size in play decides.
        let is_whole = self.parse(line).is_ok_and(|record| record.game.size() == size);
        let text = if is_whole { line.to_owned() } else { self.read_rows(line, console)? };
        let position = self.parse(&text);
        self.latest = position.is_ok().then_some(text);
        Ok(Pasted::Position(position))
    }

    /// Ends the position that was just pasted, so that no later line is taken for its side to move or its footer.
    pub fn close(&mut self) {
        self.latest = None;
    }

    /// Parses a position. The error is worded to follow "Invalid ".
    fn parse(&self, text: &str) -> Result<Record, String> {
        let record = record::parse_position(text, Hint { kind: Some(self.kind), size: None, ..Hint::default() })
            .map_err(|error| error.to_string())?;
        match record.game.kind() {
            kind if kind != self.kind => Err(format!("position: it is one of {}", kind.title())),
            // Refuse a finished game, since setting it up would end the program at once.
            _ if record.game.outcome().is_some() => Err("position: its game is over".to_owned()),
            _ => Ok(record),
        }
    }

    /// Reads lines after `first` while the board lacks rows. A line that is no row is pushed back for the next prompt.
    fn read_rows(&self, first: &str, console: &mut Console) -> anyhow::Result<String> {
        let mut text = first.to_owned();
        while (is_side(&text) || record::lacks_rows(&text)) && text.lines().count() < MAX_LINES {
            let line = console.read_line("Next row: ")?;
            let longer = format!("{text}\n{line}");
            let [before, alone, together] = [&text, &line, &longer]
                .map(|text| record::parse_position(text, Hint::default()).ok().map(|record| record.game.size()));
            let is_row = record::lacks_rows(&longer) || record::starts_a_board(&line) && alone.is_none();
            let is_last_row = before.is_none() && together.is_some() && together != alone;
            if line.is_empty() || !(is_row || is_last_row) {
                console.push_back(line);
                break;
            }
            text = longer;
        }
        Ok(text)
    }
}

/// Whether `text` is one line that only names the side to move, such as `White to move`.
fn is_side(text: &str) -> bool {
    !text.contains('\n') && record::names_a_side(text) && !record::starts_a_board(text)
}

/// Whether `line` repeats the column letters or a separator line of the board in `text`, or is the disc count that
/// `flipsix play` prints under a board.
fn is_footer(text: &str, line: &str) -> bool {
    let is_repeated =
        text.lines().any(|earlier| earlier == line) && (line.contains(['a', 'A', '─']) || line.contains("+-"));
    is_repeated || text.contains('\n') && line.starts_with("Black (o) ")
}
