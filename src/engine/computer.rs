//! The engine as a library user sees it.

use std::time::Duration;

use crate::base::Move;
use crate::engine::{Engine, Goal};
use crate::game::Game;
use crate::search::{Limits, OutOfMemory, Settings, Watch};

/// A player of both games, at full strength on one thread. Keep it for a whole game, since each
/// search draws on those before it.
///
/// ```
/// use std::time::Duration;
/// use flipsix::{Computer, Game, GameKind};
///
/// let mut game = Game::new(GameKind::Connect6, 19)?;
/// let mut computer = Computer::new();
/// for stones in [1, 2, 2] {
///     let turn = computer.choose(&game, Duration::from_millis(10))?;
///     assert_eq!(turn.len(), stones);
///     turn.into_iter().try_for_each(|stone| game.play(stone))?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Computer(Engine);

impl Computer {
    /// A player that allocates nothing until its first search.
    pub fn new() -> Computer {
        Computer(Engine::new(Settings::default()))
    }

    /// Thinks for up to `time`, and returns the rest of the turn of the side to move, without
    /// playing it: one Reversi move or pass, one or two Connect6 stones, or nothing after the end.
    ///
    /// # Errors
    /// When the hash table cannot be allocated.
    pub fn choose(&mut self, game: &Game, time: Duration) -> Result<Vec<Move>, OutOfMemory> {
        let watch = Watch::unattended(Limits::movetime(time));
        let report = self.0.search(game.position(), Goal::Choose, &watch, &mut |_| {})?;
        Ok(report.best().map_or_else(Vec::new, |line| line.turn().to_vec()))
    }
}

impl Default for Computer {
    fn default() -> Computer {
        Computer::new()
    }
}
