//! GoGui's live marks and Edax's warnings. A client may never read stderr, so a thread of their own
//! writes them, and they are dropped rather than waited for without end.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// How many messages may be on their way.
const BACKLOG: usize = 16;

#[derive(Default)]
pub struct Stderr {
    /// Takes messages, and gives a receipt for each one written. It is started by the first.
    writer: Option<(Sender<String>, Receiver<()>)>,
    unwritten: usize,
    /// Whether a message has been posted since the last wait.
    is_fresh: bool,
}

impl Stderr {
    pub fn post(&mut self, message: String) {
        let (messages, receipts) = self.writer.get_or_insert_with(start_writer);
        self.unwritten -= receipts.try_iter().count();
        if self.unwritten < BACKLOG && messages.send(message).is_ok() {
            self.unwritten += 1;
            self.is_fresh = true;
        }
    }

    /// Waits for the new messages to go out, for as long as each takes less than `patience`.
    pub fn settle(&mut self, patience: Duration) {
        let Some((_, receipts)) = self.writer.as_ref().filter(|_| std::mem::take(&mut self.is_fresh)) else { return };
        while self.unwritten > 0 && receipts.recv_timeout(patience).is_ok() {
            self.unwritten -= 1;
        }
    }
}

fn start_writer() -> (Sender<String>, Receiver<()>) {
    let ((sender, messages), (written, receipts)) = (mpsc::channel::<String>(), mpsc::channel());
    let write = move || {
        for text in messages {
            if io::stderr().write_all(text.as_bytes()).is_err() || written.send(()).is_err() {
                break;
            }
        }
    };
    if let Err(error) = thread::Builder::new().spawn(write) {
        log::warn!("no live marks or warnings: {error}");
    }
    (sender, receipts)
}
