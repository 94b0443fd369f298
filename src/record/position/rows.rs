//! A position drawn in rows, with or without labels and rules.

use nom::Offset;

use super::letters::{Shape, are_discs, is_cell, is_empty};
use super::side::{self, Side};
use super::{Written, line};
use crate::base::GameKind;
use crate::record::transcript;

const WIDTHS: std::ops::RangeInclusive<usize> = 4..=26;
pub const LONGEST_LINE: usize = 400;
/// Rows that follow each other without a break are taken in lots of this many boards.
const MOST_BOARDS: usize = 64;

fn is_bar(letter: char) -> bool {
    matches!(letter, '|' | '│' | '┃' | '║')
}

/// The terminal game has its last move in brackets.
fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || is_bar(letter) || matches!(letter, ',' | ';' | '(' | ')' | '[' | ']' | '"' | '\'')
}

pub struct Row {
    label: Option<u8>,
    cells: Vec<char>,
    pub side: Option<Side>,
}

impl Row {
    pub fn parse(text: &str) -> Option<Row> {
        let text = Some(text.trim_start_matches(|letter| is_gap(letter) && !is_bar(letter)))
            .filter(|_| text.len() <= LONGEST_LINE)?;
        let (label, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let label = if label.is_empty() { None } else { Some(label.parse().ok()?) };
        let rest = rest.strip_prefix(". ").or(rest.strip_prefix(':')).filter(|_| label.is_some()).unwrap_or(rest);
        let (cells, remark) = boxed_cells(rest).unwrap_or_else(|| spaced_cells(rest));
        if !WIDTHS.contains(&cells.len()) || label.is_none() && is_rule(text) {
            return None;
        }
        let side = side::of_line(remark);
        let is_bare = !remark.contains(char::is_alphanumeric);
        (is_bare || (label.is_some() || side.is_some()) && transcript::count_moves(remark) < 2).then_some(Row {
            label,
            cells,
            side,
        })
    }

    /// Letters alone may spell `oxbow`, and dashes alone are a rule unless there are eight.
    pub fn is_unlike_a_word(&self) -> bool {
        let empties = self.cells.iter().filter(|&&letter| is_empty(letter)).count();
        self.label.is_some() || self.cells.len() == 8 || (1..self.cells.len()).contains(&empties)
    }
}

/// `| X |   | O |`, where a blank is an empty cell.
fn boxed_cells(text: &str) -> Option<(Vec<char>, &str)> {
    let (inside, remark) = text.trim_start().strip_prefix(is_bar)?.rsplit_once(is_bar)?;
    let cell = |part: &str| match part.trim().chars().collect::<Vec<_>>()[..] {
        [] => Some('-'),
        [letter] => is_cell(letter).then_some(letter),
        _ => None,
    };
    Some((inside.split(is_bar).map(cell).collect::<Option<_>>()?, remark))
}

/// One word of cells, or a word for each. Gives the rest of the line too.
fn spaced_cells(text: &str) -> (Vec<char>, &str) {
    let (mut cells, mut end) = (Vec::new(), 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        // A row may end in its number, with no gap.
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

/// `+---+---+`, or the same in box-drawing characters.
fn is_rule(text: &str) -> bool {
    let is_drawn =
        |letter: char| matches!(letter, '-' | '+' | '=' | '|' | '\u{2500}'..='\u{257f}') || letter.is_whitespace();
    text.chars().all(is_drawn) && (text.contains("+-") || text.contains(['=', '─', '━', '═']) || text.contains("|--"))
}

/// If the line names the columns, whether it does so from right to left.
pub fn column_order(text: &str) -> Option<bool> {
    let letters =
        || text.bytes().filter(|&byte| !is_gap(byte.into()) && byte.is_ascii()).map(|byte| byte.to_ascii_lowercase());
    let is_alphabet = text.len() <= LONGEST_LINE && letters().all(|byte| byte.is_ascii_lowercase());
    let is_forward = || letters().take(4).eq(*b"abcd") && letters().take(25).is_sorted();
    let is_backward = || letters().rev().take(4).eq(*b"abcd") && letters().rev().is_sorted();
    (is_alphabet && (is_forward() || is_backward())).then(is_backward)
}

/// The rows that have followed each other so far.
#[derive(Default)]
pub struct Rows {
    first_line: usize,
    /// As [`column_order`] gives it.
    header: Option<bool>,
    rows: Vec<Row>,
}

impl Rows {
    pub fn is_open(&self) -> bool {
        self.header.is_some() || !self.rows.is_empty()
    }

    pub fn width(&self) -> Option<usize> {
        self.rows.first().map(|first| first.cells.len())
    }

    pub fn is_square(&self) -> bool {
        self.rows.first().is_some_and(|first| self.rows.len().is_multiple_of(first.cells.len()))
    }

    /// Tells whether line `number` may be the first of a board.
    pub fn start(&mut self, text: &str, number: usize) -> bool {
        let header = column_order(text);
        *self = Rows { first_line: number, header, rows: Row::parse(text).into_iter().collect() };
        self.is_open()
    }

    /// Tells whether the line belongs to these rows.
    pub fn extend(&mut self, text: &str) -> bool {
        let Some(row) = Row::parse(text) else {
            return !self.is_square()
                && self.rows.len() < *WIDTHS.end()
                && (text.trim().is_empty() && !self.rows.is_empty() || is_rule(text) && !text.trim().is_empty());
        };
        let is_blank = |row: &Row| row.cells.iter().all(|&letter| is_empty(letter));
        let fits = match (self.rows.first(), self.rows.last()) {
            (Some(first), _) if first.label.is_some() && row.label.is_none() && is_blank(&row) => {
                return !self.is_square();
            }
            (Some(first), _) if first.label.is_some() != row.label.is_some() => false,
            (Some(first), Some(last)) if self.is_square() => {
                let is_next = row.label.is_none() && last.side.is_none() && row.cells.len() == first.cells.len();
                is_next && self.rows.len() < MOST_BOARDS * first.cells.len()
            }
            // What came before was a rule, or a row of its own.
            (Some(first), _) if row.cells.len() != first.cells.len() && self.rows.len() == 1 => false,
            (_, last) => last.is_none_or(|last| last.label.is_some() || last.side.is_none()),
        };
        self.rows.extend(fits.then_some(row));
        fits
    }

    /// Nothing, if the rows were only rules or words.
    pub fn into_boards(self) -> Vec<(usize, Result<Written, String>)> {
        let (Some(first), count) = (self.rows.first(), self.rows.len()) else { return Vec::new() };
        let (width, line) = (first.cells.len(), self.first_line);
        let cells: Vec<char> = self.rows.iter().flat_map(|row| &row.cells).copied().collect();
        let odd = self.rows.iter().position(|row| row.cells.len() != width);
        if self.is_square() && odd.is_none() && (first.label.is_some() || are_discs(&cells)) {
            return (line..).step_by(width).zip(self.rows.chunks(width).map(|rows| self.board(rows))).collect();
        }
        if count == 1 || width == 16 && first.label.is_none() && self.header.is_none() {
            let alone = |row: &Row| line::parse(&String::from_iter(&row.cells));
            let boards: Option<Vec<_>> = self.rows.iter().map(alone).collect();
            if boards.is_some() || count == 1 {
                return (line..).zip(boards.unwrap_or_default()).collect();
            }
        }
        let cause = match odd {
            Some(odd) => format!("row {} has {} cells, but the first has {width}", odd + 1, self.rows[odd].cells.len()),
            None => format!("the board has {count} rows of {width} cells"),
        };
        Vec::from_iter((are_discs(&cells) || first.label.is_some()).then_some((line, Err(cause))))
    }

    fn board(&self, rows: &[Row]) -> Result<Written, String> {
        let labels: Vec<u8> = rows.iter().filter_map(|row| row.label).collect();
        let is_upside_down = labels.first() > labels.last();
        let is_in_order = |pair: &[u8]| pair[0].abs_diff(pair[1]) == 1 && (pair[0] > pair[1]) == is_upside_down;
        if !labels.windows(2).all(is_in_order) {
            return Err("the rows of the board are not numbered in order".to_owned());
        }
        let in_order = |row: &Row| {
            let mut cells = row.cells.clone();
            if self.header == Some(true) {
                cells.reverse();
            }
            cells
        };
        Ok(Written {
            cells: rows.iter().flat_map(in_order).collect(),
            shape: if self.header.is_some() && !labels.is_empty() { Shape::Labelled } else { Shape::Rows },
            side: rows.iter().find_map(|row| row.side),
            kind: (labels.first() == Some(&0) && !are_reversi_letters(rows)).then_some(GameKind::Connect6),
            is_upside_down,
            ..Written::default()
        })
    }
}

/// Only Connect6 counts its rows from 0, but so do programmers who print a Reversi board.
fn are_reversi_letters(rows: &[Row]) -> bool {
    rows.iter().flat_map(|row| &row.cells).any(|letter| matches!(letter, 'X' | 'x' | 'O' | 'o' | '*'))
}
