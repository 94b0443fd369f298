//! A game with its engine, options and clocks. Parsing commands and formatting replies is left to `protocol`.

mod book;
mod files;
pub(crate) mod options;
#[cfg(test)]
mod tests;
mod thinking;

pub use options::{MAX_DEPTH, OPTIONS, OptionSpec, Options};
pub use thinking::SearchHooks;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::{Colour, GameKind, Move, RuleError};
use crate::engine::{Clocks, Engine, TimeControl};
use crate::game::{Game, Position};
use crate::record::Record;
use crate::search::{Line, OutOfMemory};

/// The default `movetime` once a GUI has set a search depth, since a GUI does not know how long a depth takes.
const GUI_DEPTH_TIME: Duration = Duration::from_secs(3);
/// With less time than this for a move, the weights are unpacked and the transposition table is faulted in beforehand,
/// since that could take all of the first search's time.
const SHORT_MOVETIME: Duration = Duration::from_millis(100);

/// The state kept for one client. A call that fails leaves it as it was.
pub struct Session {
    game: Game,
    /// The record that the game was loaded from, for its names and comments.
    source: Option<Record>,
    engine: Engine,
    options: Options,
    clocks: Clocks,
    /// The nodes that count as a second, if a move's time is measured in nodes.
    node_rate: Option<NonZero<u32>>,
    /// How many passes were played after the game ended. A GTP controller counts them as moves, so `undo` takes them
    /// back first.
    late_passes: usize,
    /// After the engine has played only the first stone of its Connect6 turn, as in plain GTP: the position reached,
    /// and the rest of its line. The second stone then needs no search.
    planned: Option<(Position, Line)>,
    /// The position to ponder on: the one after the engine's last chosen turn. `None` once a ponder search has ended
    /// without being stopped.
    ponder_position: Option<Position>,
    /// The file of the book that is made when a change finds none of the user's own. With `None` that stays in memory.
    pub default_book: Option<PathBuf>,
}

/// The first of several moves that the rules refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RefusedMove {
    pub index: usize,
    pub reason: RuleError,
}

impl Session {
    /// `engine` must have been set up with the settings and seed of `options`.
    pub fn new(game: Game, engine: Engine, options: Options) -> Session {
        let mut session = Session {
            game,
            source: None,
            engine,
            options,
            clocks: Clocks::default(),
            node_rate: None,
            late_passes: 0,
            planned: None,
            ponder_position: None,
            default_book: None,
        };
        session.preload_for_short_movetime();
        session
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }

    pub fn options(&self) -> Options {
        self.options
    }

    /// Starts afresh, with full clocks and nothing remembered from earlier searches.
    pub fn new_game(&mut self, kind: GameKind, size: usize) -> Result<(), RuleError> {
        Game::new(kind, size).map(|game| self.start(game))
    }

    fn start(&mut self, game: Game) {
        self.clocks.restart();
        self.engine.clear();
        self.set_game(game);
        self.ponder_position = None;
    }

    /// Replaces the game but keeps the clocks and the transposition table, for clients that send the whole
    /// game again before each move.
    pub fn set_game(&mut self, game: Game) {
        self.game = game;
        self.source = None;
        self.late_passes = 0;
        self.planned = None;
        self.preload_for_short_movetime();
    }

    fn preload_for_short_movetime(&mut self) {
        // Skip this in a browser, where it would download weights for a board that may never be searched.
        if cfg!(target_family = "wasm") {
            return;
        }
        let (position, limits) = (*self.position(), self.move_limits(self.position()));
        if limits.time.is_some_and(|time| time.target < SHORT_MOVETIME) {
            self.engine.prepare(&position);
            self.engine.prefault_table(&position, limits);
        }
    }

    /// Plays all the moves or none. `colour`, if given, must be the side that makes the first.
    pub fn play(&mut self, colour: Option<Colour>, moves: &[Move]) -> Result<(), RefusedMove> {
        let before = self.game.history().len();
        for (index, &played) in moves.iter().enumerate() {
            if let Err(reason) = self.game.play_as(colour.filter(|_| index == 0), played) {
                self.game.truncate(before);
                return Err(RefusedMove { index, reason });
            }
        }
        Ok(())
    }

    /// If the game is over, counts a pass for `undo` to take back, and returns true.
    pub fn pass_after_end(&mut self) -> bool {
        let over = self.game.outcome().is_some();
        self.late_passes += usize::from(over);
        over
    }

    /// Returns false if there is nothing to take back.
    pub fn undo(&mut self) -> bool {
        self.planned = None;
        if self.late_passes > 0 {
            self.late_passes -= 1;
            return true;
        }
        self.game.undo().is_some()
    }

    pub fn set_options(&mut self, options: Options) -> Result<(), OutOfMemory> {
        self.engine.configure(options.settings)?;
        self.options = options;
        self.planned = None;
        self.preload_for_short_movetime();
        Ok(())
    }

    /// Restarts the random choices from the `seed` option.
    pub fn reseed(&mut self) {
        self.engine.seed(self.options.seed.unwrap_or_else(|| fastrand::u64(..)));
    }

    /// Sets the depth that a GUI asks for, and `movetime` to `GUI_DEPTH_TIME` unless it has been set.
    pub fn set_gui_depth(&mut self, depth: u32) {
        self.options.depth = depth;
        self.options.movetime.get_or_insert(GUI_DEPTH_TIME);
    }

    /// Starts both clocks, or with `None` takes them away.
    pub fn set_time_control(&mut self, control: Option<TimeControl>) {
        self.clocks = Clocks::new(control);
        self.preload_for_short_movetime();
    }

    /// Fills both clocks, for clients whose new games keep the transposition table.
    pub fn restart_clocks(&mut self) {
        self.clocks.restart();
    }

    /// Measures the time of each move in nodes from now on, or with `None` by the machine's clock.
    pub fn set_node_rate(&mut self, nodes_per_second: Option<NonZero<u32>>) {
        self.node_rate = nodes_per_second;
    }

    /// A function from nodes to the time that they count as, if time is measured in nodes.
    pub fn node_time(&self) -> Option<impl Fn(u64) -> Duration + use<>> {
        self.node_rate.map(|rate| move |nodes| Duration::from_secs(nodes) / rate.get())
    }

    /// Sets a side's clock. `moves` must be made in that time; 0 means the rest of the game.
    pub fn set_time_left(&mut self, colour: Colour, left: Duration, moves: u32) {
        self.clocks.set(colour, left, moves);
    }
}
