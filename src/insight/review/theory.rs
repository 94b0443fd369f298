//! The moves that a review does not blame.

use crate::base::GameKind;
use crate::record::{Field, Record};

/// The length of every opening in the XOT list.
const XOT_MOVES: usize = 8;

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
    if is_xot { XOT_MOVES } else { 0 }
}
