//! The moves that one word spells.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::digit1;
use nom::combinator::not;
use nom::sequence::terminated;

use super::words::{all_words, narrowed};
use crate::base::{Move, Point};
use crate::record::script::Step;
use crate::record::syntax::{Parsed, cell, letter, row_number};

/// More than any game has, passes included. A line is not read beyond it.
const MAX_MOVES: usize = 1000;
/// So many legal moves from the start are a game, whatever is round them.
pub const CONVINCING: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    RowFirst,
    Capitals,
    Small,
}

impl Spelling {
    pub fn of(word: &str) -> Spelling {
        match word.as_bytes().first() {
            Some(b'0'..=b'9') => Spelling::RowFirst,
            Some(b'A'..=b'Z') => Spelling::Capitals,
            _ => Spelling::Small,
        }
    }
}

fn pass(input: &str) -> Parsed<'_, Move> {
    let word = alt((tag_no_case("pass"), tag_no_case("pa"), tag_no_case("ps"), tag_no_case("pp"), tag("--")));
    word.map(|_| Move::Pass).parse(input)
}

fn column_first(input: &str) -> Parsed<'_, Move> {
    match cell(input) {
        Ok((rest, point)) => Ok((rest, Move::Place(point))),
        Err(_) => terminated(pass, not(digit1)).parse(input),
    }
}

fn row_first(input: &str) -> Parsed<'_, Move> {
    (row_number, letter).map(|(row, column)| Move::Place(Point::new(column, row.wrapping_sub(1)))).or(pass).parse(input)
}

/// The move that `rest` starts with, in the spelling of its `word`, and what follows any dash after it.
fn first_move<'a>(word: &str, rest: &'a str) -> Option<(Move, &'a str)> {
    let (after, played) =
        if Spelling::of(word) == Spelling::RowFirst { row_first(rest) } else { column_first(rest) }.ok()?;
    Some((played, after.strip_prefix('-').filter(|next| !next.starts_with('-')).unwrap_or(after)))
}

/// Adds the moves that `word` starts with, and gives the rest of it.
pub fn read_word<'a>(text: &str, word: &'a str, steps: &mut Vec<Step>) -> &'a str {
    let mut rest = word;
    // Most words are cells and nothing else.
    while steps.len() < MAX_MOVES
        && let Ok((after, point)) = cell(rest)
        && !after.starts_with('-')
    {
        steps.push(Step::new(None, Move::Place(point), text, &rest[..rest.len() - after.len()]));
        rest = after;
    }
    while steps.len() < MAX_MOVES
        && !rest.is_empty()
        && let Some((played, after)) = first_move(word, rest)
    {
        let spelled = &rest[..rest.len() - after.len()];
        steps.push(Step::new(
            None,
            played,
            text,
            spelled.strip_suffix('-').filter(|_| spelled != "--").unwrap_or(spelled),
        ));
        rest = after;
    }
    if steps.len() == MAX_MOVES { "" } else { rest }
}

/// How many discs or stones the text names, up to one more than is [`CONVINCING`].
pub fn count_moves(text: &str) -> usize {
    let (text, mut count) = (narrowed(text), 0);
    for word in all_words(&text) {
        let (mut moves, mut rest) = (0, word);
        while count + moves <= CONVINCING
            && let Some((played, after)) = first_move(word, rest)
        {
            (moves, rest) = (moves + usize::from(played != Move::Pass), after);
        }
        count += if rest.is_empty() || moves >= 2 { moves } else { 0 };
        if count > CONVINCING {
            break;
        }
    }
    count
}
