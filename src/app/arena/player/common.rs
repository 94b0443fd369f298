//! Helpers shared by the clients of several engine protocols.

use std::time::Duration;

use super::interface::EngineFault;
use crate::app::arena::entrant::Entrant;
use crate::app::child::{Process, ProcessError};
use crate::base::Move;
use crate::game::{Game, Ply, Position};
use crate::notation::format_moves;

/// The position that a game starts from, unless that is the usual one.
pub fn custom_start(game: &Game) -> Option<&Position> {
    Some(game.start()).filter(|&start| Position::new(game.kind(), game.size()).as_ref() != Ok(start))
}

/// A warning for each of the entrant's limits that is not among those `sent` to the engine.
pub fn unsupported_limit_warnings(entrant: &Entrant, sent: &[&str]) -> Vec<String> {
    let fixed = entrant.limits.per_move_limits().into_iter().filter(|&(_, limit)| limit > 0).map(|(name, _)| name);
    let unsent = fixed.chain(entrant.limits.clock.map(|_| "clock")).filter(|name| !sent.contains(name));
    unsent.map(|limit| format!("cannot be told this {limit} over its protocol, and uses its own settings")).collect()
}

/// The game's turns, oldest first. A turn is a run of moves by one side.
pub fn turns(game: &Game) -> impl DoubleEndedIterator<Item = &[Ply]> {
    game.history().chunk_by(|one, next| one.colour == next.colour)
}

pub fn moves_of(turn: &[Ply]) -> Vec<Move> {
    turn.iter().map(|ply| ply.played).collect()
}

pub fn are_on_board(moves: &[Move], game: &Game) -> bool {
    moves.iter().filter_map(|played| played.point()).all(|point| point.is_on_board(game.size()))
}

/// Rejects a single Connect6 stone where two are due, unless it ends the game. This is for protocols that cannot ask
/// for the second stone separately.
pub fn require_whole_turn(game: &Game, moves: Vec<Move>) -> Result<Vec<Move>, EngineFault> {
    let goes_on = |next: Position| next.outcome().is_none() && next.side() == game.position().side();
    if game.position().after(&moves).is_some_and(goes_on) {
        return Err(EngineFault::Illegal(format!(
            "{} alone, where two stones are due",
            format_moves(game.kind(), &moves, " ")
        )));
    }
    Ok(moves)
}

/// Reads lines until `find` gives `Some`, for at most `time_limit`.
pub fn read_until<T>(
    process: &mut Process,
    time_limit: Duration,
    mut find: impl FnMut(&str) -> Option<T>,
) -> Result<T, ProcessError> {
    process.start_reply_timer(time_limit);
    loop {
        if let Some(found) = find(process.read_line()?.trim()) {
            return Ok(found);
        }
    }
}
