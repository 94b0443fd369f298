//! Drives a Connect6 engine in the protocol of the SAU game platform, which has no way to set up a position.

use std::time::Duration;

use super::common::{are_on_board, moves_of, read_until, require_whole_turn, turns, unsupported_limit_warnings};
use super::interface::{EngineFault, ExternalEngine};
use crate::app::arena::entrant::Entrant;
use crate::app::child::Process;
use crate::base::Move;
use crate::game::Game;
use crate::protocol::dialects::codecs::four_letters::FourLetters;

pub struct SauPlayer {
    process: Process,
    warnings: Vec<String>,
    /// Whether the engine has been sent `new`, and not yet `end`.
    is_playing: bool,
}

impl SauPlayer {
    pub fn handshake(mut process: Process, entrant: &Entrant, timeout: Duration) -> Result<SauPlayer, EngineFault> {
        process.send_line("name?");
        read_until(&mut process, timeout, |line| line.contains("name").then_some(()))?;
        entrant.startup_lines.iter().for_each(|line| process.send_line(line));
        Ok(SauPlayer { process, warnings: unsupported_limit_warnings(entrant, &[]), is_playing: false })
    }
}

/// The word after "move", wherever that is in the line. The SAU platform is as lenient, and engines rely on it.
pub fn move_letters(line: &str) -> Option<String> {
    Some(line.split_once("move")?.1.split_whitespace().next().unwrap_or_default().to_owned())
}

pub fn read_turn(letters: &str, game: &Game) -> Option<Vec<Move>> {
    FourLetters::SAU.parse(letters).filter(|stones| are_on_board(stones, game))
}

impl ExternalEngine for SauPlayer {
    fn new_game(&mut self, _game: &Game, _seed: u32) -> Result<(), EngineFault> {
        if std::mem::take(&mut self.is_playing) {
            self.process.send_line("end");
        }
        Ok(())
    }

    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, EngineFault> {
        if !std::mem::replace(&mut self.is_playing, true) {
            self.process.send_line(&format!("new {}", game.position().side()));
        }
        if let Some(turn) = turns(game).next_back() {
            self.process.send_line(&format!("move {}", FourLetters::SAU.format(&moves_of(turn))));
        }
        let reply = read_until(&mut self.process, time_limit, move_letters)?;
        require_whole_turn(game, read_turn(&reply, game).ok_or(EngineFault::Unreadable(reply))?)
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        self.process.cpu_time()
    }
}
