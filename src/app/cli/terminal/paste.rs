//! Gathers a pasted position, which reaches the prompt a line at a time. Reading it is `record`'s job.

use super::console::Console;
use crate::base::GameKind;
use crate::record::{self, Hint, Record};

/// The largest board with a rule under each row, its labels and its side to move.
const MOST_LINES: usize = 60;

pub enum Pasted {
    /// The line is no part of a position.
    No,
    Position(Result<Record, String>),
    /// The latest position again, with the side to move that this line gave it.
    Amended(Result<Record, String>),
    /// A line under the latest position that adds nothing.
    Footer,
}

pub struct Paste {
    kind: GameKind,
    /// The position that was just read, while lines that belong to it may follow.
    latest: Option<String>,
}

impl Paste {
    pub fn new(kind: GameKind) -> Paste {
        Paste { kind, latest: None }
    }

    /// Looks at a line, and asks for the rest if it starts a position. `size` is that of the board in play.
    pub fn offer(&mut self, line: &str, size: usize, console: &mut Console) -> anyhow::Result<Pasted> {
        match self.latest.take() {
            Some(text) if is_side(line) => return Ok(Pasted::Amended(self.read(&format!("{text}\n{line}")))),
            Some(text) if is_footer(&text, line) => {
                self.latest = Some(text);
                return Ok(Pasted::Footer);
            }
            _ => {}
        }
        // A colour alone, or dashes that do not fit the board, are more likely a slip.
        let is_row = line.replace(' ', "").chars().count() == size && record::lacks_rows(line);
        if !(is_row || record::starts_a_board(line) || is_side(line) && line.contains(' ')) {
            return Ok(Pasted::No);
        }
        // Sixteen cells are a small board, or the first row of a large one.
        let is_whole = self.read(line).is_ok_and(|record| record.game.size() == size);
        let text = if is_whole { line.to_owned() } else { self.gather(line, console)? };
        let position = self.read(&text);
        self.latest = position.is_ok().then_some(text);
        Ok(Pasted::Position(position))
    }

    /// Notes that something else was typed, so that no later line belongs to the latest position.
    pub fn close(&mut self) {
        self.latest = None;
    }

    /// The error reads on from the word "Invalid".
    fn read(&self, text: &str) -> Result<Record, String> {
        let record = record::parse_position(text, Hint { kind: Some(self.kind), size: None })
            .map_err(|error| error.to_string())?;
        match record.game.kind() {
            kind if kind != self.kind => Err(format!("position: it is one of {}", kind.title())),
            // The program would end with it.
            _ if record.game.outcome().is_some() => Err("position: its game is over".to_owned()),
            _ => Ok(record),
        }
    }

    /// Reads on while rows are missing. A line of another sort is left for the next prompt.
    fn gather(&self, first: &str, console: &mut Console) -> anyhow::Result<String> {
        let mut text = first.to_owned();
        while (is_side(&text) || record::lacks_rows(&text)) && text.lines().count() < MOST_LINES {
            let line = console.ask("Next row: ")?;
            let longer = format!("{text}\n{line}");
            let [before, alone, together] = [&text, &line, &longer]
                .map(|text| record::parse_position(text, Hint::default()).ok().map(|record| record.game.size()));
            let is_row = record::lacks_rows(&longer) || record::starts_a_board(&line) && alone.is_none();
            let is_last_row = before.is_none() && together.is_some() && together != alone;
            if line.is_empty() || !(is_row || is_last_row) {
                console.unread(line);
                break;
            }
            text = longer;
        }
        Ok(text)
    }
}

/// Such as `White to move`, and no board with it.
fn is_side(text: &str) -> bool {
    !text.contains('\n') && record::names_a_side(text) && !record::starts_a_board(text)
}

/// Whether `line` is the column letters or a rule of the board in `text` again, or the count under our own board.
fn is_footer(text: &str, line: &str) -> bool {
    let is_repeated =
        text.lines().any(|earlier| earlier == line) && (line.contains(['a', 'A', '─']) || line.contains("+-"));
    is_repeated || text.contains('\n') && line.starts_with("Black (o) ")
}
