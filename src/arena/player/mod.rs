//! Asks an engine for its moves, in any of the protocols.

mod connectmore;
mod gtp;
mod nboard;

use std::time::Duration;

use super::entrant::{Entrant, Protocol};
use crate::base::Move;
use crate::child::{Fault, Process, excerpt};
use crate::game::Game;
use crate::search::StopToken;

/// What an engine did to lose a game. The message reads on from the engine's name.
#[derive(Debug, thiserror::Error)]
pub enum Foul {
    /// This may be the machine's fault, so it ends the match instead.
    #[error(transparent)]
    NoStart(std::io::Error),
    #[error(transparent)]
    Process(#[from] Fault),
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

impl Foul {
    /// The word for it in a results file.
    pub const fn label(&self) -> &'static str {
        match self {
            Foul::NoStart(_) | Foul::Process(Fault::Ended(_) | Fault::Stopped) => "crash",
            Foul::Process(Fault::Timeout(_)) => "hang",
            Foul::Process(Fault::Flood) => "flood",
            Foul::Refused { .. } => "refusal",
            Foul::Unreadable(_) | Foul::Illegal(_) => "illegal",
            Foul::OutOfTime => "time",
            Foul::Resigned => "resignation",
        }
    }
}

/// An engine that has been greeted and given its options.
pub trait Player: Send {
    fn new_game(&mut self, game: &Game, seed: u32) -> Result<(), Foul>;

    /// Tells it the moves that it has not seen, and its clock. This is not thinking time.
    fn catch_up(&mut self, game: &Game, clock: Option<Duration>) -> Result<(), Foul>;

    /// At least one move for the side to move, which is never a side that must pass.
    fn choose(&mut self, game: &Game, patience: Duration) -> Result<Vec<Move>, Foul>;

    /// The names of the limits that it could not be told.
    fn untold_limits(&self) -> Vec<&'static str>;

    fn process(&mut self) -> &mut Process;
}

/// Starts an engine, which then has `timeout` for each command other than a search.
pub fn start(entrant: &Entrant, timeout: Duration, stop: &StopToken) -> Result<Box<dyn Player>, Foul> {
    let process = Process::start(&entrant.command, stop).map_err(Foul::NoStart)?;
    Ok(match entrant.protocol {
        Protocol::Native | Protocol::Gtp => Box::new(gtp::Gtp::greet(process, entrant, timeout)?),
        Protocol::NBoard => Box::new(nboard::NBoard::greet(process, entrant, timeout)?),
        Protocol::ConnectMore => Box::new(connectmore::ConnectMore::greet(process, entrant, timeout)?),
    })
}

/// The names of the limits that are set, less those that are `told`.
fn limits_apart_from(entrant: &Entrant, told: &[&str]) -> Vec<&'static str> {
    let fixed = entrant.effort.fixed().into_iter().filter(|&(_, limit)| limit > 0).map(|(name, _)| name);
    fixed.chain(entrant.effort.clock.map(|_| "clock")).filter(|name| !told.contains(name)).collect()
}

/// Skips lines until `find` takes one.
fn read_until<T>(process: &mut Process, patience: Duration, find: impl Fn(&str) -> Option<T>) -> Result<T, Fault> {
    process.expect_within(patience);
    loop {
        if let Some(found) = find(process.read_line()?.trim()) {
            return Ok(found);
        }
    }
}
