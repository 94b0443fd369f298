//! GoGui's live marks. They go to stderr, which a client may never read, so a thread of their own
//! writes them and they are dropped rather than waited for.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// How many marks may be on their way.
const BACKLOG: usize = 16;
/// How long a reply waits for the marks before it.
const PATIENCE: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Marks {
    /// Takes marks, and gives a receipt for each one written. It is started by the first.
    writer: Option<(Sender<String>, Receiver<()>)>,
    unwritten: usize,
    /// Whether marks have been shown since the last reply.
    fresh: bool,
}

impl Marks {
    pub fn show(&mut self, graphics: &str) {
        let (marks, receipts) = self.writer.get_or_insert_with(start_writer);
        self.unwritten -= receipts.try_iter().count();
        self.fresh = true;
        if self.unwritten < BACKLOG && marks.send(format!("gogui-gfx:\n{graphics}\n\n")).is_ok() {
            self.unwritten += 1;
        }
    }

    /// Lets the marks go out ahead of the reply, or GoGui would draw them on the next position.
    pub fn settle(&mut self) {
        let Some((_, receipts)) = self.writer.as_ref().filter(|_| std::mem::take(&mut self.fresh)) else { return };
        while self.unwritten > 0 && receipts.recv_timeout(PATIENCE).is_ok() {
            self.unwritten -= 1;
        }
    }
}

fn start_writer() -> (Sender<String>, Receiver<()>) {
    let ((sender, marks), (written, receipts)) = (mpsc::channel::<String>(), mpsc::channel());
    let write = move || {
        for text in marks {
            if io::stderr().write_all(text.as_bytes()).is_err() || written.send(()).is_err() {
                break;
            }
        }
    };
    if let Err(error) = thread::Builder::new().spawn(write) {
        log::warn!("no live marks: {error}");
    }
    (sender, receipts)
}
