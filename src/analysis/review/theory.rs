//! The moves that a review does not blame.

use super::{Evaluation, Turn};
use crate::base::GameKind;
use crate::engine::Engine;
use crate::record::{Field, Record};

/// The length of every opening in the XOT list.
const XOT_MOVES: usize = 8;
/// In discs. The engine itself plays Reversi book moves that are this far behind, and any Connect6 one.
const BOOK_SLACK: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theory {
    /// The opening was drawn for the players.
    Prescribed,
    /// The book holds the move to be about as good as its best.
    Book,
}

impl Theory {
    pub fn name(self) -> &'static str {
        match self {
            Theory::Prescribed => "prescribed",
            Theory::Book => "book",
        }
    }
}

/// A book sees further than a review's search, but not further than a proof.
pub(super) fn is_sound_book_move(engine: &Engine, turn: &Turn) -> bool {
    let is_refuted = turn.score.is_exact && turn.better.is_some();
    let lines = if engine.settings().book && !is_refuted { engine.book(&turn.before) } else { Vec::new() };
    lines.first().zip(lines.iter().find(|line| turn.starts(line))).is_some_and(|(best, played)| {
        let (best, played) = (Evaluation::of(best), Evaluation::of(played));
        let slack = if played.is_exact { 0.0 } else { BOOK_SLACK };
        turn.before.kind() == GameKind::Connect6 || best.lead() - played.lead() <= slack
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
