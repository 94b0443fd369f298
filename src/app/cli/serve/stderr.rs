//! Writes GoGui's live graphics commands and Edax-style warnings to stderr. A client may never read stderr, so a
//! separate thread does the writing, and messages are dropped once that thread is too far behind.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// The most messages that may wait to be written.
const BACKLOG: usize = 16;

#[derive(Default)]
pub struct StderrWriter {
    /// The channels that carry messages to the writing thread and its acknowledgements back. `None` until the first
    /// message starts the thread.
    writer: Option<(Sender<String>, Receiver<()>)>,
    unwritten: usize,
    /// Whether a message has been posted since the last `flush`.
    has_new_messages: bool,
}

impl StderrWriter {
    pub fn post(&mut self, message: String) {
        let (messages, acks) = self.writer.get_or_insert_with(start_writer);
        self.unwritten -= acks.try_iter().count();
        if self.unwritten < BACKLOG && messages.send(message).is_ok() {
            self.unwritten += 1;
            self.has_new_messages = true;
        }
    }

    /// If there are new messages, waits until all are written, or until one takes longer than `timeout`.
    pub fn flush(&mut self, timeout: Duration) {
        let Some((_, acks)) = self.writer.as_ref().filter(|_| std::mem::take(&mut self.has_new_messages)) else {
            return;
        };
        while self.unwritten > 0 && acks.recv_timeout(timeout).is_ok() {
            self.unwritten -= 1;
        }
    }
}

fn start_writer() -> (Sender<String>, Receiver<()>) {
    let ((sender, messages), (written, acks)) = (mpsc::channel::<String>(), mpsc::channel());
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
    (sender, acks)
}
