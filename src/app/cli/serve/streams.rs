//! The client on the other end of stdout and stderr.

use std::io;
use std::time::Duration;

use super::journal::Journal;
use super::stderr::Stderr;
use crate::base::printable;
use crate::protocol::{Aside, Client};

/// How long a reply waits for the marks before it, which GoGui would else draw on the next position.
const MARKS_PATIENCE: Duration = Duration::from_millis(2);
/// A warning must get out before the process ends, and before the prompt where the streams are joined.
const WARNING_PATIENCE: Duration = Duration::from_millis(250);

pub struct Streams {
    journal: Journal,
    stderr: Stderr,
}

impl Streams {
    pub fn new(journal: Journal) -> Streams {
        Streams { journal, stderr: Stderr::default() }
    }
}

pub fn send(journal: &Journal, text: &str) -> io::Result<()> {
    journal.sent(text);
    io::stdout().lock().send(text)
}

impl Client for Streams {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.stderr.settle(MARKS_PATIENCE);
        send(&self.journal, text)
    }

    fn aside(&mut self, aside: Aside<'_>) {
        match aside {
            Aside::Refusal(cause) => self.journal.remark(cause),
            Aside::Marks(graphics) => self.stderr.post(format!("gogui-gfx:\n{graphics}\n\n")),
            Aside::Warning(text) => {
                self.stderr.post(format!("{}\n", printable(text)));
                self.stderr.settle(WARNING_PATIENCE);
            }
        }
    }
}
