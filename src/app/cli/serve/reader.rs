//! The thread that reads ahead of the interpreter, so that a line can stop a search that is running.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::dialogue_log::DialogueLog;
use super::streams;
use crate::base::text::LineReader;
use crate::protocol::{Announced, Announcer, MAX_LINE};

/// The reader waits while more than this many bytes are queued, so that endless input cannot fill the memory.
const READ_AHEAD: usize = 4 << 20;
/// The bytes of bookkeeping that each queued line counts for against `READ_AHEAD`, on top of its text.
const LINE_OVERHEAD: usize = 128;

/// A line, and the bytes that it counts for against `READ_AHEAD`.
type QueuedLine = io::Result<(Announced, usize)>;

/// The lines of input, in order.
pub struct LineQueue {
    lines: Receiver<QueuedLine>,
    /// Tells the reader thread how many bytes each line frees as it leaves the queue.
    taken: Sender<usize>,
    error: Option<io::Error>,
}

impl LineQueue {
    /// Fails if the lines ran out because the input could not be read.
    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }
}

impl Iterator for LineQueue {
    type Item = Announced;

    fn next(&mut self) -> Option<Announced> {
        let (line, cost) = self.lines.recv().ok()?.map_err(|error| self.error = Some(error)).ok()?;
        self.taken.send(cost).ok();
        Some(line)
    }
}

pub fn spawn(source: impl Read + Send + 'static, log: DialogueLog, announcer: Announcer) -> io::Result<LineQueue> {
    let ((sender, lines), (taken, acks)) = (mpsc::channel(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        if let Err(error) = forward(source, &log, &announcer, &sender, acks) {
            sender.send(Err(error)).ok();
        }
        announcer.end_input();
    })?;
    Ok(LineQueue { lines, taken, error: None })
}

/// Shows each line of `source` to `announcer`, which may stop a search or answer at once, and then queues the line.
/// Waits whenever the queue is full.
fn forward(
    source: impl Read,
    log: &DialogueLog,
    announcer: &Announcer,
    sender: &Sender<QueuedLine>,
    acks: Receiver<usize>,
) -> io::Result<()> {
    let mut lines = LineReader::new(source, MAX_LINE)?;
    let mut queued = 0;
    while let Some(line) = lines.read()? {
        log.received(&line.text);
        let (cost, announced) = (line.text.len() + LINE_OVERHEAD, announcer.announce_lines([line]));
        if !announced.urgent_reply().is_empty() {
            streams::send(log, announced.urgent_reply())?;
        }
        queued += cost;
        if sender.send(Ok((announced, cost))).is_err() {
            break;
        }
        queued -= acks.try_iter().sum::<usize>();
        while queued > READ_AHEAD {
            let Ok(cost) = acks.recv() else { return Ok(()) };
            queued -= cost;
        }
    }
    Ok(())
}
