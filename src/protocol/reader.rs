//! The thread that reads ahead of the driver, so that a line can stop a search that is running.

use std::io::{self, BufReader, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::input::{Lines, RawLine};
use super::journal::Journal;
use super::parse::{self, Parsed};
use crate::search::StopToken;

/// The reader waits while this many bytes are queued, so an endless script goes at the pace of the
/// replies.
const READ_AHEAD: usize = 4 << 20;
/// What a queued line costs beside its text.
const LINE_OVERHEAD: usize = 128;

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
}

pub struct Incoming {
    pub line: RawLine,
    pub interrupts: Interrupts,
}

impl Incoming {
    fn cost(&self) -> usize {
        self.line.text.len() + LINE_OVERHEAD
    }
}

/// The lines of input, in order.
pub struct Queue {
    lines: Receiver<Incoming>,
    taken: Sender<usize>,
}

impl Iterator for Queue {
    type Item = Incoming;

    fn next(&mut self) -> Option<Incoming> {
        let incoming = self.lines.recv().ok()?;
        self.taken.send(incoming.cost()).ok();
        Some(incoming)
    }
}

/// Starts reading. After the end of input, `abandoned` may block until it can tell whether nobody
/// waits for the replies any more, in which case the searches are stopped.
pub fn spawn(source: impl Read + Send + 'static, journal: Journal, abandoned: fn() -> bool) -> io::Result<Queue> {
    let ((sender, lines), (taken, receipts)) = (mpsc::channel(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        let mut interrupts = Interrupts::default();
        if let Err(error) = forward(source, &journal, &mut interrupts, sender, receipts) {
            log::error!("cannot read the input: {error}");
        }
        interrupts.next_line.stop();
        if abandoned() {
            interrupts.stop.stop();
            interrupts.ping.stop();
        }
    })?;
    Ok(Queue { lines, taken })
}

fn forward(
    source: impl Read,
    journal: &Journal,
    interrupts: &mut Interrupts,
    sender: Sender<Incoming>,
    receipts: Receiver<usize>,
) -> io::Result<()> {
    let mut lines = Lines::new(BufReader::with_capacity(1 << 16, source))?;
    let mut queued = 0;
    while let Some(line) = lines.read()? {
        interrupts.advance(&line);
        journal.received(&line.text);
        let incoming = Incoming { line, interrupts: interrupts.clone() };
        queued += incoming.cost();
        if sender.send(incoming).is_err() {
            break;
        }
        queued -= receipts.try_iter().sum::<usize>();
        while queued > READ_AHEAD {
            let Ok(cost) = receipts.recv() else { return Ok(()) };
            queued -= cost;
        }
    }
    Ok(())
}
