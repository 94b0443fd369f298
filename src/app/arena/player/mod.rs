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

    /// Fails, before any game counts, if it cannot play on this board at all. Tells whether it is fit to be kept.
    fn try_out(&mut self, game: &Game) -> Result<bool, Foul> {
        match self.new_game(game, 0) {
            Err(refusal @ Foul::Refused { .. }) => Err(refusal),
            started => Ok(started.is_ok()),
        }
    }

    /// Tells it the moves that it has not seen, and its clock. This is not thinking time.
    fn catch_up(&mut self, _game: &Game, _clock: Option<Duration>) -> Result<(), Foul> {
        Ok(())
    }

    /// At least one move for the side to move.
    fn choose(&mut self, game: &Game, patience: Duration) -> Result<Vec<Move>, Foul>;

    /// Follows each turn, and is not thinking time either.
    fn rest(&mut self) {}

    /// Whether it has to find its forced passes itself.
    fn is_asked_to_pass(&self) -> bool {
        false
    }

    /// Whether a game may start from any position.
    fn takes_positions(&self) -> bool {
        false
    }

    /// Where it will not play as it was asked to. Each reads on from the engine's name.
    fn warnings(&self) -> Vec<String>;

    /// All that it has used so far, where the system tells it.
    fn cpu_time(&mut self) -> Option<Duration>;
}

/// Starts an engine, which then has `timeout` for each command other than a search.
pub fn start(entrant: &Entrant, timeout: Duration, stop: &StopToken) -> Result<Box<dyn Player>, Foul> {
    let process = || Process::start(&entrant.command, stop).map_err(Foul::NoStart);
    Ok(match entrant.protocol {
        Protocol::Native | Protocol::Gtp => Box::new(gtp::Gtp::greet(process()?, entrant, timeout)?),
        Protocol::NBoard => Box::new(nboard::NBoard::greet(process()?, entrant, timeout)?),
        Protocol::ConnectMore => Box::new(connectmore::ConnectMore::greet(process()?, entrant, timeout)?),
        Protocol::Sau => Box::new(sau::Sau::greet(process()?, entrant, timeout)?),
        Protocol::Botzone => Box::new(botzone::Bot::new(entrant, timeout, stop)),
    })
}

/// The position that a game starts from, unless that is the usual one.
pub fn custom_start(game: &Game) -> Option<&Position> {
    Some(game.start()).filter(|&start| Position::new(game.kind(), game.size()).as_ref() != Ok(start))
}

/// A warning for each limit that is set, but not among those `told`.
fn untold_limits(entrant: &Entrant, told: &[&str]) -> Vec<String> {
    let fixed = entrant.limits.fixed().into_iter().filter(|&(_, limit)| limit > 0).map(|(name, _)| name);
    let untold = fixed.chain(entrant.limits.clock.map(|_| "clock")).filter(|name| !told.contains(name));
    untold.map(|limit| format!("cannot be told this {limit} over its protocol, and uses its own settings")).collect()
}

/// Each side's moves in a row, oldest first.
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
fn whole_turn(game: &Game, moves: Vec<Move>) -> Result<Vec<Move>, Foul> {
    let goes_on = |next: Position| next.outcome().is_none() && next.side() == game.position().side();
    if game.position().after(&moves).is_some_and(goes_on) {
        return Err(Foul::Illegal(format!(
            "{} alone, where two stones are due",
            format_moves(game.kind(), &moves, " ")
        )));
    }
    Ok(moves)
}

/// Skips lines until `find` takes one.
fn read_until<T>(
    process: &mut Process,
    patience: Duration,
    mut find: impl FnMut(&str) -> Option<T>,
) -> Result<T, Fault> {
    process.expect_within(patience);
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
        botzone::Reply::from_json(text).and_then(|reply| reply.moves(game)),
        botzone::Reply::from_simple(text, game.kind()).and_then(|reply| reply.moves(game)),
        sau::move_letters(text).and_then(|letters| sau::read_turn(&letters, game)),
        connectmore::move_letters(text).and_then(|letters| connectmore::read_turn(&letters, game)),
    ];
    for moves in turns.into_iter().flatten() {
        assert!(!moves.is_empty() && are_on_board(&moves, game));
        let _ = whole_turn(game, moves);
    }
}
