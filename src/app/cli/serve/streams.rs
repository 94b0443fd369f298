//! The protocol's `Client` for this process: replies go to stdout, and graphics and warnings to stderr.

use std::io;
use std::time::Duration;

use super::dialogue_log::DialogueLog;
use super::stderr::StderrWriter;
use crate::base::printable;
use crate::protocol::{Aside, Client};

/// How long a reply waits for earlier GoGui graphics to reach stderr. If they came after the reply, GoGui would draw
/// them on the next position.
const MARKS_TIMEOUT: Duration = Duration::from_millis(2);
/// How long to wait for a warning to reach stderr, so that it appears before the next prompt or the program's exit.
const WARNING_TIMEOUT: Duration = Duration::from_millis(250);

pub struct StdioClient {
    log: DialogueLog,
    stderr: StderrWriter,
}

impl StdioClient {
    pub fn new(log: DialogueLog) -> StdioClient {
        StdioClient { log, stderr: StderrWriter::default() }
    }
}

pub fn send(log: &DialogueLog, text: &str) -> io::Result<()> {
    log.sent(text);
    io::stdout().lock().send(text)
}

impl Client for StdioClient {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.stderr.flush(MARKS_TIMEOUT);
        send(&self.log, text)
    }

    fn aside(&mut self, aside: Aside<'_>) {
        match aside {
            Aside::Refusal(cause) => self.log.refusal(cause),
            Aside::Marks(graphics) => self.stderr.post(format!("gogui-gfx:\n{graphics}\n\n")),
            Aside::Warning(text) => {
                self.stderr.post(format!("{}\n", printable(text)));
                self.stderr.flush(WARNING_TIMEOUT);
            }
        }
    }
}
