//! Asks an engine for its moves, in any of the protocols.

mod botzone;
mod connectmore;
mod gtp;
mod nboard;
mod sau;

use std::time::Duration;

use super::entrant::{Entrant, Protocol};
use crate::app::child::{Fault, Process, excerpt};
use crate::base::Move;
use crate::game::{Game, Ply, Position};
use crate::notation::format_moves;
use crate::search::StopToken;

/// What an engine did to lose a game. The message completes a sentence that starts with the engine's name.
#[derive(Debug, thiserror::Error)]
pub enum Foul {
    /// The process could not be started. That may be the machine's fault, so it ends the match, not just the game.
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
    /// The `kind` of the forfeit in a results file.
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

/// An engine in another process, after the handshake of its protocol and with its options set.
pub trait Player: Send {
    fn new_game(&mut self, game: &Game, seed: u32) -> Result<(), Foul>;

    /// Checks before the match that the engine can play on this board. Tells whether its process can be reused.
    fn try_out(&mut self, game: &Game) -> Result<bool, Foul> {
        match self.new_game(game, 0) {
            Err(refusal @ Foul::Refused { .. }) => Err(refusal),
            started => Ok(started.is_ok()),
        }
    }

    /// Sends the moves that the engine has not seen, and its remaining time. This is not charged to its clock.
    fn catch_up(&mut self, _game: &Game, _clock: Option<Duration>) -> Result<(), Foul> {
        Ok(())
    }

    /// Asks for the turn of the side to move, and gives at least one move.
    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, Foul>;

    /// Cleans up after a turn. This is not charged to the engine's clock.
    fn rest(&mut self) {}

    /// Whether the engine is asked for a move even when it must pass. Otherwise the referee passes for it.
    fn is_asked_to_pass(&self) -> bool {
        false
    }

    /// Whether a game may start from any position.
    fn takes_positions(&self) -> bool {
        false
    }

    /// The settings that the engine will not follow. Each completes a sentence that starts with the engine's name.
    fn warnings(&self) -> Vec<String>;

    /// The engine's total CPU time so far, if the system reports it.
    fn cpu_time(&mut self) -> Option<Duration>;
}

/// Starts an engine, which then has `timeout` for each command other than a search.
pub fn start(entrant: &Entrant, timeout: Duration, stop: &StopToken) -> Result<Box<dyn Player>, Foul> {
    let process = || Process::start(&entrant.command, stop).map_err(Foul::NoStart);
    Ok(match entrant.protocol {
        Protocol::Native | Protocol::Gtp => Box::new(gtp::GtpPlayer::handshake(process()?, entrant, timeout)?),
        Protocol::NBoard => Box::new(nboard::NboardPlayer::handshake(process()?, entrant, timeout)?),
        Protocol::ConnectMore => Box::new(connectmore::ConnectMorePlayer::handshake(process()?, entrant, timeout)?),
        Protocol::Sau => Box::new(sau::SauPlayer::handshake(process()?, entrant, timeout)?),
        Protocol::Botzone => Box::new(botzone::BotzonePlayer::new(entrant, timeout, stop)),
    })
}

/// The position that a game starts from, unless that is the usual one.
pub fn custom_start(game: &Game) -> Option<&Position> {
    Some(game.start()).filter(|&start| Position::new(game.kind(), game.size()).as_ref() != Ok(start))
}

/// A warning for each of the entrant's limits that is not among those `sent` to the engine.
fn unsupported_limit_warnings(entrant: &Entrant, sent: &[&str]) -> Vec<String> {
    let fixed = entrant.limits.fixed().into_iter().filter(|&(_, limit)| limit > 0).map(|(name, _)| name);
    let unsent = fixed.chain(entrant.limits.clock.map(|_| "clock")).filter(|name| !sent.contains(name));
    unsent.map(|limit| format!("cannot be told this {limit} over its protocol, and uses its own settings")).collect()
}

/// The game's turns, oldest first. A turn is a run of moves by one side.
fn turns(game: &Game) -> impl DoubleEndedIterator<Item = &[Ply]> {
    game.history().chunk_by(|one, next| one.colour == next.colour)
}

fn moves_of(turn: &[Ply]) -> Vec<Move> {
    turn.iter().map(|ply| ply.played).collect()
}

fn are_on_board(moves: &[Move], game: &Game) -> bool {
    moves.iter().filter_map(|played| played.point()).all(|point| point.is_on_board(game.size()))
}

/// Refuses half a turn, unless it wins, for protocols that cannot ask for the rest.
fn require_whole_turn(game: &Game, moves: Vec<Move>) -> Result<Vec<Move>, Foul> {
    let goes_on = |next: Position| next.outcome().is_none() && next.side() == game.position().side();
    if game.position().after(&moves).is_some_and(goes_on) {
        return Err(Foul::Illegal(format!(
            "{} alone, where two stones are due",
            format_moves(game.kind(), &moves, " ")
        )));
    }
    Ok(moves)
}

/// Reads lines until `find` gives `Some`, for at most `time_limit`.
fn read_until<T>(
    process: &mut Process,
    time_limit: Duration,
    mut find: impl FnMut(&str) -> Option<T>,
) -> Result<T, Fault> {
    process.expect_within(time_limit);
    loop {
        if let Some(found) = find(process.read_line()?.trim()) {
            return Ok(found);
        }
    }
}

/// Reads a fuzzer's text as a reply in each protocol that has a reader of its own.
#[cfg(fuzzing)]
pub fn read_reply(text: &str, game: &Game) {
    let turns = [
        botzone::BotReply::from_json(text).and_then(|reply| reply.moves(game)),
        botzone::BotReply::from_simple(text, game.kind()).and_then(|reply| reply.moves(game)),
        sau::move_letters(text).and_then(|letters| sau::read_turn(&letters, game)),
        connectmore::move_letters(text).and_then(|letters| connectmore::read_turn(&letters, game)),
    ];
    for moves in turns.into_iter().flatten() {
        assert!(!moves.is_empty() && are_on_board(&moves, game));
        let _ = require_whole_turn(game, moves);
    }
}
