//! The one test for text that a reader is about to pass over: is it known to be no game?
//!
//! A title, a name or a remark may quote moves. Text is taken for a damaged game only on evidence that chance
//! does not give: moves that open a game but for one slip, a long run of moves, or the remains of a record.

use std::ops::Range;

use nom::Offset;

use super::championship;
use super::error::quote;
use super::syntax::cell;
use super::transcript::{all_words, narrowed};
use crate::base::{GameKind, Move, Point};
use crate::game::Position;

/// So many moves from the start show whether they open a game.
const OPENING: usize = 4;
/// So many cells with gaps between them are a list of moves, whether they are legal or not.
const LONG_RUN: usize = 8;
/// The most bytes between two cells of a run: room for a move number and a mistyped move.
const WIDEST_GAP: usize = 8;
/// The most cells at the start of a run that may be labels, such as `R1`.
const MOST_LABELS: usize = 2;
const LARGEST_BOARD: usize = 26;

/// Fails with the cause if `text` holds what seems to be a game.
pub fn check(text: &str) -> Result<(), String> {
    if text.trim_end().ends_with("\"]") && text.matches('"').count() == 2 && !text.contains("[\"") {
        return Err(format!("{} is not a tag such as [Black \"name\"]", quote(text)));
    }
    if !text.contains(char::is_numeric) {
        return Ok(());
    }
    let text = &*narrowed(text);
    if championship::has_stones(text) {
        return Err("there are stones outside a game, which must start with {[C6]".to_owned());
    }
    let mut cells = Vec::new();
    for word in all_words(text) {
        let found = cells_in(text, text.offset(word)..text.offset(word) + word.len());
        cells.extend(if is_hash(word, &found) { Vec::new() } else { found });
    }
    let is_joined = |one: &Cell, next: &Cell| {
        let gap = &text[one.span.end..next.span.start];
        gap.len() <= WIDEST_GAP && gap.matches(char::is_alphabetic).count() <= 2
    };
    let mut runs =
        cells.chunk_by(is_joined).flat_map(|run| (0..run.len().min(MOST_LABELS + 1)).map(|labels| &run[labels..]));
    match runs.find(|run| is_game(text, run)) {
        Some(run) => {
            let start = text[..run[0].span.start].trim_end_matches(char::is_alphanumeric).len();
            Err(format!("{} seems to be a game, but is mistyped or out of place", quote(&text[start..])))
        }
        None => Ok(()),
    }
}

struct Cell {
    point: Point,
    span: Range<usize>,
}

/// A hash has cells by chance, among many other digits.
fn is_hash(word: &str, cells: &[Cell]) -> bool {
    word.len() >= 16
        && cells.len() * 3 < word.len()
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Every letter in this `part` of the text with a row's number after it. After a capital, Connect6 has a row 0.
fn cells_in(text: &str, part: Range<usize>) -> Vec<Cell> {
    let cell_at = |at: usize| {
        let with_digits = |digits: usize| match cell(text.get(at..at + 1 + digits)?) {
            Ok(("", point))
                if point.is_on_board(LARGEST_BOARD) || digits == 1 && text.as_bytes()[at].is_ascii_uppercase() =>
            {
                Some(Cell { point, span: at..at + 1 + digits })
            }
            _ => None,
        };
        with_digits(2).or_else(|| with_digits(1))
    };
    part.filter(|&at| text.as_bytes()[at].is_ascii_alphabetic()).filter_map(cell_at).collect()
}

/// Whether a word such as `3f6` or `g3af6` is moves but for one character.
pub fn is_mistyped_moves(word: &str) -> bool {
    let spelled: usize = cells_in(word, 0..word.len()).iter().map(|cell| cell.span.len()).sum();
    spelled > 0 && word.chars().count() == spelled + 1
}

/// Whether `text` names any cell, even within a word.
pub fn has_cells(text: &str) -> bool {
    !cells_in(text, 0..text.len()).is_empty()
}

fn is_game(text: &str, run: &[Cell]) -> bool {
    let gaps = || run.windows(2).map(|pair| &text[pair[0].span.end..pair[1].span.start]);
    let (before, after) = (&text[..run[0].span.start], &text[run[run.len() - 1].span.end..]);
    let strays = |text: &str| text.matches(char::is_alphanumeric).count();
    let letters: usize = gaps().map(|gap| gap.matches(char::is_alphabetic).count()).sum();
    let is_glued = gaps().filter(|gap| strays(gap) == gap.chars().count()).count() * 2 >= run.len();
    // A code has cells too, among many more letters and digits.
    let is_dense =
        if is_glued { gaps().map(strays).sum::<usize>() <= 3 + run.len() / 4 } else { letters <= 2 + run.len() / 4 };
    if !is_dense || run.len() + usize::from(is_glued) * 2 >= LONG_RUN {
        return is_dense;
    }
    let has_debris = is_touched(before, after) || gaps().any(|gap| strays(gap) > 0 && !is_move_number(gap));
    let is_alone = has_debris && before.len() + after.len() < 16 && strays(before) + strays(after) <= 2;
    // Each sign of a game stands in for a move of the evidence.
    let fewest = match (is_alone, has_debris, is_glued) {
        (true, ..) => 1,
        (_, true, true) => 2,
        (_, false, false) => OPENING,
        _ => 3,
    };
    let slips = Slips { wrong: run.len() + usize::from(is_glued) >= OPENING, missing: has_debris };
    let points: Vec<_> = run.iter().take(OPENING).map(|cell| cell.point).collect();
    run.len() >= fewest && opens(&points, slips) || is_alone && is_glued && run.len() > 2
}

/// Whether what is left of a mistyped move may stand just `before` or `after` a run of cells.
fn is_touched(before: &str, after: &str) -> bool {
    let is_left_over = |word: &str| match word.chars().count() {
        1 => true,
        2 | 3 if word.contains(char::is_numeric) => true,
        // The four first moves are in these columns.
        length => length == 2 && word.starts_with(['c', 'd', 'e', 'f']),
    };
    let before = before.char_indices().nth_back(WIDEST_GAP).map_or(before, |(at, _)| &before[at..]);
    let is_numbered = before.split_whitespace().next_back().is_some_and(is_move_number);
    before.ends_with(char::is_alphanumeric)
        || after.starts_with(char::is_alphanumeric)
        || !is_numbered && all_words(before).next_back().is_some_and(is_left_over)
}

/// `2.` or `1...`.
fn is_move_number(text: &str) -> bool {
    text.trim().ends_with('.') && text.trim().trim_end_matches('.').parse::<u16>().is_ok()
}

/// What may have happened to one of the moves.
#[derive(Clone, Copy, Default)]
struct Slips {
    wrong: bool,
    missing: bool,
}

/// Whether `moves` open a Reversi game of some size, but for one slip.
fn opens(moves: &[Point], slips: Slips) -> bool {
    let is_near_centre = |size: usize| {
        moves.iter().any(|point| [point.row, point.column].iter().all(|&at| usize::from(at).abs_diff(size / 2) <= 3))
    };
    // One cell would fit some size by chance.
    let sizes = GameKind::Reversi.sizes().filter(|&size| is_near_centre(size) && (size == 8 || moves.len() > 1));
    sizes.filter_map(|size| Position::new(GameKind::Reversi, size).ok()).any(|start| are_legal(&start, moves, slips))
}

fn are_legal(position: &Position, moves: &[Point], slips: Slips) -> bool {
    let Some((&first, rest)) = moves.split_first() else { return true };
    let fit_after = |played: Move| {
        let fit = |moves| position.after(&[played]).is_some_and(|after| are_legal(&after, moves, Slips::default()));
        slips.wrong && fit(rest) || slips.missing && fit(moves)
    };
    position.after(&[Move::Place(first)]).is_some_and(|after| are_legal(&after, rest, slips))
        || (slips.wrong || slips.missing) && position.legal_moves().into_iter().any(fit_after)
}
