//! Checks that text which a reader is about to skip holds no mistyped game.
//!
//! A title, a name or a remark may quote moves. So text counts as a damaged game only on evidence that is unlikely by
//! chance: a legal opening with one typo, a long run of moves, or the remains of a record.

use std::ops::Range;

use nom::Offset;

use super::championship;
use super::error::quote;
use super::syntax::cell;
use super::words::{all_words, normalised};
use crate::base::{GameKind, Move, Point};
use crate::game::Position;

/// How many moves are replayed to test whether a run of cells opens a game.
const OPENING_MOVES: usize = 4;
/// A run of this many cell names counts as a game, whether or not the moves are legal. Two fewer are enough if they are
/// written without spaces.
const LONG_RUN: usize = 8;
/// The most bytes between two cell names that belong to the same run: room for a move number and a mistyped move.
const MAX_GAP_BYTES: usize = 8;
/// The most cells at the start of a run that may be labels rather than moves, such as `R1` for round 1.
const MAX_LABELS: usize = 2;
const MAX_BOARD_SIZE: usize = 26;

/// Fails with the cause if `text` holds what seems to be a game.
pub fn check(text: &str) -> Result<(), String> {
    if text.trim_end().ends_with("\"]") && text.matches('"').count() == 2 && !text.contains("[\"") {
        return Err(format!("{} is not a tag such as [Black \"name\"]", quote(text)));
    }
    if !text.contains(char::is_numeric) {
        return Ok(());
    }
    let text = &*normalised(text);
    if championship::has_stones(text) {
        return Err("there are stones outside a game, which must start with {[C6]".to_owned());
    }
    let mut cells = Vec::new();
    for word in all_words(text) {
        let found = cells_in(text, text.offset(word)..text.offset(word) + word.len());
        cells.extend(if is_hash(word, &found) { Vec::new() } else { found });
    }
    let is_joined = |one: &CellMatch, next: &CellMatch| {
        let gap = &text[one.span.end..next.span.start];
        gap.len() <= MAX_GAP_BYTES && gap.matches(char::is_alphabetic).count() <= 2
    };
    let mut runs =
        cells.chunk_by(is_joined).flat_map(|run| (0..run.len().min(MAX_LABELS + 1)).map(|labels| &run[labels..]));
    match runs.find(|run| is_game(text, run)) {
        Some(run) => {
            let start = text[..run[0].span.start].trim_end_matches(char::is_alphanumeric).len();
            Err(format!("{} seems to be a game, but is mistyped or out of place", quote(&text[start..])))
        }
        None => Ok(()),
    }
}

/// A cell's name, such as `f5`, found at the bytes `span` of a text.
struct CellMatch {
    point: Point,
    span: Range<usize>,
}

/// Whether `word` is a hexadecimal hash or a UUID, in which the `cells` occur by chance.
fn is_hash(word: &str, cells: &[CellMatch]) -> bool {
    word.len() >= 16
        && cells.len() * 3 < word.len()
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Every letter followed by a row number in `text[part]`. Row 0 counts only after a capital, as in Connect6.
fn cells_in(text: &str, part: Range<usize>) -> Vec<CellMatch> {
    let cell_at = |at: usize| {
        let with_digits = |digits: usize| match cell(text.get(at..at + 1 + digits)?) {
            Ok(("", point))
                if point.is_on_board(MAX_BOARD_SIZE) || digits == 1 && text.as_bytes()[at].is_ascii_uppercase() =>
            {
                Some(CellMatch { point, span: at..at + 1 + digits })
            }
            _ => None,
        };
        with_digits(2).or_else(|| with_digits(1))
    };
    part.filter(|&at| text.as_bytes()[at].is_ascii_alphabetic()).filter_map(cell_at).collect()
}

/// Whether `word` is moves plus exactly one stray character, as `3f6` and `g3af6` are.
pub fn is_mistyped_moves(word: &str) -> bool {
    let spelled: usize = cells_in(word, 0..word.len()).iter().map(|cell| cell.span.len()).sum();
    spelled > 0 && word.chars().count() == spelled + 1
}

/// Whether `text` names any cell, even within a word.
pub fn has_cells(text: &str) -> bool {
    !cells_in(text, 0..text.len()).is_empty()
}

/// Whether a `run` of nearby cells in `text` is more likely a damaged game than part of a remark.
fn is_game(text: &str, run: &[CellMatch]) -> bool {
    let gaps = || run.windows(2).map(|pair| &text[pair[0].span.end..pair[1].span.start]);
    let (before, after) = (&text[..run[0].span.start], &text[run[run.len() - 1].span.end..]);
    let strays = |text: &str| text.matches(char::is_alphanumeric).count();
    let letters: usize = gaps().map(|gap| gap.matches(char::is_alphabetic).count()).sum();
    let is_unspaced = gaps().filter(|gap| strays(gap) == gap.chars().count()).count() * 2 >= run.len();
    // Require few other letters and digits between the cells: an identifier or a URL contains cell names too, but among
    // many other characters.
    let is_dense =
        if is_unspaced { gaps().map(strays).sum::<usize>() <= 3 + run.len() / 4 } else { letters <= 2 + run.len() / 4 };
    if !is_dense || run.len() + usize::from(is_unspaced) * 2 >= LONG_RUN {
        return is_dense;
    }
    let has_leftovers = is_next_to_leftover(before, after) || gaps().any(|gap| strays(gap) > 0 && !is_move_number(gap));
    let is_alone = has_leftovers && before.len() + after.len() < 16 && strays(before) + strays(after) <= 2;
    // The more other signs of a mistyped game there are, the fewer legal moves are needed.
    let min_moves = match (is_alone, has_leftovers, is_unspaced) {
        (true, ..) => 1,
        (_, true, true) => 2,
        (_, false, false) => OPENING_MOVES,
        _ => 3,
    };
    let typos = Typos { wrong: run.len() + usize::from(is_unspaced) >= OPENING_MOVES, missing: has_leftovers };
    let points: Vec<_> = run.iter().take(OPENING_MOVES).map(|cell| cell.point).collect();
    run.len() >= min_moves && opens(&points, typos) || is_alone && is_unspaced && run.len() > 2
}

/// Whether a run of cells is next to what may be a fragment of a mistyped move, such as the first `f` of `ff5d6`.
/// `before` and `after` are the text on either side of the run.
fn is_next_to_leftover(before: &str, after: &str) -> bool {
    let is_leftover = |word: &str| match word.chars().count() {
        1 => true,
        2 | 3 if word.contains(char::is_numeric) => true,
        // Two letters may be a first move with a mistyped row, as `fq` for `f5`. On 8×8 it is in columns c to f.
        length => length == 2 && word.starts_with(['c', 'd', 'e', 'f']),
    };
    let before = before.char_indices().nth_back(MAX_GAP_BYTES).map_or(before, |(at, _)| &before[at..]);
    let is_numbered = before.split_whitespace().next_back().is_some_and(is_move_number);
    before.ends_with(char::is_alphanumeric)
        || after.starts_with(char::is_alphanumeric)
        || !is_numbered && all_words(before).next_back().is_some_and(is_leftover)
}

/// Whether `text` is a move number such as `2.` or `1...`.
fn is_move_number(text: &str) -> bool {
    text.trim().ends_with('.') && text.trim().trim_end_matches('.').parse::<u16>().is_ok()
}

/// The kinds of typo that are tolerated in one move of an opening: a wrong move, or a missing one.
#[derive(Clone, Copy, Default)]
struct Typos {
    wrong: bool,
    missing: bool,
}

/// Whether `moves` open a Reversi game of some size, with at most one of the tolerated `typos`.
fn opens(moves: &[Point], typos: Typos) -> bool {
    let is_near_centre = |size: usize| {
        moves.iter().any(|point| [point.row, point.column].iter().all(|&at| usize::from(at).abs_diff(size / 2) <= 3))
    };
    // Test a single cell on 8×8 only, since many cells are a legal first move on some size by chance.
    let sizes = GameKind::Reversi.sizes().filter(|&size| is_near_centre(size) && (size == 8 || moves.len() > 1));
    sizes.filter_map(|size| Position::new(GameKind::Reversi, size).ok()).any(|start| are_legal(&start, moves, typos))
}

fn are_legal(position: &Position, moves: &[Point], typos: Typos) -> bool {
    let Some((&first, rest)) = moves.split_first() else { return true };
    let fit_after = |played: Move| {
        let fit = |moves| position.after(&[played]).is_some_and(|after| are_legal(&after, moves, Typos::default()));
        typos.wrong && fit(rest) || typos.missing && fit(moves)
    };
    position.after(&[Move::Place(first)]).is_some_and(|after| are_legal(&after, rest, typos))
        || (typos.wrong || typos.missing) && position.legal_moves().into_iter().any(fit_after)
}
