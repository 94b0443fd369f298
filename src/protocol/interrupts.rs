//! How later input, or a client that has gone, ends the searches that are running or queued.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::MAX_LINE;
use super::dialect::Dialect;
use super::edax::cassio;
use super::parse::{self, Parsed};
use crate::base::text::{Line, LineFault};
use crate::search::StopToken;

/// The ways in which later input ends what a line has started. Each token is tripped only by input
/// that follows its line, so a `stop` can never reach a later search.
#[derive(Clone, Debug, Default)]
pub struct Interrupts {
    /// `stop`, `# interrupt`, or the dialect's own word for it.
    pub stop: StopToken,
    /// Those, or NBoard's `ping`.
    pub ping: StopToken,
    /// Any line, or the end of input.
    pub next_line: StopToken,
}

impl Interrupts {
    /// Trips the tokens that `line` ends, and replaces them with fresh ones.
    fn advance(&mut self, line: &Line, dialect: Option<Dialect>) {
        let trip = |token: &mut StopToken| std::mem::take(token).stop();
        trip(&mut self.next_line);
        let (stop, ping) = match (dialect, parse::line(&line.text)) {
            _ if line.fault.is_some() => return,
            (Some(Dialect::Cassio), _) => {
                (cassio::command(&line.text).is_some_and(|(name, _)| name == "stop" || name == "quit"), false)
            }
            (Some(Dialect::Xboard), _) => (matches!(line.text.trim(), "?" | "quit"), false),
            (_, Parsed::Interrupt) => (true, false),
            (_, Parsed::Request(request)) => {
                (request.name == "stop" && request.words.is_empty(), request.name == "ping")
            }
            (_, Parsed::Blank) => return,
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
pub struct Announced {
    pub(super) lines: Vec<(Line, Interrupts)>,
    urgent: String,
}

impl Announced {
    /// What should go to the client now, ahead of the search that is running. Only Cassio asks for
    /// such replies, so in other dialects this is empty.
    pub fn urgent_reply(&self) -> &str {
        &self.urgent
    }
}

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
    dialect: Option<Dialect>,
    /// A token of the running line, and one that is tripped with it.
    family: Option<(StopToken, StopToken)>,
    cassio: cassio::Searches,
}

impl State {
    /// Trips the tokens that follow from others.
    fn pass_on(&self) {
        if self.abandoned {
            self.latest.trip_all();
        }
        if let Some((_, child)) = self.family.as_ref().filter(|(parent, _)| parent.is_stopped()) {
            child.stop();
        }
    }
}

impl Announcer {
    pub(super) fn new(dialect: Option<Dialect>) -> Announcer {
        Announcer(Arc::new(Mutex::new(State { dialect, ..State::default() })))
    }

    /// Announces one line or several, to be run in the order of these calls. A `stop` among them
    /// ends the searches announced before it, and any line ends streaming analysis and pondering.
    #[must_use = "the lines are run only when they are passed to the interpreter"]
    pub fn announce(&self, text: &str) -> Announced {
        let text = text.replace("\r\n", "\n");
        let lines = text.strip_suffix(['\n', '\r']).unwrap_or(&text).split(['\n', '\r']);
        self.admit(lines.map(|line| Line {
            text: line.trim_start_matches('\u{feff}').to_owned(),
            fault: (line.len() > MAX_LINE).then_some(LineFault::TooLong),
        }))
    }

    pub(crate) fn admit(&self, lines: impl IntoIterator<Item = Line>) -> Announced {
        let (state, mut announced) = (&mut *self.state(), Announced { lines: Vec::new(), urgent: String::new() });
        for mut line in lines {
            // As GTP's specification asks.
            line.text.retain(|letter| letter == '\t' || !letter.is_ascii_control());
            state.latest.advance(&line, state.dialect);
            state.pass_on();
            let is_cassio = state.dialect == Some(Dialect::Cassio) && line.fault.is_none();
            match is_cassio.then(|| state.cassio.hear(&line.text)).flatten() {
                Some(reply) => announced.urgent += &reply,
                None => announced.lines.push((line, state.latest.clone())),
            }
        }
        announced
    }

    /// Ends streaming analysis and pondering, as the end of input does. Other searches run on.
    pub fn end_input(&self) {
        self.state().latest.next_line.stop();
    }

    /// Stops every search, now and later, since nobody waits for the replies.
    pub fn abandon(&self) {
        let mut state = self.state();
        state.abandoned = true;
        state.pass_on();
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.state().abandoned
    }

    /// The tokens that the next line will trip.
    pub(super) fn latest(&self) -> Interrupts {
        self.state().latest.clone()
    }

    pub(super) fn set_dialect(&self, dialect: Option<Dialect>) {
        self.state().dialect = dialect;
    }

    /// A token that `parent` trips, and that can be tripped alone. It replaces the one before.
    pub(super) fn child_of(&self, parent: &StopToken) -> StopToken {
        let (mut state, child) = (self.state(), StopToken::default());
        state.family = Some((parent.clone(), child.clone()));
        state.pass_on();
        child
    }

    pub(super) fn searches(&self, change: impl FnOnce(&mut cassio::Searches)) {
        change(&mut self.state().cassio);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
