//! One line of a position that is drawn in rows.

use nom::Offset;

use super::letters::{is_cell, is_empty};
use super::side::{self, SideToMove};
use crate::record::transcript;

pub const WIDTHS: std::ops::RangeInclusive<usize> = 4..=26;
pub const MAX_LINE_BYTES: usize = 400;

fn is_bar(letter: char) -> bool {
    matches!(letter, '|' | '│' | '┃' | '║')
}

/// Whether `letter` separates cells. Brackets do, since the terminal game puts them round the last move.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || is_bar(letter) || matches!(letter, ',' | ';' | '(' | ')' | '[' | ']' | '"' | '\'')
}

pub struct BoardRow {
    /// The row's number, if the line starts with one.
    pub label: Option<u8>,
    pub cells: Vec<char>,
    pub side: Option<SideToMove>,
}

impl BoardRow {
    pub fn parse(text: &str) -> Option<BoardRow> {
        let text = Some(text.trim_start_matches(|letter| is_gap(letter) && !is_bar(letter)))
            .filter(|_| text.len() <= MAX_LINE_BYTES)?;
        let (label, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let label = if label.is_empty() { None } else { Some(label.parse().ok()?) };
        let rest = rest.strip_prefix(". ").or(rest.strip_prefix(':')).filter(|_| label.is_some()).unwrap_or(rest);
        let (cells, remark) = boxed_cells(rest).unwrap_or_else(|| spaced_cells(rest));
        if !WIDTHS.contains(&cells.len()) || label.is_none() && is_divider(text) {
            return None;
        }
        let side = side::of_line(remark);
        let is_bare = !remark.contains(char::is_alphanumeric);
        (is_bare || (label.is_some() || side.is_some()) && transcript::count_moves(remark) < 2).then_some(BoardRow {
            label,
            cells,
            side,
        })
    }

    /// Whether the row is unlikely to be a word such as `oxbow` or a divider: it has a label, exactly eight cells, or
    /// both discs and empty cells.
    pub fn is_unlike_a_word(&self) -> bool {
        let empties = self.cells.iter().filter(|&&letter| is_empty(letter)).count();
        self.label.is_some() || self.cells.len() == 8 || (1..self.cells.len()).contains(&empties)
    }
}

/// Parses cells between bars, as in `| X |   | O |`, where a blank is empty. Also returns the rest of the line.
fn boxed_cells(text: &str) -> Option<(Vec<char>, &str)> {
    let (inside, remark) = text.trim_start().strip_prefix(is_bar)?.rsplit_once(is_bar)?;
    let cell = |part: &str| match part.trim().chars().collect::<Vec<_>>()[..] {
        [] => Some('-'),
        [letter] => is_cell(letter).then_some(letter),
        _ => None,
    };
    Some((inside.split(is_bar).map(cell).collect::<Option<_>>()?, remark))
}

/// Parses cells that form one word, or a word each. Also returns the rest of the line.
fn spaced_cells(text: &str) -> (Vec<char>, &str) {
    let (mut cells, mut end) = (Vec::new(), 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        // Strip the row's number, which may follow its cells with no gap, as in `---OX---4`.
        let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit() && word.len() > 4);
        let is_single = word.chars().count() == 1;
        if word.is_empty() || !word.chars().all(is_cell) || !is_single && !cells.is_empty() {
            break;
        }
        cells.extend(word.chars());
        end = text.offset(word) + word.len();
        if !is_single {
            break;
        }
    }
    (cells, &text[end..])
}

/// Whether the line is a divider such as `+---+---+`, in ASCII or box-drawing characters.
pub fn is_divider(text: &str) -> bool {
    let is_drawn =
        |letter: char| matches!(letter, '-' | '+' | '=' | '|' | '\u{2500}'..='\u{257f}') || letter.is_whitespace();
    text.chars().all(is_drawn) && (text.contains("+-") || text.contains(['=', '─', '━', '═']) || text.contains("|--"))
}

/// For a line of column letters, whether they run from right to left. `None` for any other line.
pub fn column_order(text: &str) -> Option<bool> {
    let letters =
        || text.bytes().filter(|&byte| !is_gap(byte.into()) && byte.is_ascii()).map(|byte| byte.to_ascii_lowercase());
    let is_alphabet = text.len() <= MAX_LINE_BYTES && letters().all(|byte| byte.is_ascii_lowercase());
    let is_forward = || letters().take(4).eq(*b"abcd") && letters().take(25).is_sorted();
    let is_backward = || letters().rev().take(4).eq(*b"abcd") && letters().rev().is_sorted();
    (is_alphabet && (is_forward() || is_backward())).then(is_backward)
}
