//! The players of both games behind one typed interface, with the hash table that they share.

mod computer;
pub(crate) mod openings;
mod proof;
mod search;

use std::io::{BufRead, BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use computer::Computer;
pub(crate) use proof::Proved;
pub use search::{Goal, Search, SearchError};

use crate::base::GameKind;
use crate::base::datafile::{DataError, Frame};
use crate::game::Position;
use crate::search::{
    Context, Limits, Line, OutOfMemory, Report, ScoreWindow, Settings, StopToken, TimeManager, TranspositionTable,
};
use crate::system::Clock;
use crate::{connect6, reversi};

/// Plays, analyses and solves both games on every size. Keep it for a whole game, since each
/// search draws on those before it. It costs nothing until its first search.
///
/// ```
/// # use flipsix::*;
/// let (mut game, mut engine) = (Game::new(GameKind::Reversi, 6)?, Engine::default());
/// while game.outcome().is_none() {
///     let report = engine.think(game.position(), Search::new(Goal::Choose).depth(2))?;
///     game.play_all(report.lines[0].turn())?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Engine {
    settings: Settings,
    table: Option<TranspositionTable>,
    /// The game and size that the table's entries belong to.
    table_board: Option<(GameKind, usize)>,
    random: fastrand::Rng,
    pub(crate) clock: Clock,
    reversi: reversi::Player,
    connect6: connect6::Player,
}

impl Engine {
    /// An engine with these settings.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut settings = Settings::default();
    /// settings.level = Level::Greedy;
    /// let mut game = Game::new(GameKind::Reversi, 8)?;
    /// game.play_text("f5 d6")?;
    /// let report = Engine::new(settings).think(game.position(), Search::new(Goal::Choose))?;
    /// assert_eq!(report.lines[0].turn(), [Move::parse(GameKind::Reversi, "c3")?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(settings: Settings) -> Engine {
        Engine { settings: settings.bounded(), ..Engine::default() }
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut engine = Engine::default();
    /// let mut settings = engine.settings();
    /// (settings.threads, settings.hash_mib) = (2, 16);
    /// engine.configure(settings)?;
    /// assert_eq!(engine.settings().threads, 2);
    /// # Ok::<(), OutOfMemory>(())
    /// ```
    ///
    /// # Errors
    /// When a new hash size cannot be allocated. Nothing changes then.
    pub fn configure(&mut self, settings: Settings) -> Result<(), OutOfMemory> {
        if settings.hash_mib != self.settings.hash_mib {
            self.table = Some(TranspositionTable::new(settings.hash_mib)?);
            self.table_board = None;
        }
        self.settings = settings.bounded();
        Ok(())
    }

    /// Uses weights or a book that `flipsix train` wrote, or an Edax `book.dat`, in place of the
    /// built-in ones of that kind.
    ///
    /// ```
    /// let error = flipsix::Engine::default().load_data(&b"a shopping list"[..]).unwrap_err();
    /// assert_eq!(error.to_string(), "not a flipsix weights, book or training file");
    /// ```
    ///
    /// # Errors
    /// When the file is damaged, of another kind, or too large for the limit or the memory. Nothing changes then.
    pub fn load_data(&mut self, file: impl Read) -> Result<(), DataError> {
        // Held meanwhile, so that a large book cannot take the memory that the first search needs.
        let _room_for_table = self.table.is_none().then(|| TranspositionTable::new(self.settings.hash_mib));
        let mut file = BufReader::new(file);
        if reversi::book::edax::is_book(file.fill_buf()?) {
            self.reversi.data.set_book(reversi::book::edax::read(file)?)?;
        } else {
            let frame = Frame::read_only(file)?;
            if frame.is_for(GameKind::Connect6) { self.connect6.load(frame) } else { self.reversi.load(frame) }?;
        }
        self.clear();
        Ok(())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn tune_reversi(&mut self, tuning: reversi::Tuning) {
        self.reversi.tuning = Some(tuning);
    }

    /// For the trainer.
    #[cfg(feature = "cli")]
    pub(crate) fn connect6(&mut self) -> &mut connect6::Player {
        &mut self.connect6
    }

    /// Unpacks the weights for this board now, which the first search would otherwise do.
    pub(crate) fn prepare(&self, position: &Position) {
        match position {
            Position::Reversi(position) => _ = self.reversi.data.evaluator(position.size()),
            Position::Connect6(_) => self.connect6.prepare(),
        }
    }

    /// Restarts the random choices of the book and the levels from `seed`.
    ///
    /// ```
    /// # use flipsix::*;
    /// let (start, mut engine) = (Position::new(GameKind::Reversi, 8)?, Engine::default());
    /// let mut opening = |seed| {
    ///     engine.seed(seed);
    ///     engine.think(&start, Search::new(Goal::Choose)).map(|report| report.lines)
    /// };
    /// assert_eq!(opening(7)?, opening(7)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Forgets all that earlier searches found, and gives back their memory.
    pub fn clear(&mut self) {
        self.table = None;
        self.table_board = None;
        self.connect6.clear();
    }

    /// The book's turns in this position, best first. There are none out of the book.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Reversi, 8)?;
    /// game.play_text("f5")?;
    /// let lines = Engine::default().book(game.position());
    /// assert_eq!(lines[0].turn(), [Move::parse(GameKind::Reversi, "d6")?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn book(&self, position: &Position) -> Vec<Line> {
        match position {
            Position::Reversi(position) => self.reversi.book_lines(position),
            Position::Connect6(position) => self.connect6.book_lines(position),
        }
    }

    /// Whether a file has taken the place of the built-in Reversi book of this size.
    pub(crate) fn has_loaded_book(&self, size: usize) -> bool {
        self.reversi.data.has_loaded_book(size)
    }

    /// Searches on the calling thread. The report has a legal line however early the search ends.
    ///
    /// # Errors
    /// When the game is over, or the hash table cannot be allocated.
    pub fn think(&mut self, position: &Position, search: Search<'_>) -> Result<Report, SearchError> {
        if let Some(outcome) = position.outcome() {
            return Err(SearchError::GameOver(outcome));
        }
        let Search { goal, limits, window, stop, mut progress } = search;
        let time_manager = TimeManager::new(limits, stop, &self.clock);
        // A fault in a search should cost the client one reply, not the game.
        match catch_unwind(AssertUnwindSafe(|| self.pursue(position, goal, window, &time_manager, &mut progress))) {
            Ok(Ok(report)) if report.best().is_some() => Ok(report),
            Ok(Err(error)) => Err(error.into()),
            _ => {
                self.clear();
                Err(SearchError::Internal)
            }
        }
    }

    fn pursue(
        &mut self,
        position: &Position,
        goal: Goal,
        window: Option<ScoreWindow>,
        time_manager: &TimeManager,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, OutOfMemory> {
        let board = (position.kind(), position.size());
        if self.table_board.is_some_and(|stored| stored != board) {
            self.clear();
        }
        let table = match &mut self.table {
            Some(table) => table,
            empty => empty.insert(TranspositionTable::new(self.settings.hash_mib)?),
        };
        // Connect6 keeps its graph in the other half.
        if self.table_board.replace(board).is_none() && position.kind() == GameKind::Connect6 {
            table.halve();
        }
        table.reserve(table_bytes(time_manager.limits(), self.settings.threads));
        table.next_search();
        let context =
            &mut Context { settings: &self.settings, table, time_manager, random: &mut self.random, progress };
        Ok(match (position, goal) {
            (Position::Reversi(position), _) if window.is_some() => {
                self.reversi.bound(position, window, goal == Goal::Solve, context)
            }
            (Position::Reversi(position), Goal::Choose) => self.reversi.choose(position, context),
            (Position::Reversi(position), Goal::Analyze(lines)) => {
                self.reversi.analyze(position, lines.max(1), context)
            }
            (Position::Reversi(position), Goal::Solve) => self.reversi.solve(position, context),
            (Position::Connect6(position), Goal::Choose) => self.connect6.choose(position, context),
            (Position::Connect6(position), Goal::Analyze(lines)) => {
                self.connect6.analyze(position, lines.max(1), context)
            }
            (Position::Connect6(position), Goal::Solve) => self.connect6.solve(position, context),
        })
    }

    /// Counts the leaves `depth` moves ahead, or gives `None` if it is stopped first. A pass is a
    /// move, and a finished game is one leaf.
    pub(crate) fn perft(&self, position: &Position, depth: u32, stop: &StopToken) -> Option<u64> {
        let time_manager = &TimeManager::new(Limits::default(), stop.clone(), &self.clock);
        match position {
            Position::Reversi(position) => reversi::perft(position, depth, self.settings.cpu, time_manager),
            Position::Connect6(position) => connect6::perft(position, depth, self.settings.cpu, time_manager),
        }
    }
}

/// How much of the hash table a game of searches within these limits can make use of.
fn table_bytes(limits: Limits, threads: usize) -> usize {
    const BYTES_PER_NODE: u128 = 64;
    const BYTES_PER_MICROSECOND: u128 = 512;
    let by_time = limits.time.map(|time| time.maximum.as_micros() * BYTES_PER_MICROSECOND * threads as u128);
    let by_nodes = limits.nodes.map(|nodes| u128::from(nodes) * BYTES_PER_NODE);
    by_time.into_iter().chain(by_nodes).min().and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}
