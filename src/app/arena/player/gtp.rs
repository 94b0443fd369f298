//! GTP, and the native protocol that extends it.

use std::time::Duration;

use super::common::{custom_start, read_until, unsupported_limit_warnings};
use super::interface::{EngineFault, ExternalEngine};
use crate::app::arena::entrant::{EngineProtocol, Entrant};
use crate::app::child::Process;
use crate::base::{Colour, GameKind, Move};
use crate::game::Game;
use crate::notation::format_board;
use crate::protocol::{Dialect, MoveFormat};

pub struct GtpPlayer {
    process: Process,
    entrant: Entrant,
    timeout: Duration,
    /// The reply to `list_commands`, or `None` if the engine refused that.
    commands: Option<Vec<String>>,
    /// The names of the options in the engine's reply to `get`.
    options: Vec<String>,
    /// The names of the limits that the engine has accepted through `set`.
    sent_limits: Vec<&'static str>,
    /// How many plies of the game the engine has been sent or has played.
    known_plies: usize,
}

impl GtpPlayer {
    pub fn handshake(process: Process, entrant: &Entrant, timeout: Duration) -> Result<GtpPlayer, EngineFault> {
        let (commands, options, sent_limits) = Default::default();
        let mut engine =
            GtpPlayer { process, entrant: entrant.clone(), timeout, commands, options, sent_limits, known_plies: 0 };
        engine.commands =
            engine.try_ask("list_commands")?.map(|list| list.split_whitespace().map(Into::into).collect());
        if engine.has_set() && engine.knows("get") {
            let list = engine.try_ask("get")?.unwrap_or_default();
            engine.options = list.split_whitespace().filter_map(|pair| Some(pair.split_once('=')?.0.into())).collect();
        }
        if engine.has_set() && entrant.limits.is_limited() {
            engine.set_limits()?;
        }
        for (name, value) in &entrant.options {
            engine.ask(&format!("set {name} {value}"))?;
        }
        for line in &entrant.startup_lines {
            engine.ask(line)?;
        }
        Ok(engine)
    }

    /// Sends the entrant's search limits with `set`. An unused limit is sent as 0 (none) if the engine lists it as an
    /// option, since flipsix would otherwise keep its default `movetime`.
    fn set_limits(&mut self) -> Result<(), EngineFault> {
        let limits = self.entrant.limits;
        let increment = limits.clock.map(|clock| ("increment", clock.increment.as_millis() as u64));
        for (name, limit) in limits.per_move_limits().into_iter().chain(increment.filter(|&(_, time)| time > 0)) {
            let command = format!("set {name} {limit}");
            let is_taken = match (self.has_option(name), limit) {
                (true, _) => self.ask(&command).map(|_| true)?,
                (false, 0) => false,
                (false, _) => self.try_ask(&command)?.is_some(),
            };
            self.sent_limits.extend(is_taken.then_some(name));
        }
        Ok(())
    }

    fn is_native(&self) -> bool {
        self.entrant.protocol == EngineProtocol::Native
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.iter().flatten().any(|known| known == command)
    }

    /// Whether the engine seems to have the native protocol's `set`, even if it is driven in plain GTP.
    fn has_set(&self) -> bool {
        if self.commands.is_none() { self.is_native() } else { self.has_native_commands() && self.knows("set") }
    }

    fn has_native_commands(&self) -> bool {
        self.is_native() || self.knows("newgame")
    }

    fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|known| known == name)
    }

    /// The `movetime` in seconds, if it has to be sent as a byo-yomi period of one stone. That is plain GTP's only way
    /// to give a time per move, and it takes only whole seconds.
    fn overtime_seconds(&self) -> Option<u32> {
        let limits = self.entrant.limits;
        let usable = !self.sent_limits.contains(&"movetime") && self.knows("time_settings") && limits.clock.is_none();
        limits.movetime.filter(|&time| usable && time > 0 && time % 1000 == 0).map(|time| time / 1000)
    }

    fn seconds(&self, time: Duration) -> String {
        if self.has_native_commands() { format!("{:.3}", time.as_secs_f64()) } else { time.as_secs().to_string() }
    }

    /// As [`GtpPlayer::ask`], for a command that the engine is free to refuse.
    fn try_ask(&mut self, command: &str) -> Result<Option<String>, EngineFault> {
        match self.ask(command) {
            Err(EngineFault::Refused { .. }) => Ok(None),
            reply => reply.map(Some),
        }
    }

    fn ask(&mut self, command: &str) -> Result<String, EngineFault> {
        self.ask_within(command, self.timeout)
    }

    /// Sends `command` and returns the text of its reply, skipping any output before the `=` or `?`. Commands carry no
    /// GTP ids, since engines differ in how they echo them.
    fn ask_within(&mut self, command: &str, time_limit: Duration) -> Result<String, EngineFault> {
        self.process.send_line(command);
        let mut reply =
            read_until(&mut self.process, time_limit, |line| line.starts_with(['=', '?']).then(|| line.to_owned()))?;
        loop {
            match self.process.read_line()?.trim() {
                "" => break,
                line => reply.extend(["\n", line]),
            }
        }
        match reply.strip_prefix('=') {
            Some(text) => Ok(text.trim().to_owned()),
            None => Err(EngineFault::Refused { command: command.to_owned(), reply }),
        }
    }

    fn set_up_board(&mut self, game: &Game) -> Result<(), EngineFault> {
        if self.is_native() {
            self.ask(&format!("newgame {} {}", game.kind(), game.size()))?;
        } else {
            if self.knows("set_game") {
                self.ask(if game.kind() == GameKind::Reversi { "set_game Othello" } else { "set_game Connect6" })?;
            }
            self.ask(&format!("boardsize {}", game.size()))?;
            self.ask("clear_board")?;
        }
        custom_start(game).map_or(Ok(()), |start| self.ask(&format!("setboard {}", format_board(start))).map(drop))
    }

    fn start_clock(&mut self) -> Result<(), EngineFault> {
        if let Some(seconds) = self.overtime_seconds() {
            // Edax reads the main time as the time per move, so the main time is `seconds` too. The `time_left` before
            // each move tells other engines that it is used up. An engine without `time_left` gets no main time.
            let main = if self.knows("time_left") { seconds } else { 0 };
            self.ask(&format!("time_settings {main} {seconds} 1"))?;
        } else if let Some(clock) = self.entrant.limits.clock.filter(|_| self.knows("time_settings")) {
            let main = if self.has_native_commands() { clock.main } else { clock.main.max(Duration::from_secs(1)) };
            self.ask(&format!("time_settings {} 0 0", self.seconds(main)))?;
        }
        Ok(())
    }

    /// Appends `colour` to `command` in plain GTP only. In the native protocol the colour is optional, and a minimal
    /// engine may not accept it.
    fn with_colour(&self, command: &str, colour: Colour) -> String {
        if self.is_native() { command.to_owned() } else { format!("{command} {colour}") }
    }

    fn move_format(&self, game: &Game) -> MoveFormat {
        MoveFormat::new(if self.is_native() { Dialect::Native } else { Dialect::Gtp }, game.position())
    }
}

impl ExternalEngine for GtpPlayer {
    fn set_movetime(&mut self, milliseconds: u32) -> Result<bool, EngineFault> {
        let is_option = self.sent_limits.contains(&"movetime");
        if is_option {
            self.ask(&format!("set movetime {milliseconds}"))?;
        }
        Ok(is_option)
    }

    fn new_game(&mut self, game: &Game, seed: u32) -> Result<(), EngineFault> {
        self.known_plies = 0;
        self.set_up_board(game)?;
        let chosen = self.entrant.option("seed");
        if self.has_option("seed") || chosen.is_some() && self.has_set() {
            // Reseed for each game, so that its moves do not depend on which games this process played before.
            let offset = chosen.and_then(|value| value.parse::<u64>().ok()).unwrap_or(0);
            self.ask(&format!("set seed {}", offset.wrapping_add(seed.into())))?;
        }
        self.start_clock()
    }

    fn sync(&mut self, game: &Game, clock: Option<Duration>) -> Result<(), EngineFault> {
        for ply in game.history().iter().skip(self.known_plies) {
            let command =
                format!("{} {}", self.with_colour("play", ply.colour), self.move_format(game).format(ply.played));
            match ply.played {
                Move::Place(_) => drop(self.ask(&command)?),
                // Ignore a refusal: it means that the engine has already passed by itself.
                Move::Pass if self.is_native() => drop(self.try_ask(&command)?),
                // Send no pass in plain GTP: the next move's colour implies it, and the engine gtp-rhino refuses one.
                Move::Pass => {}
            }
        }
        self.known_plies = game.history().len();
        let in_overtime = self.overtime_seconds().map(|seconds| format!("{seconds} 1"));
        let left = in_overtime.or_else(|| clock.map(|left| format!("{} 0", self.seconds(left))));
        if let Some(left) = left.filter(|_| self.knows("time_left")) {
            self.ask(&format!("time_left {} {left}", game.position().side()))?;
        }
        Ok(())
    }

    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, EngineFault> {
        let reply = self.ask_within(&self.with_colour("genmove", game.position().side()), time_limit)?;
        if reply.eq_ignore_ascii_case("resign") {
            return Err(EngineFault::Resigned);
        }
        let moves: Option<Vec<Move>> =
            reply.split_whitespace().map(|word| self.move_format(game).parse(word).ok()).collect();
        let moves = moves.filter(|moves| !moves.is_empty()).ok_or(EngineFault::Unreadable(reply))?;
        self.known_plies += moves.len();
        Ok(moves)
    }

    fn accepts_positions(&self) -> bool {
        self.knows("setboard")
    }

    fn warnings(&self) -> Vec<String> {
        let mut sent_limits = self.sent_limits.clone();
        sent_limits.extend(self.overtime_seconds().map(|_| "movetime"));
        sent_limits.extend(self.knows("time_settings").then_some("clock"));
        unsupported_limit_warnings(&self.entrant, &sent_limits)
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        self.process.cpu_time()
    }
}
