//! How a game ended.

pub(super) mod read;

use std::cmp::Ordering;
use std::fmt;

use crate::base::{Colour, Outcome};
use crate::game::Position;

/// How a game ended. It displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Who won.
    pub outcome: Outcome,
    /// The winner's lead in discs, counting empty cells and komi.
    pub margin: Option<f64>,
    /// Why the game stopped early, if it did and the record says so.
    pub ending: Option<Ending>,
}

/// Why a game was not played out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The loser left, or broke a rule.
    Forfeit,
}

impl Verdict {
    /// A result with no margin and no reason.
    pub fn plain(outcome: Outcome) -> Verdict {
        Verdict { outcome, margin: None, ending: None }
    }

    /// The result of a game that `loser` did not play out.
    pub fn lost_by(loser: Colour, ending: Ending) -> Verdict {
        Verdict { outcome: Outcome::Win(loser.opponent()), margin: None, ending: Some(ending) }
    }

    /// The result for Black's `lead` in discs, which is negative if White won. `None` if it is not finite.
    pub(super) fn from_lead(lead: f64) -> Option<Verdict> {
        let winner = match lead.partial_cmp(&0.0).filter(|_| lead.is_finite())? {
            Ordering::Greater => Colour::Black,
            Ordering::Less => Colour::White,
            Ordering::Equal => return Some(Verdict::plain(Outcome::Draw)),
        };
        Some(Verdict { outcome: Outcome::Win(winner), margin: Some(lead.abs()), ending: None })
    }

    /// The result on the board, if the game is over.
    pub(crate) fn of(position: &Position) -> Option<Verdict> {
        match (position, position.outcome()?) {
            (Position::Reversi(position), _) => Verdict::from_lead(position.score().into()),
            (Position::Connect6(_), outcome) => Some(Verdict::plain(outcome)),
        }
    }

    /// Black's lead, where it is known.
    pub(crate) fn lead(self) -> Option<f64> {
        match self.outcome {
            Outcome::Win(Colour::Black) => self.margin,
            Outcome::Win(Colour::White) => self.margin.map(|margin| -margin),
            Outcome::Draw => Some(0.0),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome::Win(winner) = self.outcome else { return f.write_str("Draw") };
        write!(f, "{} wins", winner.title())?;
        match (self.ending, self.margin) {
            (Some(Ending::Resignation), _) => f.write_str(" by resignation"),
            (Some(Ending::Time), _) => f.write_str(" on time"),
            (Some(Ending::Forfeit), _) => f.write_str(" by forfeit"),
            (None, Some(margin)) => write!(f, " by {margin}"),
            (None, None) => Ok(()),
        }
    }
}
