//! Drives a Connect6 engine, such as Cloudict, in the protocol of the ConnectMore GUI.

use std::time::Duration;

use super::common::{are_on_board, moves_of, read_until, turns, unsupported_limit_warnings};
use super::interface::{EngineFault, ExternalEngine};
use crate::app::arena::entrant::Entrant;
use crate::app::child::Process;
use crate::base::Move;
use crate::game::Game;
use crate::protocol::dialects::codecs::four_letters::FourLetters;

pub struct ConnectMorePlayer {
    process: Process,
    warnings: Vec<String>,
}

impl ConnectMorePlayer {
    pub fn handshake(
        mut process: Process,
        entrant: &Entrant,
        timeout: Duration,
    ) -> Result<ConnectMorePlayer, EngineFault> {
        process.send_line("name");
        read_until(&mut process, timeout, |line| line.starts_with("name ").then_some(()))?;
        if let Some(depth) = entrant.limits.depth.filter(|&depth| depth > 0) {
            process.send_line(&format!("depth {depth}"));
        }
        entrant.options.iter().for_each(|(name, value)| process.send_line(&format!("{name} {value}")));
        entrant.startup_lines.iter().for_each(|line| process.send_line(line));
        Ok(ConnectMorePlayer { process, warnings: unsupported_limit_warnings(entrant, &["depth"]) })
    }
}

/// The `XXXX` of a `move XXXX` line. A line with more words is ignored, since Cloudict's help text has such a line.
pub fn move_letters(line: &str) -> Option<String> {
    line.strip_prefix("move ").map(str::trim).filter(|letters| !letters.contains(' ')).map(str::to_owned)
}

pub fn read_turn(letters: &str, game: &Game) -> Option<Vec<Move>> {
    let stones = FourLetters::CONNECTMORE.parse(letters);
    let mut stones = stones.filter(|stones| stones.len() == 2 && are_on_board(stones, game))?;
    if game.position().moves_left_in_turn() == 1 {
        stones.dedup();
    }
    Some(stones)
}

impl ExternalEngine for ConnectMorePlayer {
    fn new_game(&mut self, _game: &Game, _seed: u32) -> Result<(), EngineFault> {
        Ok(())
    }

    /// The whole game is sent before each turn, as the GUI does.
    fn sync(&mut self, game: &Game, _clock: Option<Duration>) -> Result<(), EngineFault> {
        let turns =
            turns(game).map(|turn| format!("{} {}", turn[0].colour, FourLetters::CONNECTMORE.format(&moves_of(turn))));
        self.process.send_line(&std::iter::once("new xxx".to_owned()).chain(turns).collect::<Vec<_>>().join("\n"));
        Ok(())
    }

    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, EngineFault> {
        self.process.send_line("next");
        let reply = read_until(&mut self.process, time_limit, move_letters)?;
        read_turn(&reply, game).ok_or(EngineFault::Unreadable(reply))
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        self.process.cpu_time()
    }
}
