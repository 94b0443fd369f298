//! The NBoard protocol, version 2.

use std::time::Duration;

use super::common::{read_until, unsupported_limit_warnings};
use super::interface::{EngineFault, ExternalEngine};
use crate::app::arena::entrant::Entrant;
use crate::app::child::Process;
use crate::base::{Colour, Move};
use crate::game::Game;
use crate::protocol::{Dialect, MoveFormat};

/// The depth to send if the entrant has none. Some engines, such as NTest, make no move until they have a depth.
const DEFAULT_DEPTH: u32 = 12;

pub struct NboardPlayer {
    process: Process,
    timeout: Duration,
    warnings: Vec<String>,
    known_plies: usize,
    pings: u32,
}

impl NboardPlayer {
    pub fn handshake(process: Process, entrant: &Entrant, timeout: Duration) -> Result<NboardPlayer, EngineFault> {
        process.send_line("nboard 2");
        let depth = entrant.limits.depth.filter(|&depth| depth > 0);
        process.send_line(&format!("set depth {}", depth.unwrap_or(DEFAULT_DEPTH)));
        entrant.options.iter().for_each(|(name, value)| process.send_line(&format!("set {name} {value}")));
        entrant.startup_lines.iter().for_each(|line| process.send_line(line));
        let mut warnings = unsupported_limit_warnings(entrant, &["depth"]);
        if depth.is_none() && !entrant.startup_lines.iter().any(|line| line.starts_with("set depth")) {
            warnings
                .push(format!("needs a depth over its protocol, and is given {DEFAULT_DEPTH}; depth=N sets another"));
        }
        let mut engine = NboardPlayer { process, timeout, warnings, known_plies: 0, pings: 0 };
        engine.ping()?;
        Ok(engine)
    }

    /// Waits until the engine has read all that was sent, and drops all that it printed meanwhile.
    fn ping(&mut self) -> Result<(), EngineFault> {
        self.pings += 1;
        self.process.send_line(&format!("ping {}", self.pings));
        let pong = format!("pong {}", self.pings);
        Ok(read_until(&mut self.process, self.timeout, |line| (line == pong).then_some(()))?)
    }
}

fn move_format(game: &Game) -> MoveFormat {
    MoveFormat::new(Dialect::Nboard, game.position())
}

impl ExternalEngine for NboardPlayer {
    fn new_game(&mut self, game: &Game, _seed: u32) -> Result<(), EngineFault> {
        self.known_plies = 0;
        let letter = |cell| match cell {
            Some(Colour::Black) => '*',
            Some(Colour::White) => 'O',
            None => '-',
        };
        let (size, side) = (game.size(), letter(Some(game.start().side())));
        let cells: String = game.start().cells().into_iter().map(letter).collect();
        self.process.send_line(&format!("set game (;GM[Othello]PC[flipsix]TY[{size}]BO[{size} {cells} {side}];)"));
        self.ping()
    }

    fn sync(&mut self, game: &Game, _clock: Option<Duration>) -> Result<(), EngineFault> {
        // In NBoard, `go` only suggests a move and does not play it, so the engine is sent its own moves too.
        for ply in game.history().iter().skip(self.known_plies) {
            self.process.send_line(&format!("move {}", move_format(game).format(ply.played)));
        }
        self.known_plies = game.history().len();
        Ok(())
    }

    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, EngineFault> {
        self.process.send_line("go");
        let reply =
            read_until(&mut self.process, time_limit, |line| Some(line.strip_prefix("===")?.trim().to_owned()))?;
        let word = reply.split(['/', ' ']).next().unwrap_or_default();
        move_format(game).parse(word).map(|played| vec![played]).map_err(|_| EngineFault::Unreadable(reply))
    }

    fn accepts_positions(&self) -> bool {
        true
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        self.process.cpu_time()
    }
}
