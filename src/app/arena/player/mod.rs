//! Asks an engine for its moves, in any of the protocols.

mod botzone;
mod common;
mod connectmore;
mod gtp;
mod interface;
mod nboard;
mod sau;

use std::time::Duration;

use super::entrant::{EngineProtocol, Entrant};
use crate::app::child::Process;
use crate::search::StopToken;
pub use common::custom_start;
pub use interface::{EngineFault, ExternalEngine};

/// Starts an engine, which then has `timeout` for each command other than a search.
pub fn start(entrant: &Entrant, timeout: Duration, stop: &StopToken) -> Result<Box<dyn ExternalEngine>, EngineFault> {
    let process = || Process::start(&entrant.command, stop).map_err(EngineFault::NoStart);
    Ok(match entrant.protocol {
        EngineProtocol::Native | EngineProtocol::Gtp => {
            Box::new(gtp::GtpPlayer::handshake(process()?, entrant, timeout)?)
        }
        EngineProtocol::NBoard => Box::new(nboard::NboardPlayer::handshake(process()?, entrant, timeout)?),
        EngineProtocol::ConnectMore => {
            Box::new(connectmore::ConnectMorePlayer::handshake(process()?, entrant, timeout)?)
        }
        EngineProtocol::Sau => Box::new(sau::SauPlayer::handshake(process()?, entrant, timeout)?),
        EngineProtocol::Botzone => Box::new(botzone::BotzonePlayer::new(entrant, timeout, stop)),
    })
}

/// Fuzz target: parses `text` as a reply in the Botzone, SAU and ConnectMore protocols, and checks any moves found.
#[cfg(fuzzing)]
pub fn read_reply(text: &str, game: &crate::game::Game) {
    let turns = [
        botzone::BotReply::from_json(text).and_then(|reply| reply.moves(game)),
        botzone::BotReply::from_simple(text, game.kind()).and_then(|reply| reply.moves(game)),
        sau::move_letters(text).and_then(|letters| sau::read_turn(&letters, game)),
        connectmore::move_letters(text).and_then(|letters| connectmore::read_turn(&letters, game)),
    ];
    for moves in turns.into_iter().flatten() {
        assert!(!moves.is_empty() && common::are_on_board(&moves, game));
        let _ = common::require_whole_turn(game, moves);
    }
}
