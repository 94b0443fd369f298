//! The players of both games behind one typed interface, with the hash table that they share.

mod computer;

pub use computer::Computer;

use std::fs::File;
use std::path::Path;

use crate::base::GameKind;
use crate::base::datafile::{DataError, Frame};
use crate::game::Position;
use crate::search::{Context, OutOfMemory, Report, Settings, Table, Watch};
use crate::{connect6, reversi};

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The turn to play, at the set level and from the book if that is on. A forced move comes at
    /// once, with a rough score.
    Choose,
    /// The best so many turns, at full strength and without the book.
    Analyze(usize),
    /// Reversi: the exact score. Connect6: a forced win. The best line is `Certainty::Exact` only
    /// if the proof was finished, and a Connect6 win scores `Score::WinIn`.
    Solve,
}

/// Costs nothing until its first search: the table and the weights are made ready on demand.
pub struct Engine {
    settings: Settings,
    table: Option<Table>,
    /// The game and size that the table's entries belong to.
    table_board: Option<(GameKind, usize)>,
    random: fastrand::Rng,
    reversi: reversi::Player,
    connect6: connect6::Player,
}

impl Engine {
    pub fn new(settings: Settings) -> Engine {
        Engine {
            settings,
            table: None,
            table_board: None,
            random: fastrand::Rng::new(),
            reversi: reversi::Player::default(),
            connect6: connect6::Player::default(),
        }
    }

    /// Changes the settings, unless a new hash size cannot be allocated.
    pub fn configure(&mut self, settings: Settings) -> Result<(), OutOfMemory> {
        if settings.hash_mib != self.settings.hash_mib {
            self.table = Some(Table::new(settings.hash_mib)?);
            self.table_board = None;
        }
        self.settings = settings;
        Ok(())
    }

    /// Uses the weights or the book in a file in place of the built-in ones of that kind.
    pub fn load_data(&mut self, path: &Path) -> Result<(), DataError> {
        let frame = Frame::read_only(File::open(path)?)?;
        if frame.is_for(GameKind::Connect6) {
            self.connect6.load(frame)?
        } else {
            self.reversi.load(frame)?
        }
        self.clear();
        Ok(())
    }

    /// Unpacks the weights for this board now, which the first search would otherwise do.
    pub fn prepare(&self, position: &Position) {
        // Connect6's are small enough for any search.
        if let Position::Reversi(position) = position {
            self.reversi.knowledge.evaluator(position.size());
        }
    }

    /// Restarts the random choices from `seed`.
    pub fn seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Forgets all that earlier searches found.
    pub fn clear(&mut self) {
        self.table = None;
        self.table_board = None;
        self.connect6.clear();
    }

    /// Searches on the calling thread until `watch` ends it or there is nothing left to find.
    /// Unless the game is over, the report has a legal line however early the search is stopped.
    pub fn search(
        &mut self,
        position: &Position,
        goal: Goal,
        watch: &Watch,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, OutOfMemory> {
        if position.outcome().is_some() {
            return Ok(Report::default());
        }
        let board = (position.kind(), position.size());
        if self.table_board.is_some_and(|stored| stored != board) {
            self.clear();
        }
        let table = match &mut self.table {
            Some(table) => table,
            empty => empty.insert(Table::new(self.settings.hash_mib)?),
        };
        self.table_board = Some(board);
        table.next_search();
        let context = &mut Context { settings: &self.settings, table, watch, random: &mut self.random, progress };
        Ok(match (position, goal) {
            (Position::Reversi(position), Goal::Choose) => self.reversi.choose(position, context),
            (Position::Reversi(position), Goal::Analyze(lines)) => {
                self.reversi.analyze(position, lines.max(1), context)
            }
            (Position::Reversi(position), Goal::Solve) => self.reversi.solve(position, context),
            (Position::Connect6(position), Goal::Choose) => self.connect6.choose(position, context)?,
            (Position::Connect6(position), Goal::Analyze(lines)) => {
                self.connect6.analyze(position, lines.max(1), context)?
            }
            (Position::Connect6(position), Goal::Solve) => self.connect6.solve(position, context)?,
        })
    }

    /// Counts the leaves `depth` moves ahead, or gives `None` if `watch` ends first. A pass is a
    /// move, and a finished game is one leaf.
    pub fn perft(&self, position: &Position, depth: u32, watch: &Watch) -> Option<u64> {
        match position {
            Position::Reversi(position) => reversi::perft(position, depth, self.settings.cpu, watch),
            Position::Connect6(position) => connect6::perft(position, depth, watch),
        }
    }
}
