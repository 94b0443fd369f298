//! The moves that a parser found, and their replay under the rules.

use std::ops::Range;

use super::error::Fault;
use super::{Hint, Record, cell_name};
use crate::base::{Colour, GameKind, Move, RuleError};
use crate::game::{Game, Position};

/// A move that has not been checked yet.
#[derive(Clone, Debug)]
pub struct Step {
    pub colour: Option<Colour>,
    pub played: Move,
    /// Where the game's text spells it.
    pub span: Range<usize>,
}

impl Step {
    /// A move that is spelled `word`, a slice of `text`.
    pub fn new(colour: Option<Colour>, played: Move, text: &str, word: &str) -> Step {
        let at = nom::Offset::offset(text, word);
        Step { colour, played, span: at..at + word.len() }
    }
}

pub struct Script {
    pub steps: Vec<Step>,
    /// Each after so many steps, in order.
    comments: Vec<(usize, String)>,
}

impl Default for Script {
    /// With room for a whole game of the usual size.
    fn default() -> Script {
        Script::new(Vec::with_capacity(64))
    }
}

impl Script {
    pub fn new(steps: Vec<Step>) -> Script {
        Script { steps, comments: Vec::new() }
    }

    /// Adds a comment on the latest step.
    pub fn comment(&mut self, text: impl Into<String>) {
        self.comments.push((self.steps.len(), text.into()));
    }

    /// Plays the moves from `start`. A fault quotes `text`, or spells the move if that is empty.
    pub fn replay(&self, start: Position, text: &str) -> Result<Record, Fault> {
        let mut record = Record::new(Game::from_position(start));
        // A few passes may have been left out.
        record.game.reserve(if self.steps.is_empty() { 0 } else { self.steps.len() + 4 });
        let mut comments = self.comments.iter().peekable();
        for index in 0..=self.steps.len() {
            while let Some((_, comment)) = comments.next_if(|(steps, _)| *steps == index) {
                record.add_comment(record.game.history().len(), comment);
            }
            if let Some(step) = self.steps.get(index)
                && let Err(error) = record.game.play_as(step.colour, step.played)
                && !self.is_harmless(index, error, &record.game)
            {
                return Err(refusal(step, error, &record.game, text));
            }
        }
        Ok(record)
    }

    /// Programs write passes after the end, and finish the turn in which a six was made.
    fn is_harmless(&self, index: usize, error: RuleError, game: &Game) -> bool {
        let ends_the_winning_turn = || {
            game.kind() == GameKind::Connect6
                && index + 1 == self.steps.len()
                && game.history().last().is_some_and(|last| last.colour == game.position().side())
        };
        error == RuleError::GameOver && (self.steps[index].played == Move::Pass || ends_the_winning_turn())
    }

    /// Plays the moves as Reversi on the size that they fit. A fault is the one that comes latest.
    pub fn replay_reversi(&self, hint: Hint, text: &str) -> Result<Record, Fault> {
        let on = |size| self.replay(start(GameKind::Reversi, size, 0)?, text);
        let mut sizes = reversi_sizes(&self.steps).filter(|_| hint.size.is_none());
        on(sizes.next().or(hint.size).unwrap_or(GameKind::Reversi.default_size())).or_else(|fault| {
            match sizes.next().map(on) {
                Some(Ok(record)) => Ok(record),
                Some(Err(later)) if later.at > fault.at => Err(later),
                _ => Err(fault),
            }
        })
    }
}

/// The Reversi sizes on which the first move is legal, the likeliest first. Most first moves
/// fit two: f5 opens 8×8 and 12×12.
pub fn reversi_sizes(steps: &[Step]) -> impl Iterator<Item = usize> + use<> {
    let first = steps.first().and_then(|step| step.played.point());
    let nearer = first.filter(|point| point.column.abs_diff(point.row) == 1).map(|point| point.column.min(point.row));
    let [small, large] = nearer.map_or([0, 0], |nearer| [usize::from(nearer) * 2, usize::from(nearer) * 2 + 4]);
    (if large == 8 { [large, small] } else { [small, large] })
        .into_iter()
        .filter(|&size| GameKind::Reversi.check_size(size).is_ok())
}

/// The start position, or a fault `at` the place that gave the size.
pub fn start(kind: GameKind, size: usize, at: usize) -> Result<Position, Fault> {
    Position::new(kind, size).map_err(|error| Fault::new(at, format!("the size is {size}, but {error}")))
}

fn refusal(step: &Step, error: RuleError, game: &Game, text: &str) -> Fault {
    let number = game.history().iter().filter(|ply| ply.played != Move::Pass).count() + 1;
    let spelled = text.get(step.span.clone()).filter(|word| !word.is_empty());
    let name = match (spelled, step.played) {
        (Some(word), _) => format!(", {},", word.replace(char::is_control, " ")),
        (None, Move::Place(point)) if !point.is_on_board(26) => String::new(),
        (None, played) => format!(", {},", cell_name(game.kind(), played)),
    };
    Fault::new(step.span.start, format!("move {number}{name} {error}"))
}
