//! Writes replies to the client. All of a dialect's output goes through here.

use std::io;

use super::client::{Aside, Client};
use super::failure::Failure;

/// A writer to the client whose methods return no error. The first failure is kept for [`Output::finish`], and later
/// writes are dropped.
pub struct Output<'a> {
    client: &'a mut dyn Client,
    error: Option<io::Error>,
    /// Whether a streamed reply still lacks its closing empty line.
    streaming: bool,
}

impl<'a> Output<'a> {
    pub fn new(client: &'a mut dyn Client, streaming: bool) -> Output<'a> {
        Output { client, error: None, streaming }
    }

    pub fn line(&mut self, text: &str) {
        self.write(&format!("{text}\n"));
    }

    /// Writes a whole GTP reply, whose `sign` is `=` or `?`. Empty lines are dropped, as one would end it early.
    pub fn reply(&mut self, sign: char, id: &str, text: &str) {
        let mut lines = text.split(['\n', '\r']);
        let mut reply = format!("{sign}{id} {}\n", lines.next().unwrap_or(""));
        for line in lines.filter(|line| !line.trim().is_empty()) {
            reply.extend([line, "\n"]);
        }
        self.write(&(reply + "\n"));
    }

    /// Adds a line to a reply that stays open until [`Output::end_stream`].
    pub fn stream(&mut self, id: &str, text: &str) {
        if !std::mem::replace(&mut self.streaming, true) {
            self.line(&format!("={id} "));
        }
        self.line(text);
    }

    pub fn is_streaming(&self) -> bool {
        self.streaming
    }

    pub fn end_stream(&mut self) {
        if std::mem::take(&mut self.streaming) {
            self.line("");
        }
    }

    /// Logs a failure with its cause, since some dialects tell the client less or nothing.
    pub fn log_failure(&mut self, failure: &Failure) {
        self.aside(Aside::Refusal(&failure.to_string()));
    }

    /// Sends a warning for stderr.
    pub fn warn(&mut self, text: &str) {
        self.aside(Aside::Warning(&format!("WARNING: {text}")));
    }

    pub fn aside(&mut self, aside: Aside<'_>) {
        self.client.aside(aside);
    }

    /// Whether a write has failed.
    pub fn is_broken(&self) -> bool {
        self.error.is_some()
    }

    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    /// Writes text that need not end a line, such as a prompt.
    pub fn write(&mut self, text: &str) {
        if self.error.is_none() {
            self.error = self.client.send(text).err();
        }
    }
}
