//! Drives a bot for the contest site Botzone: a new process for each turn, or one that keeps running through a game.

mod messages;

use std::time::Duration;

pub use self::messages::BotReply;
use self::messages::{BotRequest, StoredData, turn_of};
use super::common::{read_until, require_whole_turn, turns, unsupported_limit_warnings};
use super::interface::{EngineFault, ExternalEngine};
use crate::app::arena::entrant::Entrant;
use crate::app::child::{Process, ProcessError};
use crate::base::Move;
use crate::game::Game;
use crate::protocol::dialects::codecs::botzone::KEEP_RUNNING;
use crate::search::StopToken;

/// How long to wait for the lines that may follow a bot's move: debug text, stored data and the request to keep
/// running. Some bots print none, and do not exit either.
const TRAILER_TIMEOUT: Duration = Duration::from_secs(1);

pub struct BotzonePlayer {
    entrant: Entrant,
    timeout: Duration,
    stop: StopToken,
    is_simple: bool,
    keeps_running: bool,
    process: Option<Process>,
    stored: StoredData,
    /// The total CPU time of the bot's processes that have ended.
    cpu: Option<Duration>,
}

impl BotzonePlayer {
    pub fn new(entrant: &Entrant, timeout: Duration, stop: &StopToken) -> BotzonePlayer {
        let [is_simple, keeps_running] = ["simple", "keep-running"].map(|name| entrant.option(name) == Some("on"));
        let (entrant, stop) = (entrant.clone(), stop.clone());
        BotzonePlayer {
            entrant,
            timeout,
            stop,
            is_simple,
            keeps_running,
            process: None,
            stored: StoredData::default(),
            cpu: None,
        }
    }

    fn end_process(&mut self) {
        self.cpu = self.cpu_time();
        self.process = None;
    }

    /// Sends a running bot the opponent's last turn, or else starts the bot and sends it the whole game.
    fn request(&mut self, game: &Game) -> Result<&mut Process, EngineFault> {
        if let Some(process) = self.process.take() {
            let last = turn_of(game.kind(), turns(game).next_back().unwrap_or_default());
            process.send_line(&if self.is_simple { last.words() } else { messages::to_json(&last) });
            return Ok(self.process.insert(process));
        }
        let request = BotRequest::new(game, &self.stored, self.entrant.limits.movetime);
        let mut process = Process::start(&self.entrant.command, &self.stop).map_err(EngineFault::NoStart)?;
        process.send_line(&if self.is_simple { request.to_string() } else { messages::to_json(&request) });
        if !self.keeps_running {
            process.close_input();
        }
        Ok(self.process.insert(process))
    }

    /// Reads the lines after the move, and tells whether they end with the request to keep running.
    fn read_trailer(&mut self) -> (Vec<String>, bool) {
        let Some(process) = &mut self.process else { return (Vec::new(), false) };
        let mut lines = Vec::new();
        let marker = read_until(process, TRAILER_TIMEOUT, |line| {
            lines.extend((line != KEEP_RUNNING).then(|| line.to_owned()));
            (line == KEEP_RUNNING).then_some(())
        });
        (lines, marker.is_ok())
    }
}

/// Reads the bot's reply, skipping any other output. A reply in JSON is a string, or an object that may span lines.
fn read_reply(
    process: &mut Process,
    time_limit: Duration,
    game: &Game,
    is_simple: bool,
) -> Result<BotReply, EngineFault> {
    let (mut text, mut last) = (String::new(), String::new());
    let reply = read_until(process, time_limit, |line| {
        if !line.is_empty() {
            line.clone_into(&mut last);
        }
        if is_simple {
            return BotReply::from_simple(line, game.kind());
        }
        if line.starts_with('{') && !text.ends_with(':') {
            text.clear();
        }
        // A line that starts with a quote begins a new reply, unless it continues an object that is still open.
        if line.starts_with('"') && (!text.starts_with('{') || text.ends_with('}')) {
            text.clear();
        }
        text.push_str(line);
        let is_closed = text.starts_with(['{', '"']) && text.ends_with(['}', '"']);
        is_closed.then(|| BotReply::from_json(&text)).flatten()
    });
    match reply {
        // If the bot exited normally without a valid reply, report its last line, which says more than its exit does.
        Err(ProcessError::Ended(_)) if !last.is_empty() && process.exit_status().is_some_and(|it| it.success()) => {
            Err(EngineFault::Unreadable(last))
        }
        reply => Ok(reply?),
    }
}

impl ExternalEngine for BotzonePlayer {
    fn set_movetime(&mut self, milliseconds: u32) -> Result<bool, EngineFault> {
        self.entrant.limits.movetime = Some(milliseconds);
        Ok(!self.is_simple)
    }

    fn new_game(&mut self, _game: &Game, _seed: u32) -> Result<(), EngineFault> {
        self.end_process();
        self.stored.data.clear();
        Ok(())
    }

    /// A Botzone bot has no handshake, so it is checked by asking for a move. That process cannot be reused.
    fn check_board(&mut self, game: &Game) -> Result<bool, EngineFault> {
        let (is_simple, timeout) = (self.is_simple, self.timeout);
        read_reply(self.request(game)?, timeout, game, is_simple).map(|_| false)
    }

    fn choose(&mut self, game: &Game, time_limit: Duration) -> Result<Vec<Move>, EngineFault> {
        let is_simple = self.is_simple;
        let reply = read_reply(self.request(game)?, time_limit, game, is_simple)?;
        let moves = reply.moves(game).ok_or_else(|| EngineFault::Unreadable(reply.response.words()))?;
        self.stored.update(reply.data, reply.globaldata);
        require_whole_turn(game, moves)
    }

    fn after_turn(&mut self) {
        // Read the CPU time first: it is gone once the process has exited and been reaped.
        let before = self.cpu_time();
        let (lines, goes_on) =
            if self.is_simple || self.keeps_running { self.read_trailer() } else { Default::default() };
        if self.is_simple {
            // The lines after the move are debug text, `data` and `globaldata`.
            self.stored.update(lines.get(1).cloned(), lines.get(2).cloned());
        }
        if !(goes_on && self.keeps_running) {
            self.end_process();
            self.cpu = self.cpu.max(before);
        }
    }

    fn is_asked_to_pass(&self) -> bool {
        true
    }

    fn warnings(&self) -> Vec<String> {
        unsupported_limit_warnings(&self.entrant, if self.is_simple { &[] } else { &["movetime"] })
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        let running = self.process.as_mut().and_then(Process::cpu_time);
        [self.cpu, running].into_iter().flatten().reduce(|sum, time| sum + time)
    }
}
