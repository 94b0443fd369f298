//! One move's scores, and what they mean.

use std::ops::Range;

use super::{Evaluation, Theory};
use crate::analysis::Hashes;
use crate::base::{Colour, GameKind, Move};
use crate::game::Position;
use crate::record::cell_name;
use crate::search::{Line, Score};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    /// What it is called to lose so many discs, or Connect6 percentage points, on this board.
    pub fn of(loss: f64, position: &Position) -> Option<Mark> {
        let limits = match position.kind() {
            GameKind::Reversi => [12.0, 6.0, 2.0].map(|discs| discs * (position.size() as f64 / 8.0).max(1.0)),
            GameKind::Connect6 => [35.0, 20.0, 10.0],
        };
        let marks = [Mark::Blunder, Mark::Mistake, Mark::Inaccuracy];
        marks.into_iter().zip(limits).find(|&(_, limit)| loss >= limit).map(|(mark, _)| mark)
    }

    pub fn name(self) -> &'static str {
        match self {
            Mark::Inaccuracy => "inaccuracy",
            Mark::Mistake => "mistake",
            Mark::Blunder => "blunder",
        }
    }
}

/// A Reversi move or a Connect6 turn.
#[derive(Clone, Debug)]
pub struct Turn {
    /// From 1.
    pub number: usize,
    pub colour: Colour,
    /// Its places in the game's history.
    pub plies: Range<usize>,
    pub played: Vec<Move>,
    pub before: Position,
    pub after: Position,
    pub score: Evaluation,
    pub best: Evaluation,
    /// The best line, unless the move played was as good.
    pub better: Option<Line>,
    /// Why it counts as best, whatever the search found.
    pub theory: Option<Theory>,
}

impl Turn {
    pub fn name(&self, moves: &[Move]) -> String {
        moves.iter().map(|&played| cell_name(self.after.kind(), played)).collect::<Vec<_>>().join(" ")
    }

    pub fn best_moves(&self) -> &[Move] {
        self.better.as_ref().map_or(&self.played, Line::turn)
    }

    /// Whether `line` starts with this turn, or with a mirror image of it.
    pub(super) fn starts(&self, line: &Line) -> bool {
        let is_image = |after: Position| Hashes::of(&after).key() == Hashes::of(&self.after).key();
        // A record may end after the first stone of a turn.
        self.played.iter().all(|stone| line.turn().contains(stone))
            || self.before.after(line.turn()).is_some_and(is_image)
    }

    pub(super) fn excuse(&mut self, theory: Theory) {
        self.best = Evaluation { is_exact: self.is_exact(), ..self.score };
        (self.better, self.theory) = (None, Some(theory));
    }

    /// Whether the player had a say in it.
    pub fn is_chosen(&self) -> bool {
        self.theory != Some(Theory::Prescribed)
    }

    pub fn is_exact(&self) -> bool {
        self.score.is_exact && self.best.is_exact
    }

    /// In discs, or in Connect6 in percentage points.
    pub fn loss(&self) -> f64 {
        self.best.lead() - self.score.lead()
    }

    /// Empty when nothing to speak of was lost.
    pub fn loss_text(&self) -> String {
        let decimals = usize::from(self.after.kind() == GameKind::Reversi && !self.is_exact());
        let text = format!("{:.decimals$}", self.loss());
        if text.trim_matches(['0', '.']).is_empty() { String::new() } else { text }
    }

    pub fn black_lead(&self, value: Evaluation) -> f64 {
        // Subtracting from zero never gives a negative zero.
        if self.colour == Colour::Black { value.lead() } else { 0.0 - value.lead() }
    }

    pub fn mark(&self) -> Option<Mark> {
        Mark::of(self.loss(), &self.before)
    }

    pub fn missed_win(&self) -> bool {
        self.best.is_forced_win() && self.score.lead() < self.best.lead() && !self.score.is_forced_win()
    }

    pub fn allowed_win(&self) -> bool {
        let had_a_defence = match self.best.score {
            Score::Centidiscs(value) => value >= 0,
            score => !matches!(score, Score::LossIn(_)),
        };
        self.score.is_forced_loss() && had_a_defence
    }
}
