//! The searches of both games behind one interface, with the transposition table that they share.

mod clock;
mod evaluation;
pub(crate) mod openings;
mod proof;
mod request;
mod search;

use std::io::{BufRead, BufReader, Read};

pub use clock::{Clocks, Overtime, TimeControl};
pub use evaluation::RankedTurn;
pub use proof::Proved;
pub use request::{Goal, Search, SearchError};

use crate::base::GameKind;
use crate::base::datafile::{DataError, Frame};
use crate::game::Position;
use crate::search::{Line, OutOfMemory, Settings, TranspositionTable, Workers};
use crate::system::{Clock, SearchStack};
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
    workers: Workers,
    stack: SearchStack,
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
            // Under a cap on memory, the helpers' stacks might leave no room for the table.
            self.workers.release_helpers();
            self.table = Some(TranspositionTable::new(settings.hash_mib)?);
            self.table_board = None;
            self.workers = Workers::default();
        } else if settings.threads != self.settings.threads {
            self.workers.release_helpers();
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
        self.workers.release_helpers();
        // Reserves the transposition table's memory during the load, so that a large book cannot take it.
        let _room_for_table = self.table.is_none().then(|| TranspositionTable::new(self.settings.hash_mib));
        let mut file = BufReader::new(file);
        if reversi::book::edax::is_book(file.fill_buf()?) {
            self.reversi.data.set_book(reversi::book::edax::read(file)?)?;
        } else {
            let frame = Frame::read_single(file)?;
            if frame.is_for(GameKind::Connect6) { self.connect6.load(frame) } else { self.reversi.load(frame) }?;
        }
        self.clear();
        Ok(())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn tune_reversi(&mut self, tuning: reversi::Tuning) {
        self.reversi.tuning = Some(tuning);
    }

    /// Lets the trainer set the search's constants and read its graph.
    #[cfg(feature = "cli")]
    pub(crate) fn connect6(&mut self) -> &mut connect6::Player {
        &mut self.connect6
    }

    /// Unpacks the network weights for this position's game and size now, so that the first search need not.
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

    /// Forgets all that earlier searches found, and gives back their memory and threads.
    pub fn clear(&mut self) {
        self.table = None;
        self.table_board = None;
        self.workers = Workers::default();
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
}
