//! Connect6: rules, evaluation and search.

mod position;

pub use position::Position;

use crate::base::{Colour, Point};
use crate::search::{Certainty, Context, Line, Report, Score, Watch};

/// A six-cell window that its owner can complete in one turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threat {
    pub owner: Colour,
    /// The one or two empty cells that would complete it.
    pub gaps: Vec<Point>,
}

/// The threats of both sides, without repeats.
pub fn threats(_position: &Position) -> Vec<Threat> {
    Vec::new()
}

/// The Connect6 player.
#[derive(Default)]
pub struct Player {}

impl Player {
    pub fn load(&mut self, frame: crate::base::datafile::Frame) -> Result<(), crate::base::datafile::DataError> {
        Err(frame.wrong_kind("weights or a book"))
    }

    pub fn choose(&self, position: &Position, context: &mut Context<'_>) -> Report {
        self.analyze(position, 1, context)
    }

    pub fn analyze(&self, position: &Position, _lines: usize, context: &mut Context<'_>) -> Report {
        let mut moves = position.legal_moves();
        context.random.shuffle(&mut moves);
        moves.truncate(position.stones_left());
        let line =
            Line { turn_length: moves.len(), moves, score: Score::Points(0), certainty: Certainty::Estimate, depth: 1 };
        let report = Report { lines: vec![line], ..Report::default() };
        (context.progress)(&report);
        report
    }

    pub fn solve(&self, position: &Position, context: &mut Context<'_>) -> Report {
        self.analyze(position, 1, context)
    }
}

pub fn perft(position: &Position, depth: u32, watch: &Watch) -> Option<u64> {
    if depth == 0 || position.outcome().is_some() {
        return Some(1);
    }
    if depth == 1 {
        return Some(position.empties() as u64);
    }
    if watch.poll(0) {
        return None;
    }
    position
        .legal_moves()
        .into_iter()
        .map(|m| {
            let mut next = *position;
            next.play(m).ok()?;
            perft(&next, depth - 1, watch)
        })
        .sum()
}
