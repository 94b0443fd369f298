//! XBoard's thinking output, and its analyze mode, which searches whenever no line waits.

use std::time::Duration;

use crate::base::{Colour, Move};
use crate::engine::Goal;
use crate::game::Position;
use crate::protocol::call::Call;
use crate::protocol::dialects::edax_common::notation;
use crate::protocol::failure::Failure;
use crate::protocol::level::{self, DepthTarget};
use crate::protocol::output::Output;
use crate::search::{Certainty, Limits, Line, Report};

/// The analysis of one position. Every line of input ends its search, and the next search takes it up again.
pub struct BackgroundAnalysis {
    position: Position,
    best: Option<Line>,
    nodes: u64,
    elapsed: Duration,
    is_finished: bool,
}

impl BackgroundAnalysis {
    pub fn new(position: Position) -> BackgroundAnalysis {
        BackgroundAnalysis { position, best: None, nodes: 0, elapsed: Duration::ZERO, is_finished: false }
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best.as_ref().map(|line| line.moves[0])
    }

    /// The reply to XBoard's status request, `.`. The search does not tell how many root moves are left, so that field
    /// is always 0.
    pub fn status(&self) -> String {
        let (depth, moves) = (self.best.as_ref().map_or(0, |line| line.depth), self.position.legal_moves().len());
        format!("stat01: {} {} {depth} 0 {moves}", self.elapsed.as_millis() / 10, self.nodes)
    }

    /// Searches the session's position until the next line of input. A changed position starts afresh.
    pub fn resume(&mut self, call: &mut Call<'_, '_>, target: Option<DepthTarget>) -> Result<(), Failure> {
        let (position, stop) = (*call.session.position(), &call.interrupts.next_line);
        if self.position != position {
            *self = BackgroundAnalysis::new(position);
        }
        if self.is_finished || position.outcome().is_some() {
            return Ok(());
        }
        let progress =
            |line: &Line| (line.depth, level::percent(line.certainty), line.certainty != Certainty::Estimate);
        // A resumed search repeats its early iterations, which are not shown again.
        let show = |output: &mut Output<'_>, report: &Report| {
            let line = &report.lines[0];
            if self.best.as_ref().is_none_or(|shown| progress(shown) < progress(line)) {
                output.line(&thinking_line(&position, line, self.elapsed + report.elapsed, self.nodes + report.nodes));
                self.best = Some(line.clone());
            }
        };
        let report = call.search(target, stop, show, |session, hooks| {
            let limits = Limits { depth: session.options().limits().depth, ..Limits::default() };
            session.search(&position, Goal::Analyze(1), limits, hooks)
        })?;
        (self.nodes, self.elapsed) = (self.nodes + report.nodes, self.elapsed + report.elapsed);
        self.is_finished = !stop.is_stopped();
        Ok(())
    }
}

/// XBoard's thinking output: `DEPTH CENTIDISCS CENTISECONDS NODES PV`.
pub fn thinking_line(position: &Position, line: &Line, elapsed: Duration, nodes: u64) -> String {
    let moves: Vec<_> = notation::line_names(&line.moves, position.side(), Colour::White).collect();
    format!("{} {} {} {nodes} {}", line.depth, line.score.centidiscs(), elapsed.as_millis() / 10, moves.join(" "))
}
