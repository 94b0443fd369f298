//! A window on a text file of any length, in any of the usual encodings.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

const BLOCK: usize = 64 << 10;

/// Bytes in which ASCII stands for itself and every line ends in a line feed. Which encoding the
/// other bytes are in is settled game by game, since collections are pasted together.
pub struct Source<'a> {
    input: Box<dyn Read + Send + 'a>,
    utf16: Option<Decoder>,
    block: Vec<u8>,
    window: Vec<u8>,
    start: usize,
    line: usize,
    after_return: bool,
    ended: bool,
}

impl<'a> Source<'a> {
    /// `head` is the first few bytes that `input` will give.
    pub fn new(head: &[u8], input: Box<dyn Read + Send + 'a>) -> Source<'a> {
        let utf16 = match head {
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        Source {
            input,
            utf16: utf16.map(Encoding::new_decoder),
            block: vec![0; BLOCK],
            window: Vec::new(),
            start: 0,
            line: 1,
            after_return: false,
            ended: false,
        }
    }

    /// What has been read and not yet consumed.
    pub fn pending(&self) -> &[u8] {
        &self.window[self.start..]
    }

    /// The line on which [`Source::pending`] starts.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn consume(&mut self, bytes: usize) -> &[u8] {
        let consumed = &self.window[self.start..self.start + bytes];
        self.start += bytes;
        self.line += consumed.iter().filter(|&&byte| byte == b'\n').count();
        consumed
    }

    /// Reads more, and tells whether there was any. A large window doubles, so that scanning it
    /// afresh each time takes linear time in all.
    pub fn fill(&mut self) -> io::Result<bool> {
        self.window.drain(..self.start);
        self.start = 0;
        let before = self.window.len();
        let wanted = if before > BLOCK { 2 * before } else { before + 1 };
        while !self.ended && self.window.len() < wanted {
            match self.input.read(&mut self.block) {
                Ok(length) => self.append(length),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.window.len() > before)
    }

    fn append(&mut self, length: usize) {
        self.ended = length == 0;
        let mut decoded = String::new();
        let mut bytes = &self.block[..length];
        if let Some(decoder) = &mut self.utf16 {
            // Two bytes never decode to more than three, so this is room for all of them.
            decoded.reserve(2 * length + 16);
            let _ = decoder.decode_to_string(bytes, &mut decoded, self.ended);
            bytes = decoded.as_bytes();
        }
        if !self.after_return && !bytes.contains(&b'\r') {
            return self.window.extend_from_slice(bytes);
        }
        for &byte in bytes {
            if byte != b'\n' || !self.after_return {
                self.window.push(if byte == b'\r' { b'\n' } else { byte });
            }
            self.after_return = byte == b'\r';
        }
    }
}

/// UTF-8 if it is valid as that, and otherwise what `fallback` picks.
pub fn decode(bytes: &[u8], fallback: impl FnOnce() -> &'static Encoding) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| fallback().decode_without_bom_handling(bytes).0, Cow::Borrowed)
}
