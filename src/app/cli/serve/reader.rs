//! The thread that reads ahead of the interpreter, so that a line can stop a search that is running.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::journal::Journal;
use super::streams;
use crate::base::text::Lines;
use crate::protocol::{Announced, Announcer, MAX_LINE};

/// The reader waits while this many bytes are queued, so an endless script goes at the pace of the
/// replies.
const READ_AHEAD: usize = 4 << 20;
/// What a queued line costs beside its text.
const LINE_OVERHEAD: usize = 128;

/// A line, and what it costs.
type Queued = io::Result<(Announced, usize)>;

/// The lines of input, in order.
pub struct Queue {
    lines: Receiver<Queued>,
    taken: Sender<usize>,
    error: Option<io::Error>,
}

impl Queue {
    /// Fails if the lines ran out because the input could not be read.
    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }
}

impl Iterator for Queue {
    type Item = Announced;

    fn next(&mut self) -> Option<Announced> {
        let (line, cost) = self.lines.recv().ok()?.map_err(|error| self.error = Some(error)).ok()?;
        self.taken.send(cost).ok();
        Some(line)
    }
}

pub fn spawn(source: impl Read + Send + 'static, journal: Journal, announcer: Announcer) -> io::Result<Queue> {
    let ((sender, lines), (taken, receipts)) = (mpsc::channel(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        if let Err(error) = forward(source, &journal, &announcer, &sender, receipts) {
            sender.send(Err(error)).ok();
        }
        announcer.end_input();
    })?;
    Ok(Queue { lines, taken, error: None })
}

fn forward(
    source: impl Read,
    journal: &Journal,
    announcer: &Announcer,
    sender: &Sender<Queued>,
    receipts: Receiver<usize>,
) -> io::Result<()> {
    let mut lines = Lines::new(source, MAX_LINE)?;
    let mut queued = 0;
    while let Some(line) = lines.read()? {
        journal.received(&line.text);
        let (cost, announced) = (line.text.len() + LINE_OVERHEAD, announcer.announce_lines([line]));
        if !announced.urgent_reply().is_empty() {
            streams::send(journal, announced.urgent_reply())?;
        }
        queued += cost;
        if sender.send(Ok((announced, cost))).is_err() {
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
