//! A position on one line: the cells, with the side before or after them, then moves, scores or a comment.

use nom::Offset;

use super::letters::{self, are_discs, is_cell};
use super::side::{self, Side};
use super::{Written, rows};
use crate::base::GameKind;
use crate::record::error::quote;
use crate::record::obf::CONNECT6;
use crate::record::transcript;

/// The cells of the smallest board.
const FEWEST_CELLS: usize = 16;
/// A word with this many other letters is still a board, though a mistyped one.
const MOST_SLIPS: usize = 2;

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | ':' | '/' | '|' | '"' | '\'' | '`' | '=' | '%' | '[' | ']')
}

/// Whether the line is meant as a position, even a broken one.
pub fn is_one_line(text: &str) -> bool {
    let text = &*letters::normalised(text);
    parse(text).is_some()
        && (!may_be_a_row(text) || find_cells(text).is_some_and(|(cells, _)| cells.len() == FEWEST_CELLS))
}

/// Whether the next lines must tell if it is a small board or one row of a large one.
pub fn may_be_a_row(text: &str) -> bool {
    text.len() <= rows::LONGEST_LINE
        && !text.contains(';')
        && rows::Row::parse(text).is_some_and(|row| row.side.is_none())
}

pub fn parse(text: &str) -> Option<Result<Written, String>> {
    let Some((mut cells, span)) = find_cells(text) else { return numbered_cells(text) };
    if let Some(cause) = cells_left_over(text, &cells, &span) {
        return Some(Err(cause));
    }
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let (after, comment) = after.split_once('%').unwrap_or((after, ""));
    let first = side::words(after).next();
    let named = first.and_then(Side::of_word);
    let is_one_over = (cells.len() - 1).isqrt().pow(2) == cells.len() - 1;
    let joined =
        cells.last().and_then(|last| Side::of_word(&last.to_string())).filter(|_| is_one_over && named.is_none());
    cells.truncate(cells.len() - usize::from(joined.is_some()));
    let side = (named.or(joined).or_else(|| side::of_line(after)))
        .or_else(|| side::of_line(before).or_else(|| side::words(before).next_back().and_then(Side::of_word)))
        .or_else(|| side::of_line(comment));
    let is_square = cells.len().isqrt().pow(2) == cells.len();
    // After a rule of dashes or stars, a name or a letter starts a heading.
    let is_certain =
        named.is_some() && (is_square || side::words(after).nth(1).is_none()) || joined.is_some() && are_discs(&cells);
    if !is_certain && !are_discs(&cells) {
        return None;
    }
    if let Some(word) = first.filter(|word| side.is_none() && word.len() == 1 && word.starts_with(char::is_alphabetic))
    {
        return Some(Err(format!("the side to move is {}, not X or O", quote(word))));
    }
    let game = comment.trim_start().strip_prefix(CONNECT6);
    let (kind, comment) = (game.map(|_| GameKind::Connect6), game.unwrap_or(comment).to_owned());
    let mut written = Written { cells, side, kind, comment, is_closed: after.contains(';'), ..Written::default() };
    let is_spent = |word: &&str| side::is_filler(word) || Side::of_word(word).is_some();
    let spent = side::words(after).take_while(is_spent).last().map_or(0, |word| after.offset(word) + word.len());
    Some(written.add_sequel(&after[spent..]).map(|()| written))
}

/// The longest run of words of one length that are all cells, and where it is. They may be the whole
/// board, its rows, or a cell each.
fn find_cells(text: &str) -> Option<(Vec<char>, std::ops::Range<usize>)> {
    // A letter before a row's number, as in `b2`, is a move.
    let (bytes, is_row) = (text.as_bytes(), |byte: &u8| matches!(byte, b'1'..=b'9'));
    let may_be_cell =
        |&at: &usize| !bytes.get(at + 1).is_some_and(is_row) && (!bytes[at].is_ascii() || is_cell(bytes[at].into()));
    (0..bytes.len()).filter(may_be_cell).nth(FEWEST_CELLS - 2 * MOST_SLIPS - 1)?;
    let (mut cells, mut span, mut width) = (Vec::new(), 0..0, 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        // Zeros among cells are one slip, however many there are.
        let others = word.chars().filter(|&letter| !is_cell(letter) && letter != '0').take(MOST_SLIPS + 1).count();
        let (length, slips) = (word.chars().count(), others + usize::from(word.as_bytes().contains(&b'0')));
        let fits = slips == 0 || slips <= MOST_SLIPS && length >= FEWEST_CELLS;
        let (start, end) = (text.offset(word), text.offset(word) + word.len());
        if !fits || length != width || text[span.end..start].contains('%') {
            if cells.len() >= FEWEST_CELLS {
                break;
            }
            (span.start, width) = (start, if fits { length } else { 0 });
            cells.clear();
        }
        if fits {
            cells.reserve(length);
            cells.extend(word.chars());
        }
        span.end = end;
    }
    (cells.len() >= FEWEST_CELLS).then_some((cells, span))
}

/// The `cells` at `span` may be only a part of a board that a stray character has cut in two, or the first of two.
fn cells_left_over(text: &str, cells: &[char], span: &std::ops::Range<usize>) -> Option<String> {
    let after = text[span.end..].split('%').next().unwrap_or_default();
    let is_word = |word: &&str| !word.is_empty();
    let neighbours = [text[..span.start].split(is_gap).rfind(is_word), after.split(is_gap).find(is_word)];
    // Letters alone may be a side or a name, such as `Bob`.
    let is_part = |word: &&str| {
        word.len() > 2 && word.chars().all(is_cell) && (word.contains(letters::is_empty) || word.len() > 8)
    };
    let parts = neighbours.map(|word| word.filter(is_part).unwrap_or_default());
    let count = cells.len() + parts.iter().map(|part| part.chars().count()).sum::<usize>();
    let whole = || cells.iter().copied().chain(parts.iter().flat_map(|part| part.chars())).collect::<Vec<_>>();
    if count > cells.len() && are_discs(&whole()) {
        return Some(format!("the board's {count} cells are in parts of unequal length"));
    }
    let is_second = |(second, _): (Vec<char>, _)| are_discs(&second) && are_discs(cells);
    find_cells(after).is_some_and(is_second).then(|| "there are two boards on this line".to_owned())
}

/// Programs do not agree on which digit is which side.
fn numbered_cells(text: &str) -> Option<Result<Written, String>> {
    let word = text.trim_start().get(..64).filter(|word| word.bytes().all(|byte| matches!(byte, b'0'..=b'2')))?;
    (word.contains('1') && word.contains('2'))
        .then(|| Err("the letters are ambiguous: 0, 1 and 2 may each be either side; use X, O and -".to_owned()))
}

impl Written {
    /// Sorts what follows the side into moves, scores and remarks.
    fn add_sequel(&mut self, text: &str) -> Result<(), String> {
        for (index, part) in text.split(';').map(str::trim).enumerate().filter(|(_, part)| !part.is_empty()) {
            let is_scored = |word: &str| {
                word.split_once(':').is_some_and(|(name, _)| transcript::count_moves(name) == 1 && name.len() <= 4)
            };
            match transcript::count_moves(part) {
                _ if is_scored(part) && part.matches(':').count() > 1 => {
                    self.scores.extend(part.split([' ', ',', '\t']).filter(|word| !word.is_empty()).map(str::to_owned));
                }
                _ if is_scored(part) => self.scores.push(part.to_owned()),
                _ if transcript::is_moves(part) => self.moves.extend([part, " "]),
                2.. => {
                    return Err(format!("the position is followed by {}, which is not a list of moves", quote(part)));
                }
                _ if index > 0 && part.contains(':') => self.scores.push(part.to_owned()),
                _ if part.contains(char::is_alphabetic) => self.comment.extend(["\n", part]),
                _ => {}
            }
        }
        Ok(())
    }
}
