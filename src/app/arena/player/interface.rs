//! The trait through which the referee drives an engine, and the faults for which an engine forfeits a game.

use std::time::Duration;

use crate::app::child::{ProcessError, excerpt};
use crate::base::Move;
use crate::game::Game;

/// What an engine did to lose a game. The message completes a sentence that starts with the engine's name.
#[derive(Debug, thiserror::Error)]
pub enum EngineFault {
    /// The process could not be started. That may be the machine's fault, so it ends the match, not just the game.
    #[error(transparent)]
    NoStart(std::io::Error),
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("refused {} with {}", excerpt(.command), excerpt(.reply))]
    Refused { command: String, reply: String },
    #[error("answered {}, which is not a move on this board", excerpt(.0))]
    Unreadable(String),
    #[error("played {0}")]
    Illegal(String),
    #[error("ran out of time")]
    OutOfTime,
    #[error("resigned")]
    Resigned,
}

impl EngineFault {
    /// The `kind` of the forfeit in a results file.
    pub const fn label(&self) -> &'static str {
        match self {
            EngineFault::NoStart(_) | EngineFault::Process(ProcessError::Ended(_) | ProcessError::Stopped) => "crash",
            EngineFault::Process(ProcessError::Timeout(_)) => "hang",
            EngineFault::Process(ProcessError::Flood) => "flood",
            EngineFault::Refused { .. } => "refusal",
            EngineFault::Unreadable(_) | EngineFault::Illegal(_) => "illegal",
            EngineFault::OutOfTime => "time",
            EngineFault::Resigned => "resignation",
        }
    }
}

/// An engine in another process, after the handshake of its protocol and with its options set.
pub trait ExternalEngine: Send {
    /// Replaces, between games, the `movetime` that the engine was started with. Returns false if the engine
    /// cannot be given a time per move in milliseconds.
    fn set_movetime(&mut self, _milliseconds: u32) -> Result<bool, EngineFault> {
        Ok(false)
    }

    fn new_game(&mut self, game: &Game, seed: u32) -> Result<(), EngineFault>;

    /// Checks before the match that the engine can play on this board. Returns whether its process can go on to play
    /// the first game, or must be restarted.
    fn check_board(&mut self, game: &Game) -> Result<bool, EngineFault> {
        match self.new_game(game, 0) {
            Err(refusal @ EngineFault::Refused { .. }) => Err(refusal),
            started => Ok(started.is_ok()),
        }
    }

    /// Sends the moves that the engine has not seen, and its remaining time. This is not charged to its clock.
    fn sync(&mut self, _game: &Game, _clock: Option<Duration>) -> Result<(), EngineFault> {
        Ok(())
    }

    /// Asks for the turn of the side to move, and gives at least one move.
    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, EngineFault>;

    /// Cleans up after a turn. This is not charged to the engine's clock.
    fn after_turn(&mut self) {}

    /// Whether the engine is asked for a move even when it must pass. Otherwise the referee passes for it.
    fn is_asked_to_pass(&self) -> bool {
        false
    }

    /// Whether a game may start from any position.
    fn accepts_positions(&self) -> bool {
        false
    }

    /// A warning for each setting that the engine will not follow, worded to be printed after the engine's name.
    fn warnings(&self) -> Vec<String>;

    /// The engine's total CPU time so far, if the system reports it.
    fn cpu_time(&mut self) -> Option<Duration>;
}
