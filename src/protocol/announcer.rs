//! Takes lines as they arrive, ahead of the interpreter, so that they can stop the searches of earlier lines.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use super::interrupts::{Interrupt, Interrupts, Lookahead};
use super::parse::MAX_LINE;
use crate::base::text::{InputLine, LineFault};
use crate::search::StopToken;
use crate::system::threads::lock;

/// Lines of input that an `Announcer` has seen, ready for the interpreter to run. They can be sent to another thread.
#[derive(Debug)]
pub struct Announced {
    pub(super) lines: Vec<(InputLine, Interrupts)>,
    urgent: String,
}

impl Announced {
    /// The reply to send at once, without waiting for the running search. Only the Cassio dialect has such replies, so
    /// in the others this is empty.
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
#[derive(Clone)]
pub struct Announcer(Arc<Mutex<AnnouncerState>>);

struct AnnouncerState {
    /// The stop tokens of the newest line. An earlier line's tokens are either shared with these or already stopped.
    latest: Interrupts,
    abandoned: bool,
    lookahead: Lookahead,
    /// The parent and the child of the last call of [`Announcer::child_token`].
    linked_tokens: Option<(StopToken, StopToken)>,
}

impl AnnouncerState {
    /// Stops all the latest tokens if `abandon` was called, and the child in `linked_tokens` if its parent is stopped.
    fn propagate(&self) {
        if self.abandoned {
            self.latest.trip_all();
        }
        if let Some((_, child)) = self.linked_tokens.as_ref().filter(|(parent, _)| parent.is_stopped()) {
            child.stop();
        }
    }
}

impl fmt::Debug for Announcer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Announcer").finish_non_exhaustive()
    }
}

impl Announcer {
    pub(super) fn new(lookahead: Lookahead) -> Announcer {
        let state = AnnouncerState { latest: Interrupts::default(), abandoned: false, lookahead, linked_tokens: None };
        Announcer(Arc::new(Mutex::new(state)))
    }

    /// Announces one line or several, to be run in the order of these calls. A `stop` among them
    /// ends the searches announced before it, and any line ends streaming analysis and pondering.
    #[must_use = "the lines are run only when they are passed to the interpreter"]
    pub fn announce(&self, text: &str) -> Announced {
        let text = text.replace("\r\n", "\n");
        let lines = text.strip_suffix(['\n', '\r']).unwrap_or(&text).split(['\n', '\r']);
        self.announce_lines(lines.map(|line| InputLine {
            text: line.trim_start_matches('\u{feff}').to_owned(),
            fault: (line.len() > MAX_LINE).then_some(LineFault::TooLong),
        }))
    }

    /// As [`Announcer::announce`], for text that is already cut into lines.
    pub(crate) fn announce_lines(&self, lines: impl IntoIterator<Item = InputLine>) -> Announced {
        let (state, mut announced) = (&mut *self.state(), Announced { lines: Vec::new(), urgent: String::new() });
        for mut line in lines {
            // GTP's specification drops every control character but the tab.
            line.text.retain(|letter| letter == '\t' || !letter.is_ascii_control());
            let (interrupt, reply) =
                if line.fault.is_none() { (state.lookahead)(&line.text) } else { (Interrupt::NextLine, None) };
            state.latest.advance(interrupt);
            state.propagate();
            match reply {
                Some(reply) => announced.urgent += &reply,
                None => announced.lines.push((line, state.latest.clone())),
            }
        }
        announced
    }

    /// Ends streaming analysis and pondering. Call it when the input ends. Other searches run on.
    pub fn end_input(&self) {
        self.state().latest.next_line.stop();
    }

    /// Stops every search, now and later. Call it when the client has gone.
    pub fn abandon(&self) {
        let mut state = self.state();
        state.abandoned = true;
        state.propagate();
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.state().abandoned
    }

    /// The stop tokens of the newest line, which only later input can stop.
    pub(super) fn latest(&self) -> Interrupts {
        self.state().latest.clone()
    }

    pub(super) fn set_lookahead(&self, lookahead: Lookahead) {
        self.state().lookahead = lookahead;
    }

    /// A new token that is stopped when input stops `parent`, and that can also be stopped without affecting `parent`.
    /// Only the newest such token follows its parent.
    pub(super) fn child_token(&self, parent: &StopToken) -> StopToken {
        let (mut state, child) = (self.state(), StopToken::default());
        state.linked_tokens = Some((parent.clone(), child.clone()));
        state.propagate();
        child
    }

    fn state(&self) -> MutexGuard<'_, AnnouncerState> {
        lock(&self.0)
    }
}
