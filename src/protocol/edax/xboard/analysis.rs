//! XBoard's thinking output, and its analyze mode, which searches whenever no line waits.

use std::time::Duration;

use crate::base::{Colour, Move};
use crate::engine::Goal;
use crate::game::Position;
use crate::protocol::call::Call;
use crate::protocol::edax::{level, text};
use crate::protocol::failure::Failure;
use crate::protocol::output::Output;
use crate::search::{Certainty, Limits, Line, Report};

/// The analysis of one position. Every line of input ends its search, and the next search takes it up again.
#[derive(Clone, Debug)]
pub struct Analysis {
    position: Position,
    best: Option<Line>,
    nodes: u64,
    elapsed: Duration,
    is_finished: bool,
}

impl Analysis {
    pub fn new(position: Position) -> Analysis {
        Analysis { position, best: None, nodes: 0, elapsed: Duration::ZERO, is_finished: false }
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best.as_ref().map(|line| line.moves[0])
    }

    /// The reply to `.`. The search does not tell how many of the moves are left, so none are.
    pub fn status(&self) -> String {
        let (depth, moves) = (self.best.as_ref().map_or(0, |line| line.depth), self.position.legal_moves().len());
        format!("stat01: {} {} {depth} 0 {moves}", self.elapsed.as_millis() / 10, self.nodes)
    }
}

pub fn thinking(position: &Position, line: &Line, elapsed: Duration, nodes: u64) -> String {
    let moves: Vec<_> = text::line_names(&line.moves, position.side(), Colour::White).collect();
    format!("{} {} {} {nodes} {}", line.depth, line.score.centidiscs(), elapsed.as_millis() / 10, moves.join(" "))
}

/// In analyze mode, searches until the next line of input.
pub fn resume(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let position = *call.session.position();
    let Some(earlier) = call.hosts.xboard.analysis.clone() else { return Ok(()) };
    let mut analysis = if earlier.position == position { earlier } else { Analysis::new(position) };
    if !analysis.is_finished && position.outcome().is_none() {
        let (reach, stop) = (super::reach(call), &call.interrupts.next_line);
        let Analysis { best, nodes, elapsed, .. } = &mut analysis;
        let progress =
            |line: &Line| (line.depth, level::percent(line.certainty), line.certainty != Certainty::Estimate);
        let show = |output: &mut Output<'_>, report: &Report| {
            let line = &report.lines[0];
            if best.as_ref().is_none_or(|shown| progress(shown) < progress(line)) {
                output.line(&thinking(&position, line, *elapsed + report.elapsed, *nodes + report.nodes));
                *best = Some(line.clone());
            }
        };
        let report = call.search(reach, stop, show, |session, control| {
            let limits = Limits { depth: session.options().limits().depth, ..Limits::default() };
            session.search(&position, Goal::Analyze(1), limits, control)
        })?;
        (*nodes, *elapsed) = (*nodes + report.nodes, *elapsed + report.elapsed);
        analysis.is_finished = !stop.is_stopped();
    }
    call.hosts.xboard.analysis = Some(analysis);
    Ok(())
}
