//! One move's scores, and what they mean.

use std::ops::Range;

use super::evaluation::Evaluation;
use crate::analysis::zobrist::SymmetricHash;
use crate::base::{Colour, GameKind, Move};
use crate::game::Position;
use crate::notation::Coordinates;
use crate::search::{Line, Score};

/// How bad a move is. On Reversi boards above 8×8 the thresholds grow with the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It loses at least 2 discs, or 10 percentage points.
    Inaccuracy,
    /// It loses at least 6 discs, or 20 percentage points.
    Mistake,
    /// It loses at least 12 discs, or 35 percentage points.
    Blunder,
}

impl Mark {
    /// The mark for a `loss` in discs, or in Connect6 in percentage points, on the board of `position`.
    pub fn of(loss: f64, position: &Position) -> Option<Mark> {
        let limits = match position.kind() {
            GameKind::Reversi => [12.0, 6.0, 2.0].map(|discs| discs * (position.size() as f64 / 8.0).max(1.0)),
            GameKind::Connect6 => [35.0, 20.0, 10.0],
        };
        let marks = [Mark::Blunder, Mark::Mistake, Mark::Inaccuracy];
        marks.into_iter().zip(limits).find(|&(_, limit)| loss >= limit).map(|(mark, _)| mark)
    }

    /// The name in reviews.
    pub fn name(self) -> &'static str {
        match self {
            Mark::Inaccuracy => "inaccuracy",
            Mark::Mistake => "mistake",
            Mark::Blunder => "blunder",
        }
    }
}

/// Why a turn is not blamed, whatever the search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theory {
    /// The players were given the opening, as in XOT.
    Prescribed,
    /// It is a book move, and the book scores it about as well as its best move.
    Book,
}

impl Theory {
    /// The name in reviews.
    pub fn name(self) -> &'static str {
        match self {
            Theory::Prescribed => "prescribed",
            Theory::Book => "book",
        }
    }
}

/// A Reversi move or a Connect6 turn, with its scores for the side that played it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The move number, from 1. Passes do not count.
    pub number: usize,
    /// Who played it.
    pub colour: Colour,
    /// Its indices in [`Game::moves`](crate::Game::moves).
    pub plies: Range<usize>,
    /// Its disc, or its stones.
    pub played: Vec<Move>,
    /// The position in which it was played.
    pub before: Position,
    /// The position that it led to.
    pub after: Position,
    /// The score of the turn played.
    pub score: Evaluation,
    /// The score of the best turn.
    pub best: Evaluation,
    /// The best line, unless the move played was as good.
    pub better: Option<Line>,
    /// Why it counts as best, whatever the search found.
    pub theory: Option<Theory>,
    /// The principal variation from `after`. Only a game's last turn has one.
    pub(super) continuation: Vec<Move>,
    /// How the texts about this turn name cells.
    pub(crate) coordinates: Coordinates,
}

impl Turn {
    /// The same turn, with its cells named in `coordinates`.
    pub(crate) fn in_coordinates(self, coordinates: Coordinates) -> Turn {
        Turn { coordinates, ..self }
    }

    /// Spells `moves` as transcripts of this game do.
    pub(crate) fn name(&self, moves: &[Move]) -> String {
        self.coordinates.on(&self.after).names(moves, " ")
    }

    /// The best turn, which may be the one played.
    pub fn best_moves(&self) -> &[Move] {
        self.better.as_ref().map_or(&self.played, Line::turn)
    }

    /// The opponent's best answer to a game's last turn. Empty if the opponent must pass, or is not to move.
    pub(crate) fn reply(&self) -> &[Move] {
        let can_reply = self.after.side() != self.colour && !self.after.must_pass();
        let length = if can_reply { self.after.moves_left_in_turn() } else { 0 };
        &self.continuation[..length.min(self.continuation.len())]
    }

    /// Whether it has a mark, or missed or allowed a forced win.
    pub(crate) fn is_error(&self) -> bool {
        self.mark().is_some() || self.missed_win() || self.allowed_win()
    }

    /// Whether `line` starts with this turn, or with a mirror image of it.
    pub(super) fn starts(&self, line: &Line) -> bool {
        let is_image = |after: Position| SymmetricHash::of(&after).key() == SymmetricHash::of(&self.after).key();
        // A record may end after the first stone of a turn.
        self.played.iter().all(|stone| line.turn().contains(stone))
            || self.before.after(line.turn()).is_some_and(is_image)
    }

    /// Clears this turn's loss by making it the best turn, and records `theory` as the reason.
    pub(super) fn accept_as(&mut self, theory: Theory) {
        self.best = Evaluation { is_exact: self.is_exact(), ..self.score };
        (self.better, self.theory) = (None, Some(theory));
    }

    /// Whether the player chose it, rather than being given the opening.
    pub fn is_chosen(&self) -> bool {
        self.theory != Some(Theory::Prescribed)
    }

    /// Whether both `score` and `best` are proved.
    pub fn is_exact(&self) -> bool {
        self.score.is_exact && self.best.is_exact
    }

    /// What the turn lost against the best, in discs, or in Connect6 in percentage points.
    pub fn loss(&self) -> f64 {
        self.best.lead() - self.score.lead()
    }

    /// The loss as a review prints it, or nothing if it rounds to zero.
    pub(crate) fn loss_text(&self) -> String {
        let decimals = usize::from(self.after.kind() == GameKind::Reversi && !self.is_exact());
        let text = format!("{:.decimals$}", self.loss());
        if text.trim_matches(['0', '.']).is_empty() { String::new() } else { text }
    }

    /// The lead that `value`, one of this turn's scores, means for Black.
    pub fn black_lead(&self, value: Evaluation) -> f64 {
        // `0.0 - x` rather than `-x`, so that an even score is not printed as `-0`.
        if self.colour == Colour::Black { value.lead() } else { 0.0 - value.lead() }
    }

    /// The mark that its loss earns, if any.
    pub fn mark(&self) -> Option<Mark> {
        Mark::of(self.loss(), &self.before)
    }

    /// Whether the player had a proved win, and this turn is not proved to win.
    pub fn missed_win(&self) -> bool {
        self.best.is_forced_win() && self.score.lead() < self.best.lead() && !self.score.is_forced_win()
    }

    /// Whether this turn is a proved loss, and the best one is not.
    pub fn allowed_win(&self) -> bool {
        let had_a_defence = match self.best.score {
            Score::Centidiscs(value) => value >= 0,
            score => !matches!(score, Score::LossIn(_)),
        };
        self.score.is_forced_loss() && had_a_defence
    }
}
