//! The searches of both games behind one interface, with the transposition table that they share.

mod clock;
mod data;
mod evaluation;
pub(crate) mod openings;
mod proof;
mod request;
mod search;

pub use clock::{Clocks, Overtime, TimeControl};
pub use evaluation::RankedTurn;
pub use proof::{Proved, Verified, verify_proof};
pub use request::{Goal, Search, SearchError};

use crate::base::GameKind;
use crate::book::{Book, Books};
use crate::game::Position;
use crate::search::{OutOfMemory, Settings, TranspositionTable, Workers};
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
    pub(crate) books: Books,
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

    #[cfg(feature = "cli")]
    pub(crate) fn tune_reversi(&mut self, tuning: reversi::Tuning) {
        self.reversi.tuning = Some(tuning);
    }

    /// Lets the trainer set the search's constants and read its graph.
    #[cfg(feature = "cli")]
    pub(crate) fn connect6(&mut self) -> &mut connect6::Player {
        &mut self.connect6
    }

    /// Unpacks the network weights and the book for this position's game and size now, so that the first search need
    /// not.
    pub(crate) fn prepare(&self, position: &Position) {
        if self.settings.book {
            Book::built_in(position);
        }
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
        self.forget();
    }

    /// As [`Engine::clear`], but keeps the transposition table's memory, which is quicker between short searches.
    pub(crate) fn forget(&mut self) {
        self.table.iter_mut().for_each(TranspositionTable::clear);
        self.workers = Workers::default();
        self.connect6.clear();
    }
}
