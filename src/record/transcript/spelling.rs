//! The moves that one word spells.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::digit1;
use nom::combinator::not;
use nom::sequence::terminated;

use crate::base::{Move, Point};
use crate::record::move_list::ParsedMove;
use crate::record::syntax::{ParseResult, cell, letter, row_number};
use crate::record::words::{all_words, normalised};

/// More moves than any game has, passes included. Further moves in a line are not read.
const MAX_MOVES: usize = 1000;
/// This many legal moves from the start position prove a game, whatever text surrounds them.
pub const PROOF_MOVES: usize = 3;

/// How a cell's name is written: `5f`, `F5` or `f5`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellSpelling {
    RowFirst,
    UpperCase,
    LowerCase,
}

impl CellSpelling {
    pub fn of(word: &str) -> CellSpelling {
        match word.as_bytes().first() {
            Some(b'0'..=b'9') => CellSpelling::RowFirst,
            Some(b'A'..=b'Z') => CellSpelling::UpperCase,
            _ => CellSpelling::LowerCase,
        }
    }
}

fn pass(input: &str) -> ParseResult<'_, Move> {
    let word = alt((tag_no_case("pass"), tag_no_case("pa"), tag_no_case("ps"), tag_no_case("pp"), tag("--")));
    word.map(|_| Move::Pass).parse(input)
}

fn column_first(input: &str) -> ParseResult<'_, Move> {
    match cell(input) {
        Ok((rest, point)) => Ok((rest, Move::Place(point))),
        Err(_) => terminated(pass, not(digit1)).parse(input),
    }
}

fn row_first(input: &str) -> ParseResult<'_, Move> {
    (row_number, letter).map(|(row, column)| Move::Place(Point::new(column, row.wrapping_sub(1)))).or(pass).parse(input)
}

/// Parses the move at the start of `rest`, a suffix of `word`, in the spelling of `word`. Also returns the text after
/// the move and any dash that joins it to the next.
fn first_move<'a>(word: &str, rest: &'a str) -> Option<(Move, &'a str)> {
    let (after, played) =
        if CellSpelling::of(word) == CellSpelling::RowFirst { row_first(rest) } else { column_first(rest) }.ok()?;
    Some((played, after.strip_prefix('-').filter(|next| !next.starts_with('-')).unwrap_or(after)))
}

/// Appends the moves at the start of `word`, a slice of `text`, and returns the rest of the word.
pub fn read_word<'a>(text: &str, word: &'a str, moves: &mut Vec<ParsedMove>) -> &'a str {
    let mut rest = word;
    // Fast path: most words hold nothing but cells.
    while moves.len() < MAX_MOVES
        && let Ok((after, point)) = cell(rest)
        && !after.starts_with('-')
    {
        moves.push(ParsedMove::new(None, Move::Place(point), text, &rest[..rest.len() - after.len()]));
        rest = after;
    }
    while moves.len() < MAX_MOVES
        && !rest.is_empty()
        && let Some((played, after)) = first_move(word, rest)
    {
        let spelled = &rest[..rest.len() - after.len()];
        moves.push(ParsedMove::new(
            None,
            played,
            text,
            spelled.strip_suffix('-').filter(|_| spelled != "--").unwrap_or(spelled),
        ));
        rest = after;
    }
    if moves.len() == MAX_MOVES { "" } else { rest }
}

/// How many moves other than passes the text names. Counting stops at one more than [`PROOF_MOVES`].
pub fn count_moves(text: &str) -> usize {
    let (text, mut count) = (normalised(text), 0);
    for word in all_words(&text) {
        let (mut moves, mut rest) = (0, word);
        while count + moves <= PROOF_MOVES
            && let Some((played, after)) = first_move(word, rest)
        {
            (moves, rest) = (moves + usize::from(played != Move::Pass), after);
        }
        count += if rest.is_empty() || moves >= 2 { moves } else { 0 };
        if count > PROOF_MOVES {
            break;
        }
    }
    count
}
