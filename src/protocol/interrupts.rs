//! How later input, or a client that has gone, ends the searches that are running or queued.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::line::{Fault, MAX_LINE, RawLine};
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

/// Input that has been announced and waits its turn. It can be sent to another thread.
#[derive(Debug)]
pub struct Announced(pub(super) Vec<(RawLine, Interrupts)>);

/// Tells an [`Interpreter`](super::Interpreter) of input as soon as it arrives, even in the middle
/// of a search. Clones belong to the same interpreter, and any thread may use one.
///
/// ```
/// use std::{sync::mpsc, thread};
/// use flipsix::protocol::{Dialect, Interpreter};
///
/// let mut interpreter = Interpreter::speaking(Dialect::Native);
/// let (announcer, (queue, lines)) = (interpreter.announcer(), mpsc::channel());
/// thread::spawn(move || {
///     queue.send(announcer.announce("solve")).unwrap(); // From the start, this would never end.
///     queue.send(announcer.announce("stop")).unwrap();
/// });
/// let mut replies = Vec::new();
/// interpreter.serve(lines, &mut replies)?;
/// assert!(replies.starts_with(b"= result=unknown"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Announcer(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    /// The only tokens that have not been tripped yet.
    latest: Interrupts,
    abandoned: bool,
}

impl Announcer {
    pub(super) fn new() -> Announcer {
        Announcer(Arc::default())
    }

    /// Announces one line or several, to be run in the order of these calls. A `stop` among them
    /// ends the searches announced before it, and any line ends streaming analysis and pondering.
    #[must_use = "the lines are run only when they are passed to the interpreter"]
    pub fn announce(&self, text: &str) -> Announced {
        let text = text.replace("\r\n", "\n");
        let lines = text.strip_suffix(['\n', '\r']).unwrap_or(&text).split(['\n', '\r']);
        let lines = lines.map(|line| RawLine::new(line, (line.len() > MAX_LINE).then_some(Fault::TooLong)));
        Announced(lines.flat_map(|line| self.admit(line).0).collect())
    }

    pub(crate) fn admit(&self, line: RawLine) -> Announced {
        let mut state = self.state();
        state.latest.advance(&line);
        if state.abandoned {
            state.latest.trip_all();
        }
        Announced(vec![(line, state.latest.clone())])
    }

    /// Ends streaming analysis and pondering, as the end of input does. Other searches run on.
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
