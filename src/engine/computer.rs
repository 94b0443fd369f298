//! The shortest way to a move.

use std::time::Duration;

use crate::base::Move;
use crate::engine::{Engine, Goal, Search, SearchError};
use crate::game::Game;
use crate::search::OutOfMemory;

/// A player of both games, at full strength on one thread. Keep it for a whole game, since each
/// search draws on those before it. [`Engine`] also has scores, settings and a way to stop.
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
        Computer(Engine::default())
    }

    /// Thinks for up to `time`, and returns the rest of the turn of the side to move, without
    /// playing it: one Reversi move or pass, one or two Connect6 stones, or nothing after the end.
    ///
    /// # Errors
    /// When the hash table cannot be allocated.
    pub fn choose(&mut self, game: &Game, time: Duration) -> Result<Vec<Move>, OutOfMemory> {
        match self.0.think(game.position(), Search::new(Goal::Choose).movetime(time)) {
            Ok(report) => Ok(report.lines[0].turn().to_vec()),
            Err(SearchError::OutOfMemory(error)) => Err(error),
            Err(_) => Ok(Vec::new()),
        }
    }
}

impl Default for Computer {
    fn default() -> Computer {
        Computer::new()
    }
}
