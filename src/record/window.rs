//! A sliding buffer over a text file of any length.

use std::io::{self, Read};

use crate::base::text::Utf8Reader;

const BLOCK_BYTES: usize = 64 << 10;

/// A buffer of the part of a text file that has been read but not consumed. Line breaks are normalised to `\n`, and the
/// bytes are in an ASCII-compatible encoding. They are decoded later, game by game, since a file may mix encodings.
pub struct TextWindow<'a> {
    input: Utf8Reader<Box<dyn Read + Send + 'a>>,
    block: Vec<u8>,
    window: Vec<u8>,
    start: usize,
    line: usize,
    ended: bool,
}

impl<'a> TextWindow<'a> {
    pub fn new(input: Box<dyn Read + Send + 'a>) -> io::Result<TextWindow<'a>> {
        let input = Utf8Reader::new(input)?;
        Ok(TextWindow { input, block: vec![0; BLOCK_BYTES], window: Vec::new(), start: 0, line: 1, ended: false })
    }

    /// What has been read and not yet consumed.
    pub fn pending(&self) -> &[u8] {
        &self.window[self.start..]
    }

    /// Whether [`TextWindow::pending`] is known to be all that is left.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// The line on which [`TextWindow::pending`] starts.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn consume(&mut self, bytes: usize) -> &[u8] {
        let consumed = &self.window[self.start..self.start + bytes];
        self.start += bytes;
        self.line += memchr::memchr_iter(b'\n', consumed).count();
        consumed
    }

    /// Reads more input, or reaches its end. Once more than a block is pending, each call doubles the amount, so that a
    /// caller who rescans it after every call takes linear time in total.
    pub fn fill(&mut self) -> io::Result<()> {
        self.window.drain(..self.start);
        self.start = 0;
        let before = self.window.len();
        let wanted = if before > BLOCK_BYTES { 2 * before } else { before + 1 };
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
