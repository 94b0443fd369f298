//! The stop tokens through which later input ends the searches that are running or queued.

use super::parse::{self, ParsedLine};
use crate::search::StopToken;

/// The stop tokens that the searches of one input line watch. Only later input trips (stops) them, so a `stop` can
/// never end a search that was requested after it.
#[derive(Clone, Debug, Default)]
pub struct Interrupts {
    /// Tripped by [`Interrupt::Stop`].
    pub stop: StopToken,
    /// Tripped by [`Interrupt::Ping`] and [`Interrupt::Stop`].
    pub ping: StopToken,
    /// Tripped by any line, and by the end of input.
    pub next_line: StopToken,
}

/// What the arrival of a line does to the searches that earlier lines asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// Ends only streaming analysis and pondering, as every line does.
    NextLine,
    /// Also ends NBoard's searches, which its `ping` command cancels.
    Ping,
    /// Ends every search.
    Stop,
}

impl Interrupt {
    /// Reads `line` in GTP's grammar, and looks for `stop`, GoGui's `# interrupt` or `ping`.
    pub fn of_gtp_line(line: &str) -> Interrupt {
        match parse::line(line) {
            ParsedLine::Interrupt => Interrupt::Stop,
            ParsedLine::Request(request) if request.name == "stop" && request.words.is_empty() => Interrupt::Stop,
            ParsedLine::Request(request) if request.name == "ping" => Interrupt::Ping,
            ParsedLine::Request(_) | ParsedLine::Blank => Interrupt::NextLine,
        }
    }

    pub fn stop_if(is_stop: bool) -> Interrupt {
        if is_stop { Interrupt::Stop } else { Interrupt::NextLine }
    }
}

impl Interrupts {
    /// Stops the tokens that `interrupt` applies to, and replaces them with fresh ones for the lines to come.
    pub fn advance(&mut self, interrupt: Interrupt) {
        let trip = |token: &mut StopToken| std::mem::take(token).stop();
        trip(&mut self.next_line);
        if interrupt == Interrupt::Stop {
            trip(&mut self.stop);
        }
        if interrupt != Interrupt::NextLine {
            trip(&mut self.ping);
        }
    }

    pub fn trip_all(&self) {
        [&self.stop, &self.ping, &self.next_line].into_iter().for_each(StopToken::stop);
    }
}

/// A dialect's first look at a line. It runs on the thread that reads input, as soon as the line arrives, perhaps in
/// the middle of a search. It returns which searches the line stops, and a reply if the line is answered at once
/// instead of being queued.
pub type Lookahead = Box<dyn Fn(&str) -> (Interrupt, Option<String>) + Send>;
