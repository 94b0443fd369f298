//! How later input, or a client that has gone, ends the searches that are running or queued.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::input::RawLine;
use super::parse::{self, Parsed};
use crate::search::StopToken;

/// The ways in which later input ends what a line has started. Each token is tripped only by input
/// that follows its line, so a `stop` can never reach a later search.
#[derive(Clone, Debug, Default)]
pub struct Interrupts {
    /// `stop` or `# interrupt`.
    pub stop: StopToken,
    /// Those, or NBoard's `ping`.
    pub ping: StopToken,
    /// Any line, or the end of input.
    pub next_line: StopToken,
}

impl Interrupts {
    /// Trips the tokens that `line` ends, and replaces them with fresh ones.
    fn advance(&mut self, line: &RawLine) {
        let trip = |token: &mut StopToken| std::mem::take(token).stop();
        trip(&mut self.next_line);
        let (stop, ping) = match parse::line(&line.text) {
            _ if line.fault.is_some() => return,
            Parsed::Interrupt => (true, false),
            Parsed::Request(request) => (request.name == "stop" && request.words.is_empty(), request.name == "ping"),
            Parsed::Blank => return,
        };
        if stop {
            trip(&mut self.stop);
        }
        if stop || ping {
            trip(&mut self.ping);
        }
    }

    fn trip_all(&self) {
        [&self.stop, &self.ping, &self.next_line].into_iter().for_each(StopToken::stop);
    }
}

/// Gives each line its [`Interrupts`]. Clones share their state.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The only tokens that have not been tripped yet.
    latest: Interrupts,
    abandoned: bool,
}

impl Interrupter {
    pub fn admit(&self, line: &RawLine) -> Interrupts {
        let mut state = self.state();
        state.latest.advance(line);
        if state.abandoned {
            state.latest.trip_all();
        }
        state.latest.clone()
    }

    pub fn end_input(&self) {
        self.state().latest.next_line.stop();
    }

    /// Stops every search, now and later, since nobody waits for the replies.
    pub fn abandon(&self) {
        let mut state = self.state();
        state.abandoned = true;
        state.latest.trip_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
