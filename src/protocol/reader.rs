//! The thread that reads ahead of the driver, so that a line can stop a search that is running.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::input::{Lines, RawLine};
use super::interrupts::{Interrupter, Interrupts};
use super::journal::Journal;

/// The reader waits while this many bytes are queued, so an endless script goes at the pace of the
/// replies.
const READ_AHEAD: usize = 4 << 20;
/// What a queued line costs beside its text.
const LINE_OVERHEAD: usize = 128;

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
    lines: Receiver<io::Result<Incoming>>,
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
    type Item = Incoming;

    fn next(&mut self) -> Option<Incoming> {
        let incoming = self.lines.recv().ok()?.map_err(|error| self.error = Some(error)).ok()?;
        self.taken.send(incoming.cost()).ok();
        Some(incoming)
    }
}

pub fn spawn(source: impl Read + Send + 'static, journal: Journal, interrupter: Interrupter) -> io::Result<Queue> {
    let ((sender, lines), (taken, receipts)) = (mpsc::channel(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        if let Err(error) = forward(source, &journal, &interrupter, &sender, receipts) {
            sender.send(Err(error)).ok();
        }
        interrupter.end_input();
    })?;
    Ok(Queue { lines, taken, error: None })
}

fn forward(
    source: impl Read,
    journal: &Journal,
    interrupter: &Interrupter,
    sender: &Sender<io::Result<Incoming>>,
    receipts: Receiver<usize>,
) -> io::Result<()> {
    let mut lines = Lines::new(source)?;
    let mut queued = 0;
    while let Some(line) = lines.read()? {
        let interrupts = interrupter.admit(&line);
        journal.received(&line.text);
        let incoming = Incoming { line, interrupts };
        queued += incoming.cost();
        if sender.send(Ok(incoming)).is_err() {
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
