//! Finds the moves in a typed line, among move numbers, labels and remarks.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::digit1;
use nom::combinator::{consumed, not};

use crate::base::{Move, Point};
use crate::record::error::{Fault, quote};
use crate::record::script::Step;
use crate::record::syntax::{Parsed, cell, is_pass, letter, row_number};

/// More than any game has, passes included. A line is not read beyond it.
const MAX_MOVES: usize = 1000;

pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub steps: Vec<Step>,
    /// The move number that it starts with.
    pub number: Option<usize>,
    pub has_reversi_spelling: bool,
    pub fault: Option<Fault>,
}

impl Line<'_> {
    /// Whether it holds no more than a move by each side, or a Connect6 turn.
    pub fn is_short(&self) -> bool {
        self.steps.len() <= 2
    }
}

fn pass(input: &str) -> Parsed<'_, Move> {
    (alt((tag_no_case("pass"), tag_no_case("pa"), tag_no_case("ps"), tag("--"))), not(digit1))
        .map(|_| Move::Pass)
        .parse(input)
}

fn column_first(input: &str) -> Parsed<'_, Move> {
    cell.map(Move::Place).or(pass).parse(input)
}

fn row_first(input: &str) -> Parsed<'_, Move> {
    (row_number, letter).map(|(row, column)| Move::Place(Point::new(column, row.wrapping_sub(1)))).or(pass).parse(input)
}

/// Adds the moves that `word` starts with, and gives the rest of it.
fn read_word<'a>(text: &str, word: &'a str, steps: &mut Vec<Step>) -> &'a str {
    let one_move = if word.starts_with(|first: char| first.is_ascii_digit()) { row_first } else { column_first };
    let mut rest = word;
    while steps.len() < MAX_MOVES
        && let Ok((after, (spelled, played))) = consumed(one_move).parse(rest)
    {
        steps.push(Step::new(None, played, text, spelled));
        rest = after.strip_prefix('-').filter(|next| !next.starts_with('-')).unwrap_or(after);
    }
    if steps.len() == MAX_MOVES { "" } else { rest }
}

/// Japanese and Chinese keyboards give full-width letters, digits and punctuation.
fn narrowed(text: &str) -> Cow<'_, str> {
    let narrow = |letter| match letter {
        '！'..='～' => char::from((letter as u32 - 0xfee0) as u8),
        '\u{feff}' | '\u{200b}' | '、' | '→' | '–' | '—' | '…' | '“' | '”' | '●' | '○' => ' ',
        _ => letter,
    };
    if text.is_ascii() { Cow::Borrowed(text) } else { text.chars().map(narrow).collect() }
}

/// The `#` of a label such as `Game #1` starts no comment.
fn without_comment(text: &str) -> &str {
    let first_digit = text.find(|letter: char| letter.is_ascii_digit());
    let is_in_label = |at: usize| Some(at + 1) == first_digit && text[..at].contains(char::is_alphabetic);
    let start = text.match_indices(['#', '%']).find(|&(at, mark)| mark == "%" || !is_in_label(at));
    start.map_or(text, |(at, _)| &text[..at])
}

/// The words of a line, without its comments and what it has in round or curly brackets.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '-';
    let mut depth = 0_usize;
    without_comment(text)
        .split_inclusive(['(', ')', '{', '}'])
        .filter(move |part| {
            let is_outside = depth == 0;
            depth = if part.ends_with(['(', '{']) { depth + 1 } else { depth.saturating_sub(1) };
            is_outside
        })
        .flat_map(move |part| part.split(is_gap))
        .filter(|word| !word.is_empty())
}

/// Move numbers, scores, rules and the names of the sides.
fn is_filler(word: &str) -> bool {
    word != "--" && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
        || ["b", "w", "black", "white"].iter().any(|side| word.eq_ignore_ascii_case(side))
}

/// Whether the line is a table's row with a cell of moves, however many words its other cells have.
fn is_row_with_moves(text: &str) -> bool {
    let holds_moves = |cell: &str| {
        let mut steps = Vec::new();
        words(cell).all(|word| read_word(text, word, &mut steps).is_empty()) && steps.len() > 1
    };
    let mut cells = without_comment(text).split([',', ';', '\t', '|']);
    cells.clone().count() > 2 && cells.any(holds_moves)
}

/// The line's moves, or `None` if it is blank or prose.
pub fn parse(text: &str) -> Option<Line<'_>> {
    let text = narrowed(text);
    let (mut steps, mut has_reversi_spelling) = (Vec::with_capacity(64), false);
    let (mut other_words, mut stray, mut damaged) = (0, None, None);
    for word in words(&text).filter(|word| !is_filler(word)) {
        let before = steps.len();
        let rest = read_word(&text, word, &mut steps);
        let found = steps.len() - before;
        if rest.is_empty() {
            has_reversi_spelling |= found > 1 || !word.starts_with(|first: char| first.is_ascii_uppercase());
            damaged = damaged.or(stray.take().map(|(word, _)| word));
        } else if found >= 2 && steps[before].played != Move::Pass {
            damaged = damaged.or(Some(rest));
        } else {
            steps.truncate(before);
            other_words += 1;
            stray = stray.map(|(first, _)| (first, false)).or((before > 0).then_some((word, word.len() <= 3)));
        }
    }
    // One short word after the moves is more likely a mistyped move than a remark.
    let damaged = damaged.or(stray.filter(|&(_, is_suspect)| is_suspect).map(|(word, _)| word));
    let is_moves = steps.len() > other_words || steps.len() >= 8 || damaged.is_some() && other_words == 1;
    if !(is_moves || is_row_with_moves(&text)) || steps.iter().all(|step| step.played == Move::Pass) {
        return None;
    }
    let fault = damaged.map(not_a_move);
    let number = words(&text).next().and_then(|word| word.parse().ok());
    Some(Line { text, steps, number, has_reversi_spelling, fault })
}

/// A line without moves that would be a slip in a column of them: one word, as short as a move.
pub fn mistyped_move(text: &str) -> Option<Line<'_>> {
    let mut words = words(text).filter(|word| !is_filler(word));
    let word = words.next().filter(|word| word.len() <= 2 && !is_pass(word) && words.next().is_none())?;
    let fault = Some(not_a_move(word));
    Some(Line { text: text.into(), steps: Vec::new(), number: None, has_reversi_spelling: false, fault })
}

fn not_a_move(word: &str) -> Fault {
    Fault::new(0, format!("{} is not a move", quote(word)))
}
