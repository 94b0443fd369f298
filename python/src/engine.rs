//! `flipsix.Engine`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use flipsix::analysis::{Effort, Reviewer};
use flipsix::{GameKind, Goal, Level, Limits, Report, Search, Settings, StopToken};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::book::Book;
use crate::errors::{book_error, check_readable, memory_error, search_error, type_error, value_error};
use crate::game::Game;
use crate::queries::Board;
use crate::record::{self, Record};
use crate::results::{self, Object};
use crate::{arguments, interrupt, python_code};

/// Plays, analyses and solves both games on every size. The options are those of `configure`.
///
/// A search ends at the first of `time` (seconds), `depth` and `nodes` that it reaches, or after a second if it is
/// given none. It releases the GIL, and ends on Ctrl-C. An engine runs one search at a time.
#[pyclass(module = "flipsix", frozen)]
pub struct Engine {
    engine: Mutex<flipsix::Engine>,
    /// The token of the latest search.
    stop: Mutex<StopToken>,
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (*, level=None, threads=None, hash=None, book=None, variety=None, seed=None))]
    fn new(
        py: Python<'_>,
        level: Option<&Bound<'_, PyAny>>,
        threads: Option<i64>,
        hash: Option<i64>,
        book: Option<bool>,
        variety: Option<f64>,
        seed: Option<i128>,
    ) -> PyResult<Engine> {
        let engine = Engine { engine: Mutex::default(), stop: Mutex::default() };
        engine.configure(level, threads, hash, book, variety, Some(arguments::seed_or_random(py, seed)?.into()))?;
        Ok(engine)
    }

    /// Changes the options that are given.
    ///
    /// level: "random", "greedy", 1 to 10, or "max", the default. It holds only for `choose`.
    /// threads: 1 by default.
    /// hash: the MiB of the transposition table, 64 by default.
    /// book: whether `choose` plays from the opening book, as it does by default.
    /// variety: the most discs that a book move may give away, 0.5 by default.
    /// seed: restarts the random choices of the book and the levels.
    #[pyo3(signature = (*, level=None, threads=None, hash=None, book=None, variety=None, seed=None))]
    fn configure(
        &self,
        level: Option<&Bound<'_, PyAny>>,
        threads: Option<i64>,
        hash: Option<i64>,
        book: Option<bool>,
        variety: Option<f64>,
        seed: Option<i128>,
    ) -> PyResult<()> {
        let mut engine = self.lock()?;
        let mut settings = engine.settings();
        settings.level = level.map_or(Ok(settings.level), arguments::level)?;
        settings.threads = arguments::threads(threads)?.unwrap_or(settings.threads);
        settings.hash_mib = arguments::optional("hash", hash, 1..=Settings::MAX_HASH_MIB)?.unwrap_or(settings.hash_mib);
        settings.book = book.unwrap_or(settings.book);
        match variety {
            Some(discs @ 0.0..=64.0) => settings.variety = (discs * 100.0).round() as u16,
            Some(discs) => return Err(value_error(format_args!("variety must be from 0 to 64 discs, not {discs}"))),
            None => {}
        }
        let seed = seed.map(arguments::seed).transpose()?;
        engine.configure(settings).map_err(memory_error)?;
        seed.into_iter().for_each(|seed| engine.seed(seed));
        Ok(())
    }

    /// The turn to play, at the engine's level and from the book if that is on. It does not play it.
    #[pyo3(signature = (board, *, time=None, depth=None, nodes=None, callback=None))]
    fn choose<'py>(
        &self,
        py: Python<'py>,
        board: Board,
        time: Option<f64>,
        depth: Option<i64>,
        nodes: Option<i64>,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        Ok(self.think(py, &board.0, Goal::Choose, arguments::limits(time, depth, nodes)?, callback)?.swap_remove(0))
    }

    /// The best `multipv` turns, best first, at full strength and without the book.
    ///
    /// By default that is every move in Reversi, and five turns in Connect6. `callback` gets the lines after each
    /// iteration, on this thread. It may call `stop`, and an exception from it ends the search.
    #[pyo3(signature = (board, multipv=None, *, time=None, depth=None, nodes=None, callback=None))]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        board: Board,
        multipv: Option<i64>,
        time: Option<f64>,
        depth: Option<i64>,
        nodes: Option<i64>,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Object<'py>>> {
        let default = if board.0.kind() == GameKind::Reversi { usize::MAX } else { 5 };
        let lines = arguments::optional("multipv", multipv, 1..=1000)?.unwrap_or(default);
        self.think(py, &board.0, Goal::Analyze(lines), arguments::limits(time, depth, nodes)?, callback)
    }

    /// Reversi: the exact score with a line to the end, by default however long that takes. Connect6: a forced win.
    ///
    /// The line's `exact` is False if the search ended without a proof.
    #[pyo3(signature = (board, *, time=None, nodes=None, callback=None))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        board: Board,
        time: Option<f64>,
        nodes: Option<i64>,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        let limits = if board.0.kind() == GameKind::Reversi { arguments::given_limits } else { arguments::limits };
        Ok(self.think(py, &board.0, Goal::Solve, limits(time, None, nodes)?, callback)?.swap_remove(0))
    }

    /// A Connect6 game with the proof of a forced win, for either side, as its variations. None if none is found.
    #[pyo3(signature = (game, *, time=None, nodes=None))]
    fn prove(&self, game: &Bound<'_, Game>, time: Option<f64>, nodes: Option<i64>) -> PyResult<Option<Record>> {
        let (py, game, limits) = (game.py(), game.try_borrow()?.0.clone(), arguments::limits(time, None, nodes)?);
        if game.kind() != GameKind::Connect6 {
            return Err(value_error("only Connect6 has proof trees; use solve for Reversi"));
        }
        let prove = |engine: &mut flipsix::Engine, stop: &StopToken| {
            engine.prove(&game, Search::new(Goal::Solve).limits(limits).stop(stop))
        };
        let (_, proof) = self.run(py, false, prove)?.map_err(search_error)?;
        proof.map(|proof| proof.map(Record).map_err(|cause| PyRuntimeError::new_err(cause.to_string()))).transpose()
    }

    /// Judges every turn of a Game or Record.
    ///
    /// `time` is for the whole game, 10 seconds by default. `depth` and `nodes` are for each search, in its place.
    /// Reversi positions with up to 20 empty cells are solved in any case.
    #[pyo3(signature = (game, *, time=None, depth=None, nodes=None))]
    fn review<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        time: Option<f64>,
        depth: Option<i64>,
        nodes: Option<i64>,
    ) -> PyResult<Object<'py>> {
        let record = record::of(game)?.ok_or_else(|| type_error("a Game or a Record", game))?;
        let mut effort = match (depth, nodes) {
            (None, None) => Effort::default(),
            _ => Effort::per_search(arguments::given_limits(None, depth, nodes)?),
        };
        effort.game_time = time.map(arguments::seconds).transpose()?.flatten().or(effort.game_time);
        let review = self.run(game.py(), false, |engine, stop| Reviewer { engine, effort, stop }.review(&record))?;
        results::review(game.py(), &review.map_err(search_error)?)
    }

    /// The network's score for the side to move, without a search.
    fn evaluate(&self, board: Board) -> PyResult<f64> {
        self.lock()?.evaluate(&board.0).map(flipsix::Score::value).map_err(search_error)
    }

    /// The number of leaves `depth` moves ahead, or None if it is stopped.
    fn perft(&self, py: Python<'_>, board: Board, depth: i64) -> PyResult<Option<u64>> {
        let depth = arguments::within("depth", depth, 0..=1000)?;
        self.run(py, false, |engine, stop| engine.perft(&board.0, depth, stop))?.map_err(search_error)
    }

    /// The turns that the engine's books have in this position, best first.
    fn book<'py>(&self, py: Python<'py>, board: Board) -> PyResult<Vec<Object<'py>>> {
        let lines = self.lock()?.book(&board.0);
        results::book_lines(py, &board.0, lines)
    }

    /// Lays a copy of `book` over the engine's other books.
    fn use_book(&self, book: &Book) -> PyResult<()> {
        self.lock().map(|mut engine| engine.use_book(book.0.clone()))
    }

    /// Reads weights that `flipsix train` wrote, or a book, which is laid over the engine's other books.
    fn load(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        check_readable(py, &path)?;
        self.run(py, true, |engine, _| engine.load_file(&path))?.map_err(book_error)
    }

    /// Ends the search that is running, from a callback or another thread. It returns its best so far.
    fn stop(&self) {
        self.stop.lock().unwrap_or_else(PoisonError::into_inner).stop();
    }

    /// Forgets what earlier searches found, and gives back their memory and threads.
    fn clear(&self) -> PyResult<()> {
        self.lock().map(|mut engine| engine.clear())
    }
}

impl Engine {
    fn lock(&self) -> PyResult<MutexGuard<'_, flipsix::Engine>> {
        self.engine.try_lock().or_else(|error| match error {
            TryLockError::Poisoned(poisoned) => Ok(poisoned.into_inner()),
            TryLockError::WouldBlock => {
                Err(PyRuntimeError::new_err("the engine is searching; use an Engine for each thread"))
            }
        })
    }

    /// Takes the engine for a search, with a new token for `stop`.
    fn begin(&self) -> PyResult<(MutexGuard<'_, flipsix::Engine>, StopToken)> {
        let (engine, stop) = (self.lock()?, StopToken::default());
        *self.stop.lock().unwrap_or_else(PoisonError::into_inner) = stop.clone();
        Ok((engine, stop))
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        is_brief: bool,
        work: impl FnOnce(&mut flipsix::Engine, &StopToken) -> T + Send,
    ) -> PyResult<T> {
        let (mut engine, stop) = self.begin()?;
        let engine = &mut *engine;
        interrupt::run(py, &stop, is_brief, || work(engine, &stop))
    }

    fn think<'py>(
        &self,
        py: Python<'py>,
        position: &flipsix::Position,
        goal: Goal,
        limits: Limits,
        callback: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Object<'py>>> {
        let (mut guard, stop) = self.begin()?;
        let (engine, search) = (&mut *guard, Search::new(goal).limits(limits).stop(&stop));
        let report = match callback {
            None => {
                let level = if goal == Goal::Choose { engine.settings().level } else { Level::Max };
                let is_brief = goal != Goal::Solve && is_brief(position.kind(), level, limits);
                interrupt::run(py, &stop, is_brief, || engine.think(position, search))
            }
            Some(callback) if !callback.is_callable() => Err(type_error("a function as callback", callback)),
            Some(callback) => {
                let callback = callback.as_unbound();
                interrupt::run_with_listener(
                    py,
                    &stop,
                    |sender| engine.think(position, search.progress(move |report| _ = sender.send(report.clone()))),
                    |py, report: Report| {
                        python_code::call(callback.bind(py), (results::lines(py, position, &report)?,), None).map(drop)
                    },
                )
            }
        };
        results::lines(py, position, &report?.map_err(search_error)?)
    }
}

/// Whether a search is sure to end within about a tenth of a second.
fn is_brief(kind: GameKind, level: Level, limits: Limits) -> bool {
    matches!(level, Level::Random | Level::Greedy | Level::Graded(..=8))
        || limits.nodes.is_some_and(|nodes| nodes <= 20_000)
        || (kind == GameKind::Reversi && limits.depth.is_some_and(|depth| depth <= 4))
}
