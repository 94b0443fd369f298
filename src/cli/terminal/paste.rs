//! Gathers a pasted position, which reaches the prompt a line at a time. Reading it is `record`'s job.

use super::console::Console;
use crate::base::GameKind;
use crate::notation::{parse_move, split_moves};
use crate::record::{self, Hint, Record};

const CELLS: &str = "XxOoBbWw*.-_·●○";
/// The cells of the smallest board.
const FEWEST_CELLS: usize = 16;
/// A shorter row is taken for a slip of the fingers, unless the board in play is that narrow.
const NARROWEST: usize = 8;
/// The largest board with a rule under each row, its labels and its side to move.
const MOST_LINES: usize = 60;

pub enum Pasted {
    /// The line is no part of a position.
    No,
    Position(Result<Record, String>),
    /// The latest position again, with the side to move that this line gave it.
    Amended(Result<Record, String>),
    /// The letters under the latest position.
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
            Some(text) if text.contains('\n') && (header_width(line).is_some() || is_rule(line)) => {
                self.latest = Some(text);
                return Ok(Pasted::Footer);
            }
            _ => {}
        }
        if split_moves(line).iter().all(|word| parse_move(GameKind::Reversi, 26, word).is_ok()) {
            return Ok(Pasted::No);
        }
        let width = row_width(line).or(header_width(line));
        let is_width = |width| width == size || width >= NARROWEST && self.kind.check_size(width).is_ok();
        let cells = line.chars().filter(|&letter| CELLS.contains(letter)).count();
        let is_whole =
            cells >= FEWEST_CELLS && width != Some(size) && (self.read(line).is_ok() || !width.is_some_and(is_width));
        let text = match () {
            () if is_whole => line.to_owned(),
            () if width.is_some_and(is_width) || is_side(line) && line.contains(' ') => gather(line, console)?,
            () => return Ok(Pasted::No),
        };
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
}

/// Reads on until there are as many rows as columns. A line of another sort is left for the next prompt.
fn gather(first: &str, console: &mut Console) -> anyhow::Result<String> {
    let mut lines = vec![first.to_owned()];
    let is_complete = |lines: &[String]| {
        let widths: Vec<usize> = lines.iter().filter_map(|line| row_width(line)).collect();
        widths.first().is_some_and(|&width| widths.len() >= width || width > 26) || lines.len() >= MOST_LINES
    };
    while !is_complete(&lines) {
        let line = console.ask("Next row: ")?;
        if row_width(&line).or(header_width(&line)).is_none() && !is_rule(&line) {
            console.unread(line);
            break;
        }
        lines.push(line);
    }
    Ok(lines.join("\n"))
}

fn letters(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|&letter| !letter.is_whitespace() && !"|,".contains(letter))
}

/// The number of cells, if the line has nothing else but labels.
fn row_width(line: &str) -> Option<usize> {
    let row = line.trim_matches(|letter: char| letter.is_ascii_digit() || letter == '|');
    let cells: Vec<char> = letters(row).collect();
    // Two words are a whole board and its side to move.
    (cells.len() >= 4 && row.split_whitespace().count() != 2 && cells.iter().all(|&letter| CELLS.contains(letter)))
        .then_some(cells.len())
}

/// The number of columns, if the line is their letters.
fn header_width(line: &str) -> Option<usize> {
    let header = letters(line).collect::<String>().to_ascii_lowercase();
    let alphabets = ["abcdefghijklmnopqrstuvwxyz", "abcdefghjklmnopqrstuvwxyz"];
    (header.len() >= 4 && alphabets.iter().any(|alphabet| alphabet.starts_with(&header))).then_some(header.len())
}

/// Such as `+---+---+`.
fn is_rule(line: &str) -> bool {
    line.contains('+') && letters(line).all(|letter| "+-".contains(letter))
}

/// Such as `White to move`, or `O`.
fn is_side(line: &str) -> bool {
    let line = line.to_lowercase();
    let words: Vec<&str> = line.split([' ', '\t', ':', '.', ';']).filter(|word| !word.is_empty()).collect();
    let is_colour =
        |word: &&str| ["black", "white", "black's", "white's", "b", "w", "x", "o", "*", "●", "○"].contains(word);
    let is_filler = |word: &&str| ["to", "move", "moves", "play", "plays", "turn", "side", "next"].contains(word);
    words.iter().filter(|word| is_colour(word)).count() == 1
        && words.iter().all(|word| is_colour(word) || is_filler(word))
}
