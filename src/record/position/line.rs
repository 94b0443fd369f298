//! A position on one line: the cells, with the side before or after them, then moves, scores or a comment.

use nom::Offset;

use super::letters::{self, are_discs, is_cell};
use super::raw_board::RawBoard;
use super::row;
use super::side::{self, SideToMove};
use crate::base::GameKind;
use crate::record::error::quote;
use crate::record::obf::CONNECT6;
use crate::record::transcript;

/// The cells of the smallest board.
const MIN_CELLS: usize = 16;
/// The most invalid characters that a word may have and still count as a mistyped board.
const MAX_TYPOS: usize = 2;

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | ':' | '/' | '|' | '"' | '\'' | '`' | '=' | '%' | '[' | ']')
}

/// Whether the line is meant as a position, even a broken one.
pub fn is_one_line(text: &str) -> bool {
    let text = &*letters::normalised(text);
    parse(text).is_some()
        && (!may_be_a_row(text) || find_cells(text).is_some_and(|(cells, _)| cells.len() == MIN_CELLS))
}

/// Whether the line could be one row of a large board. Only the following lines can tell it from a whole 4×4 board.
pub fn may_be_a_row(text: &str) -> bool {
    text.len() <= row::MAX_LINE_BYTES
        && !text.contains(';')
        && row::BoardRow::parse(text).is_some_and(|row| row.side.is_none())
}

/// Parses a position on one line. `None` if the line is not meant as one.
pub fn parse(text: &str) -> Option<Result<RawBoard, String>> {
    let Some((mut cells, span)) = find_cells(text) else { return numbered_cells(text) };
    if let Some(cause) = cells_left_over(text, &cells, &span) {
        return Some(Err(cause));
    }
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let (after, comment) = after.split_once('%').unwrap_or((after, ""));
    let first = side::words(after).next();
    let named = first.and_then(SideToMove::of_word);
    let is_one_over = (cells.len() - 1).isqrt().pow(2) == cells.len() - 1;
    let joined =
        cells.last().and_then(|last| SideToMove::of_word(&last.to_string())).filter(|_| is_one_over && named.is_none());
    cells.truncate(cells.len() - usize::from(joined.is_some()));
    let side = (named.or(joined).or_else(|| side::of_line(after)))
        .or_else(|| side::of_line(before).or_else(|| side::words(before).next_back().and_then(SideToMove::of_word)))
        .or_else(|| side::of_line(comment));
    let is_square = cells.len().isqrt().pow(2) == cells.len();
    // A side's name after the cells proves a position only if they make a square or the name ends the line. Otherwise
    // they may be a divider before a heading, as in `-------------------- Black wins`.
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
    let mut raw = RawBoard { cells, side, kind, comment, is_closed: after.contains(';'), ..RawBoard::default() };
    let is_side_phrase = |word: &&str| side::is_filler(word) || SideToMove::of_word(word).is_some();
    let side_end =
        side::words(after).take_while(is_side_phrase).last().map_or(0, |word| after.offset(word) + word.len());
    raw.stones_left = after[side_end..].split(';').next().and_then(|word| word.trim().parse().ok());
    Some(raw.add_trailing_text(&after[side_end..]).map(|()| raw))
}

/// Finds a board written as one word, a word per row or a word per cell: the first run of equally long words with at
/// least `MIN_CELLS` cells. Returns the cells and their byte range.
fn find_cells(text: &str) -> Option<(Vec<char>, std::ops::Range<usize>)> {
    // Reject most lines quickly, by counting possible cells. A letter before a digit, as in `b2`, is a move instead.
    let (bytes, is_row) = (text.as_bytes(), |byte: &u8| matches!(byte, b'1'..=b'9'));
    let may_be_cell =
        |&at: &usize| !bytes.get(at + 1).is_some_and(is_row) && (!bytes[at].is_ascii() || is_cell(bytes[at].into()));
    (0..bytes.len()).filter(may_be_cell).nth(MIN_CELLS - 2 * MAX_TYPOS - 1)?;
    let (mut cells, mut span, mut width) = (Vec::new(), 0..0, 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        // All the zeros in a word count as one typo.
        let others = word.chars().filter(|&letter| !is_cell(letter) && letter != '0').take(MAX_TYPOS + 1).count();
        let (length, typos) = (word.chars().count(), others + usize::from(word.as_bytes().contains(&b'0')));
        let fits = typos == 0 || typos <= MAX_TYPOS && length >= MIN_CELLS;
        let (start, end) = (text.offset(word), text.offset(word) + word.len());
        if !fits || length != width || text[span.end..start].contains('%') {
            if cells.len() >= MIN_CELLS {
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
    (cells.len() >= MIN_CELLS).then_some((cells, span))
}

/// An error if the line has more cells outside `span`: a stray character has cut the board in two, or a second board
/// follows.
fn cells_left_over(text: &str, cells: &[char], span: &std::ops::Range<usize>) -> Option<String> {
    let after = text[span.end..].split('%').next().unwrap_or_default();
    let is_word = |word: &&str| !word.is_empty();
    let neighbours = [text[..span.start].split(is_gap).rfind(is_word), after.split(is_gap).find(is_word)];
    // A short word with no empty cell is not part of a board: it may be a side or a name, such as `Bob`.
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

/// An error for a board written in the digits 0, 1 and 2, since programs disagree about which digit is which side.
fn numbered_cells(text: &str) -> Option<Result<RawBoard, String>> {
    let word = text.trim_start().get(..64).filter(|word| word.bytes().all(|byte| matches!(byte, b'0'..=b'2')))?;
    (word.contains('1') && word.contains('2'))
        .then(|| Err("the letters are ambiguous: 0, 1 and 2 may each be either side; use X, O and -".to_owned()))
}

impl RawBoard {
    /// Sorts the text after the side to move into moves, scores and comments.
    fn add_trailing_text(&mut self, text: &str) -> Result<(), String> {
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
