//! Scores of both games on one scale, so that they can be compared and subtracted.

use std::fmt;

use crate::search::{Certainty, Line, Score};

/// A score for the side that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The score.
    pub score: Score,
    /// Whether it is proved.
    pub is_exact: bool,
}

impl Evaluation {
    /// The score of a line.
    pub fn of(line: &Line) -> Evaluation {
        Evaluation { score: line.score, is_exact: line.certainty == Certainty::Exact }
    }

    /// The negamax step: this score as the opponent had it on the turn that led here.
    pub(crate) fn for_previous_mover(self) -> Evaluation {
        let score = match self.score {
            Score::Centidiscs(value) => Score::Centidiscs(-value),
            Score::Points(value) => Score::Points(-value),
            Score::WinIn(turns) => Score::LossIn(turns),
            Score::LossIn(turns) => Score::WinIn(turns + 1),
        };
        Evaluation { score, ..self }
    }

    /// The lead in discs, or in Connect6 the chance of winning in percentage points above 50. An estimate stays within
    /// ±49, so that a forced win or loss, at ±50, is beyond any.
    pub fn lead(self) -> f64 {
        match self.score {
            Score::Centidiscs(value) => f64::from(value) / 100.0,
            Score::Points(value) => (100.0 / (1.0 + (f64::from(value) / -100.0).exp()) - 50.0).clamp(-49.0, 49.0),
            Score::WinIn(_) => 50.0,
            Score::LossIn(_) => -50.0,
        }
    }

    /// The number for JSON and tables: the lead in discs, or in Connect6 the chance of winning from 0 to 100.
    pub fn number(self) -> f64 {
        self.lead() + if matches!(self.score, Score::Centidiscs(_)) { 0.0 } else { 50.0 }
    }

    /// Connect6: the turns to a forced win, negative for a loss.
    pub fn win_in(self) -> Option<i64> {
        match self.score {
            Score::WinIn(turns) => Some(i64::from(turns)),
            Score::LossIn(turns) => Some(-i64::from(turns)),
            Score::Centidiscs(_) | Score::Points(_) => None,
        }
    }

    /// Whether this is the better score. All forced wins count as equal, however long.
    pub fn beats(self, other: Evaluation) -> bool {
        self.lead() > other.lead()
    }

    /// 1 when clearly ahead, -1 when clearly behind, otherwise 0. A clear lead is 1 disc if exact, 2 discs if
    /// estimated, or in Connect6 a 75% chance of winning.
    pub fn advantage(self) -> i8 {
        let clear = match self.score {
            Score::Centidiscs(_) if self.is_exact => 1.0,
            Score::Centidiscs(_) => 2.0,
            _ => 25.0,
        };
        i8::from(self.lead() >= clear) - i8::from(self.lead() <= -clear)
    }

    /// Whether a win is proved.
    pub fn is_forced_win(self) -> bool {
        self.is_exact && self.lead() > 0.0
    }

    /// Whether a loss is proved.
    pub fn is_forced_loss(self) -> bool {
        self.is_exact && self.lead() < 0.0
    }
}

/// `+4` when exact and `+3.7` when not; in Connect6 `62%`, `win in 3`, or `loss in 2?` if unproved.
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubt = if self.is_exact { "" } else { "?" };
        f.pad(&match self.score {
            Score::Centidiscs(_) => format!("{:+.*}", usize::from(!self.is_exact), self.lead()),
            Score::Points(_) if self.is_exact => "draw".to_owned(),
            Score::Points(_) => format!("{:.0}%", self.lead() + 50.0),
            Score::WinIn(turns) => format!("win in {turns}{doubt}"),
            Score::LossIn(turns) => format!("loss in {turns}{doubt}"),
        })
    }
}
