//! The two sides, and how a game ends for them.

use std::fmt;

/// A side. Black moves first in both games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// The first player.
    Black,
    /// The second player.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Colour; 2] = [Colour::Black, Colour::White];

    /// The other side.
    #[must_use]
    pub const fn opponent(self) -> Colour {
        match self {
            Colour::Black => Colour::White,
            Colour::White => Colour::Black,
        }
    }

    /// Reads `black` or `white`, or the first letter, in any case.
    pub fn from_name(word: &str) -> Option<Colour> {
        let is_named =
            |colour: &Colour| [colour.title(), &colour.title()[..1]].iter().any(|name| word.eq_ignore_ascii_case(name));
        Colour::BOTH.into_iter().find(is_named)
    }

    /// 0 for Black and 1 for White, to index pairs.
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// The colour's first letter, as GTP and the record formats write it.
    pub(crate) const fn letter(self) -> char {
        match self {
            Colour::Black => 'B',
            Colour::White => 'W',
        }
    }

    /// The capitalised name, for the start of a sentence.
    pub(crate) const fn title(self) -> &'static str {
        match self {
            Colour::Black => "Black",
            Colour::White => "White",
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Colour::Black => "black",
            Colour::White => "white",
        })
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Colour),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// 1 if `colour` has won, -1 if it has lost, and 0 for a draw.
    pub fn reward(self, colour: Colour) -> f32 {
        match self {
            Outcome::Win(winner) if winner == colour => 1.0,
            Outcome::Win(_) => -1.0,
            Outcome::Draw => 0.0,
        }
    }
}
