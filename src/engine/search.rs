//! Runs a search or a perft, on the engine's own stack.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Engine, Goal, Search, SearchError};
use crate::base::{GameKind, Point};
use crate::book::Turn;
use crate::connect6::proof::ForcedWin;
use crate::game::Position;
use crate::search::{
    Limits, OutOfMemory, Report, Score, ScoreWindow, SearchContext, StopToken, TimeManager, TranspositionTable,
};
use crate::system::memory::HUGE_PAGE;
use crate::{connect6, reversi};

impl Engine {
    /// Searches on the calling thread. The report has a legal line however early the search ends.
    ///
    /// # Errors
    /// When the game is over, or the search's memory cannot be allocated.
    pub fn think(&mut self, position: &Position, search: Search<'_>) -> Result<Report, SearchError> {
        self.think_with_listener(position, search, &mut |_| {})
    }

    /// As [`Engine::think`], and also reports progress to `listener`. Unlike the callback in `search`, it need not be
    /// `Send`, so it can write to a client.
    pub(crate) fn think_with_listener(
        &mut self,
        position: &Position,
        search: Search<'_>,
        listener: &mut dyn FnMut(&Report),
    ) -> Result<Report, SearchError> {
        self.search(position, search, listener).map(|(report, _)| report)
    }

    /// As [`Engine::think_with_listener`], with the win that a Connect6 `solve` has proved.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        search: Search<'_>,
        listener: &mut dyn FnMut(&Report),
    ) -> Result<(Report, Option<ForcedWin>), SearchError> {
        SearchError::check_not_over(position)?;
        let Search { goal, limits, window, excluded, stop, mut progress } = search;
        let time_manager = TimeManager::new(limits, stop, &self.clock);
        let progress = &mut |report: &Report| {
            progress(report);
            listener(report);
        };
        self.guarded(|engine| {
            if let Some(line) = (goal == Goal::Choose).then(|| engine.book_turn(position, limits)).flatten() {
                return Ok((Report { lines: vec![line], ..Report::default() }, None));
            }
            let (report, win) = engine.dispatch(position, goal, window, excluded, &time_manager, progress)?;
            if report.best().is_some() || !excluded.is_empty() { Ok((report, win)) } else { Err(SearchError::Internal) }
        })
    }

    /// Calls `found` with the index of each Reversi position, each of its moves, and that move's score at `depth`. The
    /// positions must be of one size. A stopped search leaves some out.
    pub(crate) fn score_moves(
        &mut self,
        positions: &[Position],
        depth: u32,
        stop: &StopToken,
        found: &mut dyn FnMut(usize, Point, Score),
    ) -> Result<(), SearchError> {
        let Some(first) = positions.first() else { return Ok(()) };
        let time_manager = &TimeManager::new(Limits::depth(depth), stop.clone(), &self.clock);
        let positions = Position::of_reversi(positions);
        self.guarded(|engine| {
            engine.prepare_table(first)?;
            let table = engine.table.as_mut().ok_or(SearchError::Internal)?;
            engine.reversi.score_moves(&positions, engine.settings.cpu, table, time_manager, found);
            Ok(())
        })
    }

    /// Perft: counts the leaves `depth` moves ahead, or gives `None` if it is stopped first. A pass or a Connect6 stone
    /// is a move, and a finished game is one leaf.
    ///
    /// ```
    /// # use flipsix::*;
    /// let start = Position::new(GameKind::Reversi, 8)?;
    /// assert_eq!(Engine::default().perft(&start, 6, &StopToken::default())?, Some(8200));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the search's stack cannot be allocated.
    pub fn perft(&mut self, position: &Position, depth: u32, stop: &StopToken) -> Result<Option<u64>, SearchError> {
        let (cpu, time_manager) = (self.settings.cpu, &TimeManager::new(Limits::default(), stop.clone(), &self.clock));
        self.guarded(|_| match position {
            Position::Reversi(position) => Ok(reversi::perft(position, depth, cpu, time_manager)),
            Position::Connect6(position) => Ok(connect6::perft(position, depth, cpu, time_manager)),
        })
    }

    /// Runs `work` on the engine's own search stack. A panic becomes `SearchError::Internal`, so that the client gets
    /// one failed reply and can play on.
    pub(super) fn guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Engine) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let mut stack = std::mem::take(&mut self.stack);
        let result = stack.run(|| catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or(Err(SearchError::Internal)));
        self.stack = stack;
        if matches!(result, Ok(Err(SearchError::Internal))) {
            self.clear();
        }
        result.unwrap_or(Err(SearchError::NoStack))
    }

    /// Allocates the transposition table for this position's game and size, unless the engine has that one.
    pub(super) fn prepare_table(&mut self, position: &Position) -> Result<(), OutOfMemory> {
        let board = (position.kind(), position.size());
        if self.table_board.is_some_and(|stored| stored != board) {
            self.clear();
        }
        let table = match &mut self.table {
            Some(table) => table,
            empty => empty.insert(TranspositionTable::new(self.settings.hash_mib)?),
        };
        if self.table_board.replace(board).is_none() && position.kind() == GameKind::Connect6 {
            table.shrink(connect6::Player::TABLE_DIVISOR);
        }
        Ok(())
    }

    /// Faults in the part of the transposition table that a search within `limits` will use, if the table can be had.
    pub(crate) fn prefault_table(&mut self, position: &Position, limits: Limits) {
        if let (Ok(()), Some(table)) = (self.prepare_table(position), &mut self.table) {
            table.prefault(table_bytes(position, limits, self.settings.threads));
        }
    }

    /// Prepares the transposition table for a search. Returns its context, and the two games' players.
    pub(super) fn start_search<'a>(
        &'a mut self,
        position: &Position,
        time_manager: &'a TimeManager,
        progress: &'a mut dyn FnMut(&Report),
    ) -> Result<(SearchContext<'a>, &'a mut reversi::Player, &'a mut connect6::Player), OutOfMemory> {
        self.prepare_table(position)?;
        let Engine { table: Some(table), settings, workers, random, reversi, connect6, .. } = self else {
            unreachable!("it was prepared")
        };
        table.reserve(table_bytes(position, time_manager.limits(), settings.threads));
        table.next_search();
        Ok((SearchContext { settings, table, workers, time_manager, random, progress }, reversi, connect6))
    }

    /// Runs the search that fits the game and the goal.
    fn dispatch(
        &mut self,
        position: &Position,
        goal: Goal,
        window: Option<ScoreWindow>,
        excluded: &[Turn],
        time_manager: &TimeManager,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<(Report, Option<ForcedWin>), OutOfMemory> {
        let (ref mut context, reversi, connect6) = self.start_search(position, time_manager, progress)?;
        let ends = excluded.iter().filter_map(|turn| Some([turn.first()?.point()?, turn.last()?.point()?]));
        let report = match (position, goal) {
            (Position::Reversi(position), _) if !excluded.is_empty() => {
                reversi.best_other(position, ends.map(|[point, _]| point), context)
            }
            (Position::Connect6(position), _) if !excluded.is_empty() => connect6.best_other(position, ends, context),
            (Position::Reversi(position), _) if window.is_some() => {
                reversi.search_in_window(position, window, goal == Goal::Solve, context)
            }
            (Position::Reversi(position), Goal::Choose) => reversi.choose(position, context),
            (Position::Reversi(position), Goal::Analyze(lines)) => reversi.analyze(position, lines.max(1), context),
            (Position::Reversi(position), Goal::Solve) => reversi.solve(position, context),
            (Position::Connect6(position), Goal::Choose) => connect6.choose(position, context),
            (Position::Connect6(position), Goal::Analyze(lines)) => connect6.analyze(position, lines.max(1), context),
            (Position::Connect6(position), Goal::Solve) => return Ok(connect6.solve(position, context)),
        };
        Ok((report, None))
    }
}

/// An estimate of the transposition table bytes that a whole game can fill, if each search has these limits.
/// `usize::MAX` in Reversi if neither time nor nodes are limited, and the position is not a short endgame.
fn table_bytes(position: &Position, limits: Limits, threads: usize) -> usize {
    const BYTES_PER_NODE: u128 = 64;
    const BYTES_PER_MICROSECOND: u128 = 512;
    if position.kind() == GameKind::Connect6 {
        return HUGE_PAGE * threads;
    }
    let by_time = limits.time.map(|time| time.maximum.as_micros() * BYTES_PER_MICROSECOND * threads as u128);
    let by_nodes = limits.nodes.map(|nodes| u128::from(nodes) * BYTES_PER_NODE);
    // A solve's tree about doubles with each empty cell. Past 24, its size varies too much to guess.
    let by_empties = match position {
        Position::Reversi(position) if position.empties() <= 24 => Some(1 << position.empties()),
        _ => None,
    };
    let least = [by_time, by_nodes, by_empties].into_iter().flatten().min();
    least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX).max(HUGE_PAGE)
}
