//! The session's searches. They run on the caller's thread, and another thread can stop them.

use std::time::Duration;

use super::Session;
use crate::base::{Colour, GameKind, Move};
use crate::engine::{Goal, Proved, Search, SearchError};
use crate::game::Position;
use crate::search::{Level, Limits, Report, StopToken, TimeBudget};

/// Pondering ends after this long, since the opponent has probably walked away.
const PONDER_TIME: Duration = Duration::from_secs(600);

/// The token that stops a search, and the callback that gets its progress reports.
pub struct SearchHooks<'a> {
    pub stop: &'a StopToken,
    pub progress: &'a mut dyn FnMut(&Report),
}

impl Session {
    /// Searches any position. The report has at least one line.
    pub fn search(
        &mut self,
        position: &Position,
        goal: Goal,
        limits: Limits,
        hooks: SearchHooks<'_>,
    ) -> Result<Report, SearchError> {
        self.engine.think_with_listener(position, Search::new(goal).limits(limits).stop(hooks.stop), hooks.progress)
    }

    /// The best `lines` turns within the options' limits.
    pub fn analyze(&mut self, lines: usize, hooks: SearchHooks<'_>) -> Result<Report, SearchError> {
        let position = *self.position();
        self.search(&position, Goal::Analyze(lines), self.options.limits(), hooks)
    }

    /// Solves the position. Reversi ignores the options' limits, since only a finished search gives an answer.
    pub fn solve(&mut self, hooks: SearchHooks<'_>) -> Result<Report, SearchError> {
        let position = *self.position();
        let limits = match position.kind() {
            GameKind::Reversi => Limits::default(),
            GameKind::Connect6 => self.options.limits(),
        };
        self.search(&position, Goal::Solve, limits, hooks)
    }

    /// Solves a Connect6 position, and gives the proof tree too.
    pub fn prove(&mut self, hooks: SearchHooks<'_>) -> Result<Proved, SearchError> {
        let search = Search::new(Goal::Solve).limits(self.options.limits());
        let (report, win) = self.engine.search(self.game.position(), search.stop(hooks.stop), hooks.progress)?;
        Ok((report, win.map(|win| win.to_record(&self.game, u32::MAX))))
    }

    /// The number of leaves `depth` moves ahead, or `None` if the count was stopped.
    pub fn perft(&mut self, depth: u32, stop: &StopToken) -> Result<Option<u64>, SearchError> {
        self.engine.perft(self.game.position(), depth, stop)
    }

    /// Chooses the turn of `colour`, or of the side to move, and does not play it.
    pub fn choose(&mut self, colour: Option<Colour>, hooks: SearchHooks<'_>) -> Result<Report, SearchError> {
        let position = self.position_for(colour)?;
        if let Some((_, line)) = self.planned.as_ref().filter(|(planned_for, _)| *planned_for == position) {
            return Ok(Report { lines: vec![line.clone()], ..Report::default() });
        }
        let report = self.search(&position, Goal::Choose, self.time_as_nodes(self.move_limits(&position)), hooks)?;
        self.ponder_position = position.after(report.lines[0].turn());
        Ok(report)
    }

    /// Chooses a turn, plays up to `max_moves` of its moves and charges the clock.
    pub fn generate(
        &mut self,
        colour: Option<Colour>,
        max_moves: usize,
        hooks: SearchHooks<'_>,
    ) -> Result<Vec<Move>, SearchError> {
        let started = self.engine.clock.start();
        let mover = self.position_for(colour)?.side();
        let Report { mut lines, nodes, .. } = self.choose(colour, hooks)?;
        let mut line = lines.swap_remove(0);
        let moves: Vec<Move> = line.moves.drain(..line.turn_length.min(max_moves)).collect();
        line.turn_length -= moves.len();
        self.play(Some(mover), &moves).map_err(|_| SearchError::Internal)?;
        let increment = if line.turn_length == 0 { self.options.increment } else { Duration::ZERO };
        let spent = self.node_time().map_or_else(|| started.elapsed(), |time_of| time_of(nodes));
        self.clocks.charge(mover, spent + self.options.margin, increment);
        self.planned = (line.turn_length > 0).then_some((*self.position(), line));
        Ok(moves)
    }

    /// Fills the transposition table while the opponent thinks, if the options ask for that.
    pub fn ponder(&mut self, stop: &StopToken) {
        let position = *self.position();
        let wanted = self.options.ponder && self.options.settings.level == Level::Max;
        if !wanted || self.ponder_position != Some(position) || stop.is_stopped() {
            return;
        }
        let hooks = SearchHooks { stop, progress: &mut |_| {} };
        if let Ok(report) = self.search(&position, Goal::Analyze(1), Limits::movetime(PONDER_TIME), hooks) {
            log::debug!("pondered {} nodes", report.nodes);
        }
        if !stop.is_stopped() {
            self.ponder_position = None;
        }
    }

    /// The position in which `colour` moves, after the other side's forced pass if need be.
    fn position_for(&self, colour: Option<Colour>) -> Result<Position, SearchError> {
        let position = *self.position();
        match position.outcome() {
            Some(outcome) => Err(SearchError::GameOver(outcome)),
            None if colour.is_none_or(|colour| colour == position.side()) => Ok(position),
            None => position.after(&[Move::Pass]).ok_or(SearchError::OutOfTurn(position.side())),
        }
    }

    /// Turns a time limit into a node limit, if time is measured in nodes.
    fn time_as_nodes(&self, limits: Limits) -> Limits {
        let Some((rate, time)) = self.node_rate.zip(limits.time) else { return limits };
        let nodes = (time.target.as_secs_f64() * f64::from(rate.get())) as u64;
        Limits { time: None, nodes: Some(limits.nodes.map_or(nodes, |limit| limit.min(nodes))), ..limits }
    }

    pub(super) fn move_limits(&self, position: &Position) -> Limits {
        let Some(clock) = self.clocks.budget(position, self.options.margin, self.options.increment) else {
            return self.options.limits();
        };
        let limits = self.options.limits_with(clock);
        let cap = limits.time.map_or(Duration::MAX, |time| time.maximum);
        Limits { time: Some(TimeBudget { target: clock.target.min(cap), maximum: clock.maximum.min(cap) }), ..limits }
    }
}
