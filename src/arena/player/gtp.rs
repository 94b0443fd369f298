//! GTP, and the native protocol that extends it.

use std::time::Duration;

use super::{Foul, Player, limits_apart_from, read_until};
use crate::arena::entrant::{Effort, Entrant, Protocol};
use crate::base::{GameKind, Move};
use crate::child::Process;
use crate::game::Game;
use crate::protocol::{Dialect, Spelling};

pub struct Gtp {
    process: Process,
    entrant: Entrant,
    timeout: Duration,
    commands: Vec<String>,
    /// How much of the game's history the engine knows.
    known_plies: usize,
}

impl Gtp {
    pub fn greet(process: Process, entrant: &Entrant, timeout: Duration) -> Result<Gtp, Foul> {
        let mut engine = Gtp { process, entrant: entrant.clone(), timeout, commands: Vec::new(), known_plies: 0 };
        engine.commands = match engine.ask("list_commands") {
            Err(Foul::Refused { .. }) => Vec::new(),
            listed => listed?.split_whitespace().map(str::to_owned).collect(),
        };
        if engine.has_options() && entrant.effort.is_limited() {
            engine.set_limits(entrant.effort)?;
        }
        for (name, value) in &entrant.options {
            engine.ask(&format!("set {name} {value}"))?;
        }
        for line in &entrant.first_lines {
            engine.ask(line)?;
        }
        Ok(engine)
    }

    /// The match's limits replace all of the engine's own, of which `movetime` is on by default.
    fn set_limits(&mut self, effort: Effort) -> Result<(), Foul> {
        for (name, limit) in effort.fixed() {
            self.ask(&format!("set {name} {limit}"))?;
        }
        if let Some(clock) = effort.clock.filter(|clock| !clock.increment.is_zero()) {
            self.ask(&format!("set increment {}", clock.increment.as_millis()))?;
        }
        Ok(())
    }

    fn is_native(&self) -> bool {
        self.entrant.protocol == Protocol::Native
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// Whether it has the native protocol's `set`, whichever dialect it is asked in.
    fn has_options(&self) -> bool {
        self.is_native() || self.knows("newgame") && self.knows("set")
    }

    /// Plain GTP can say a time for each move only as overtime, in whole seconds.
    fn overtime_seconds(&self) -> Option<u32> {
        let effort = self.entrant.effort;
        let usable = !self.has_options() && self.knows("time_settings") && effort.clock.is_none();
        effort.movetime.filter(|&time| usable && time > 0 && time % 1000 == 0).map(|time| time / 1000)
    }

    fn seconds(&self, time: Duration) -> String {
        if self.has_options() { format!("{:.3}", time.as_secs_f64()) } else { time.as_secs().to_string() }
    }

    fn ask(&mut self, command: &str) -> Result<String, Foul> {
        self.ask_within(command, self.timeout)
    }

    /// No ids are sent, since engines differ in how they echo them. Banners and chatter are skipped.
    fn ask_within(&mut self, command: &str, patience: Duration) -> Result<String, Foul> {
        self.process.send_line(command);
        let mut reply =
            read_until(&mut self.process, patience, |line| line.starts_with(['=', '?']).then(|| line.to_owned()))?;
        loop {
            match self.process.read_line()?.trim() {
                "" => break,
                line => reply.extend(["\n", line]),
            }
        }
        match reply.strip_prefix('=') {
            Some(text) => Ok(text.trim().to_owned()),
            None => Err(Foul::Refused { command: command.to_owned(), reply }),
        }
    }

    fn set_up_board(&mut self, game: &Game) -> Result<String, Foul> {
        if self.is_native() {
            return self.ask(&format!("newgame {} {}", game.kind(), game.size()));
        }
        if self.knows("set_game") {
            self.ask(if game.kind() == GameKind::Reversi { "set_game Othello" } else { "set_game Connect6" })?;
        }
        self.ask(&format!("boardsize {}", game.size()))?;
        self.ask("clear_board")
    }

    fn spelling(&self, game: &Game) -> Spelling {
        Spelling::new(if self.is_native() { Dialect::Native } else { Dialect::Gtp }, game.position())
    }
}

impl Player for Gtp {
    fn new_game(&mut self, game: &Game, seed: u32) -> Result<(), Foul> {
        self.known_plies = 0;
        self.set_up_board(game)?;
        if self.has_options() {
            // Seeded afresh, a game does not depend on which games this process played before it.
            let chosen = self.entrant.options.iter().rfind(|(name, _)| name == "seed");
            let offset = chosen.and_then(|(_, value)| value.parse::<u64>().ok()).unwrap_or(0);
            self.ask(&format!("set seed {}", offset.wrapping_add(seed.into())))?;
        }
        if let Some(seconds) = self.overtime_seconds() {
            self.ask(&format!("time_settings 0 {seconds} 1"))?;
        } else if let Some(clock) = self.entrant.effort.clock.filter(|_| self.knows("time_settings")) {
            let main = if self.has_options() { clock.main } else { clock.main.max(Duration::from_secs(1)) };
            self.ask(&format!("time_settings {} 0 0", self.seconds(main)))?;
        }
        Ok(())
    }

    fn catch_up(&mut self, game: &Game, clock: Option<Duration>) -> Result<(), Foul> {
        // Passes are left out: every engine accepts that, while gtp-rhino refuses a written one.
        for ply in game.history().iter().skip(self.known_plies) {
            if ply.played != Move::Pass {
                self.ask(&format!("play {} {}", ply.colour, self.spelling(game).format(ply.played)))?;
            }
        }
        self.known_plies = game.history().len();
        if let Some(left) = clock.filter(|_| self.knows("time_left")) {
            self.ask(&format!("time_left {} {} 0", game.position().side(), self.seconds(left)))?;
        }
        Ok(())
    }

    fn choose(&mut self, game: &Game, patience: Duration) -> Result<Vec<Move>, Foul> {
        let reply = self.ask_within(&format!("genmove {}", game.position().side()), patience)?;
        if reply.eq_ignore_ascii_case("resign") {
            return Err(Foul::Resigned);
        }
        let moves: Option<Vec<Move>> =
            reply.split_whitespace().map(|word| self.spelling(game).parse(word).ok()).collect();
        let moves = moves.filter(|moves| !moves.is_empty()).ok_or(Foul::Unreadable(reply))?;
        self.known_plies += moves.len();
        Ok(moves)
    }

    fn untold_limits(&self) -> Vec<&'static str> {
        let mut told = if self.has_options() { vec!["depth", "nodes", "movetime"] } else { Vec::new() };
        told.extend(self.overtime_seconds().map(|_| "movetime"));
        told.extend(self.knows("time_settings").then_some("clock"));
        limits_apart_from(&self.entrant, &told)
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }
}
