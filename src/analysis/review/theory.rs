//! The moves that a review does not blame.

use super::evaluation::Evaluation;
use super::turn::Turn;
use crate::base::GameKind;
use crate::engine::Engine;
use crate::record::{Field, Record};

/// The length of every opening in XOT, a standard list of balanced Othello openings.
const XOT_MOVES: usize = 8;
/// A book move is sound if it is this close to the book's best, where players choose by taste: in discs, and in
/// Connect6 in percentage points of the chance of winning.
const DISC_SLACK: f64 = 3.0;
const CHANCE_SLACK: f64 = 8.0;

/// Whether the turn is in the book, and scores within the slack of the book's best (or equals it, if its score is
/// exact). False if the review has proved the turn's score and found a better move.
pub(super) fn is_sound_book_move(engine: &Engine, turn: &Turn) -> bool {
    let is_refuted = turn.score.is_exact && turn.better.is_some();
    let lines = if engine.settings().book && !is_refuted { engine.book(&turn.before) } else { Vec::new() };
    lines.first().zip(lines.iter().find(|line| turn.starts(line))).is_some_and(|(best, played)| {
        let (best, played) = (Evaluation::of(best), Evaluation::of(played));
        let slack = if turn.before.kind() == GameKind::Reversi { DISC_SLACK } else { CHANCE_SLACK };
        best.lead() - played.lead() <= if played.is_exact { 0.0 } else { slack }
    })
}

/// How many discs or stones at the start of the game its record says the players did not choose.
pub fn prescribed_moves(record: &Record) -> usize {
    let names_xot =
        |text: &str| text.split(|letter: char| !letter.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("xot"));
    let game = &record.game;
    let is_xot = (game.kind(), game.size(), game.start().empties()) == (GameKind::Reversi, 8, 60)
        && [Field::Event, Field::Round, Field::Site]
            .into_iter()
            .filter_map(|field| record.info.get(field))
            .any(names_xot);
    record.prescribed.max(if is_xot { XOT_MOVES } else { 0 })
}
