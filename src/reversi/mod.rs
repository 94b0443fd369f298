//! Reversi: rules, evaluation and search.

mod board;
mod position;

pub use position::Position;

use crate::search::{Certainty, Context, CpuPath, Line, Report, Score, Watch};

/// The Reversi player.
#[derive(Default)]
pub struct Player {}

impl Player {
    pub fn load(&mut self, frame: crate::base::datafile::Frame) -> Result<(), crate::base::datafile::DataError> {
        Err(frame.wrong_kind("weights or a book"))
    }

    pub fn choose(&self, position: &Position, context: &mut Context<'_>) -> Report {
        self.analyze(position, 1, context)
    }

    pub fn analyze(&self, position: &Position, lines: usize, context: &mut Context<'_>) -> Report {
        let mut moves = position.legal_moves();
        moves.sort_by_key(|m| std::cmp::Reverse(m.point().map_or(0, |p| position.flip_count(p))));
        let line = |m| Line {
            moves: vec![m],
            turn_length: 1,
            score: Score::Centidiscs(0),
            certainty: Certainty::Estimate,
            depth: 1,
        };
        let report = Report { lines: moves.into_iter().take(lines).map(line).collect(), ..Report::default() };
        (context.progress)(&report);
        report
    }

    pub fn solve(&self, position: &Position, context: &mut Context<'_>) -> Report {
        self.analyze(position, 1, context)
    }
}

pub fn perft(position: &Position, depth: u32, cpu: CpuPath, watch: &Watch) -> Option<u64> {
    if depth == 0 || position.outcome().is_some() {
        return Some(1);
    }
    if depth > 2 && watch.poll(0) {
        return None;
    }
    position
        .legal_moves()
        .into_iter()
        .map(|m| {
            let mut next = *position;
            next.play(m).ok()?;
            perft(&next, depth - 1, cpu, watch)
        })
        .sum()
}
