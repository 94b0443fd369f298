//! The one writer of replies.

use std::io;

use super::client::{Aside, Client};
use super::failure::Failure;

/// Writes never fail for their callers: the first error is kept, and ends the dialogue.
pub struct Output<'a> {
    client: &'a mut dyn Client,
    error: Option<io::Error>,
    /// A streamed reply still lacks its closing empty line.
    streaming: bool,
}

impl<'a> Output<'a> {
    pub fn new(client: &'a mut dyn Client, streaming: bool) -> Output<'a> {
        Output { client, error: None, streaming }
    }

    pub fn line(&mut self, text: &str) {
        self.write(&format!("{text}\n"));
    }

    /// A whole GTP reply. Empty lines are dropped, as one would end the reply early.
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

    /// Logs a refusal in full, as the client may be told less.
    pub fn note(&mut self, failure: &Failure) {
        self.aside(Aside::Refusal(&failure.to_string()));
    }

    /// Sends a warning for stderr.
    pub fn warn(&mut self, text: &str) {
        self.aside(Aside::Warning(&format!("WARNING: {text}")));
    }

    pub fn aside(&mut self, aside: Aside<'_>) {
        self.client.aside(aside);
    }

    pub fn is_broken(&self) -> bool {
        self.error.is_some()
    }

    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    /// Text that need not end a line, such as a prompt.
    pub fn write(&mut self, text: &str) {
        if self.error.is_none() {
            self.error = self.client.send(text).err();
        }
    }
}
