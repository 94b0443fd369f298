//! A request for a search, and the ways in which it can fail.

use std::time::Duration;

use crate::base::{Colour, Outcome};
use crate::book::Turn;
use crate::game::Position;
use crate::search::{Limits, OutOfMemory, Report, ScoreWindow, StopToken, TimeBudget};

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The turn to play, at the set [`Level`](crate::Level) and from the book if that is on. A
    /// forced move comes at once, with a rough score.
    Choose,
    /// MultiPV: this number of the best turns, at full strength and without the book. In Reversi, `usize::MAX`
    /// scores every move, mirror images get the same score, and an exact line reaches the end of the game.
    ///
    /// ```
    /// # use flipsix::*;
    /// let start = Position::new(GameKind::Reversi, 8)?;
    /// let report = Engine::default().think(&start, Search::new(Goal::Analyze(usize::MAX)).depth(4))?;
    /// assert_eq!(report.lines.len(), 4);
    /// assert!(report.lines.iter().all(|line| line.score == report.lines[0].score));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Analyze(usize),
    /// Reversi: the exact score, with a line to the end of the game. Connect6: a forced win. The best
    /// line is [`Certainty::Exact`](crate::Certainty::Exact) only if the proof was finished.
    ///
    /// ```
    /// # use flipsix::*;
    /// let report = Engine::default().think(&Position::new(GameKind::Reversi, 4)?, Search::new(Goal::Solve))?;
    /// assert_eq!((report.lines[0].score, report.lines[0].certainty), (Score::Centidiscs(-1000), Certainty::Exact));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// A Connect6 position may have no forced win to find, so give that search a limit.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Connect6, 19)?;
    /// game.play_text("J9 A0 A18 K9 L9 S0 S18 J10 J11 A9 S9")?;
    /// let report = Engine::default().think(game.position(), Search::new(Goal::Solve).nodes(100_000))?;
    /// assert!(matches!(report.lines[0].score, Score::WinIn(_)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Solve,
}

/// A goal with its limits, for [`Engine::think`](crate::Engine::think). The search ends at the
/// first limit that it reaches. With none it runs until it is stopped or has nothing left to find.
///
/// ```
/// # use flipsix::*;
/// # use std::time::Duration;
/// let search = Search::new(Goal::Analyze(3)).movetime(Duration::from_secs(5)).depth(4);
/// let report = Engine::default().think(&Position::new(GameKind::Reversi, 10)?, search)?;
/// assert_eq!(report.lines.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Search<'a> {
    pub(super) goal: Goal,
    pub(super) limits: Limits,
    pub(super) window: Option<ScoreWindow>,
    pub(super) excluded: &'a [Turn],
    pub(super) stop: StopToken,
    pub(super) progress: Box<dyn FnMut(&Report) + Send + 'a>,
}

impl<'a> Search<'a> {
    /// A search with no limit.
    pub fn new(goal: Goal) -> Search<'a> {
        Search {
            goal,
            limits: Limits::default(),
            window: None,
            excluded: &[],
            stop: StopToken::default(),
            progress: Box::new(|_| {}),
        }
    }

    /// Ends the search after `time`.
    pub fn movetime(mut self, time: Duration) -> Search<'a> {
        self.limits.time = Some(TimeBudget::fixed(time));
        self
    }

    /// Ends the search at `depth`. In Reversi that counts plies, and a solve ignores it. In Connect6 it is a budget of
    /// work, not a number of turns: each step allows four times as much as the one before.
    pub fn depth(mut self, depth: u32) -> Search<'a> {
        self.limits.depth = Some(depth);
        self
    }

    /// Ends the search after about `nodes` nodes. On one thread, that gives the same result on every machine.
    ///
    /// ```
    /// # use flipsix::*;
    /// let start = Position::new(GameKind::Reversi, 8)?;
    /// let think = || Engine::default().think(&start, Search::new(Goal::Analyze(1)).nodes(5_000));
    /// assert_eq!(think()?.lines, think()?.lines);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn nodes(mut self, nodes: u64) -> Search<'a> {
        self.limits.nodes = Some(nodes);
        self
    }

    /// Replaces all of the limits, for example with a time from [`Clocks::budget`](crate::Clocks::budget).
    pub fn limits(self, limits: Limits) -> Search<'a> {
        Search { limits, ..self }
    }

    /// Sets the root's alpha-beta window, in a Reversi solve or an analysis of one line.
    pub(crate) fn window(self, window: ScoreWindow) -> Search<'a> {
        Search { window: Some(window), ..self }
    }

    /// Makes this an analysis of the best turn that is not one of `turns`, if there are any. They must include their
    /// mirror images, and leave some turn. In Connect6 the report may then have no line, or an excluded one.
    pub(crate) fn excluding(self, turns: &'a [Turn]) -> Search<'a> {
        Search { excluded: turns, ..self }
    }

    /// Ends the search when `token` is stopped, with the best that it has found so far.
    ///
    /// ```
    /// # use flipsix::*;
    /// let (start, stop) = (Position::new(GameKind::Reversi, 20)?, StopToken::default());
    /// let handle = stop.clone();
    /// let thinker = std::thread::spawn(move || Engine::default().think(&start, Search::new(Goal::Solve).stop(&stop)));
    /// handle.stop();
    /// assert_eq!(thinker.join().unwrap()?.lines[0].certainty, Certainty::Estimate);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stop(self, token: &StopToken) -> Search<'a> {
        Search { stop: token.clone(), ..self }
    }

    /// Calls `listener` after each finished iteration, on the thread that started the search. It is `Send` so that the
    /// whole request can be handed to another thread. If it panics, the search ends with [`SearchError::Internal`].
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut depths = Vec::new();
    /// let search = Search::new(Goal::Analyze(1)).depth(3).progress(|report| depths.push(report.lines[0].depth));
    /// Engine::default().think(&Position::new(GameKind::Reversi, 8)?, search)?;
    /// assert_eq!(depths, [1, 2, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn progress(self, listener: impl FnMut(&Report) + Send + 'a) -> Search<'a> {
        Search { progress: Box::new(listener), ..self }
    }
}

/// Why a search has no result.
///
/// ```
/// # use flipsix::*;
/// let over = Position::parse(GameKind::Reversi, "XXXX------------ O")?;
/// let error = Engine::default().think(&over, Search::new(Goal::Choose)).unwrap_err();
/// assert_eq!(error, SearchError::GameOver(Outcome::Win(Colour::Black)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The game has ended.
    #[error("{}", match .0 {
        Outcome::Win(winner) => format!("{winner} has won"),
        Outcome::Draw => "it is a draw".to_owned(),
    })]
    GameOver(Outcome),
    /// A move was requested for the wrong side. This is the side to move.
    #[error("{0} is to move")]
    OutOfTurn(Colour),
    /// The transposition table cannot be allocated.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The search's stack cannot be allocated.
    #[error("cannot allocate a stack for the search")]
    NoStack,
    /// The search or its listener panicked, which is a bug. The engine can still be used.
    #[error("the search failed; please report this position")]
    Internal,
}

impl SearchError {
    pub(crate) fn check_not_over(position: &Position) -> Result<(), SearchError> {
        position.outcome().map_or(Ok(()), |outcome| Err(SearchError::GameOver(outcome)))
    }
}
