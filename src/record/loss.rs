//! What a conversion could not keep.

use std::fmt;
use std::ops::BitOrAssign;

/// A part of a record that a format has no place for, or that was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// The moves that led to the position.
    Moves,
    /// A start other than the usual one.
    Start,
    /// The game and the size of its board.
    Board,
    /// The players' names.
    Names,
    /// The players' ratings.
    Ratings,
    /// The tournament.
    Event,
    /// The round.
    Round,
    /// The place.
    Site,
    /// The date.
    Date,
    /// The time of day.
    Time,
    /// Komi.
    Komi,
    /// The stored result.
    Result,
    /// Comments.
    Comments,
    /// Variations from the main line.
    Variations,
    /// Marks on cells and moves.
    Markup,
    /// The times and evaluations of moves.
    MoveTimes,
    /// A problem's stored answer.
    Expected,
    /// Header tags that only the source format has.
    Tags,
    /// Brackets in names or comments that the format cannot escape. They were replaced by round ones.
    Brackets,
    /// SGF's marks for doubtful and bad moves.
    MoveMarks,
    /// Words beside a transcript's moves, and the cells of a table's other columns.
    OtherText,
}

/// The description of each [`Loss`], in the order of its variants.
const NAMES: [&str; Loss::OtherText as usize + 1] = [
    "the moves that led to the position",
    "the custom start",
    "the game and board size",
    "names",
    "ratings",
    "the event",
    "the round",
    "the place",
    "the date",
    "the time of day",
    "komi",
    "the result",
    "comments",
    "variations",
    "markup",
    "move times and evaluations",
    "expected scores",
    "other tags",
    "brackets in text",
    "the marks of bad moves",
    "other text beside the moves",
];

/// A set of [`Loss`]es. It displays as `not kept: names, comments`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses(u32);

impl Losses {
    /// Whether everything was kept.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `loss` is in the set.
    pub fn contains(self, loss: Loss) -> bool {
        self.0 >> loss as u32 & 1 != 0
    }

    pub(super) fn add(&mut self, loss: Loss) {
        self.add_if(true, loss);
    }

    pub(super) fn add_if(&mut self, lost: bool, loss: Loss) {
        self.0 |= u32::from(lost) << loss as u32;
    }

    pub(crate) fn remove(&mut self, loss: Loss) {
        self.0 &= !(1 << loss as u32);
    }
}

impl BitOrAssign for Losses {
    fn bitor_assign(&mut self, other: Losses) {
        self.0 |= other.0;
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lost = NAMES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        write!(f, "not kept: {}", lost.map(|(_, &name)| name).collect::<Vec<_>>().join(", "))
    }
}
