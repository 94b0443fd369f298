//! A window on a text file of any length.

use std::io::{self, Read};

use crate::base::text::Decoded;

const BLOCK: usize = 64 << 10;

/// Bytes in which ASCII stands for itself and every line ends in a line feed. Which encoding the
/// other bytes are in is settled game by game, since collections are pasted together.
pub struct Source<'a> {
    input: Decoded<Box<dyn Read + Send + 'a>>,
    block: Vec<u8>,
    window: Vec<u8>,
    start: usize,
    line: usize,
    ended: bool,
}

impl<'a> Source<'a> {
    pub fn new(input: Box<dyn Read + Send + 'a>) -> io::Result<Source<'a>> {
        let input = Decoded::new(input)?;
        Ok(Source { input, block: vec![0; BLOCK], window: Vec::new(), start: 0, line: 1, ended: false })
    }

    /// What has been read and not yet consumed.
    pub fn pending(&self) -> &[u8] {
        &self.window[self.start..]
    }

    /// Whether [`Source::pending`] is known to be all that is left.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// The line on which [`Source::pending`] starts.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn consume(&mut self, bytes: usize) -> &[u8] {
        let consumed = &self.window[self.start..self.start + bytes];
        self.start += bytes;
        self.line += memchr::memchr_iter(b'\n', consumed).count();
        consumed
    }

    /// Reads more, or finds the end. A large window doubles, so that scanning it afresh each time
    /// takes linear time in all.
    pub fn fill(&mut self) -> io::Result<()> {
        self.window.drain(..self.start);
        self.start = 0;
        let before = self.window.len();
        let wanted = if before > BLOCK { 2 * before } else { before + 1 };
        while !self.ended && self.window.len() < wanted {
            let length = match self.input.read(&mut self.block) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            self.window.extend_from_slice(&self.block[..length]);
            self.ended = length == 0;
        }
        Ok(())
    }
}
