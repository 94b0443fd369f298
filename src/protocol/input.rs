//! Cuts a stream of UTF-8 or UTF-16 into lines of bounded length.

use std::io::{self, BufRead, BufReader, Read};

use super::line::{Fault, KEPT_BYTES, MAX_LINE, RawLine};

/// Stays at its end once it gets there. A terminal tells of a Ctrl-D only once.
struct Fused<R>(Option<R>);

impl<R: Read> Read for Fused<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.as_mut().map_or(Ok(0), |source| source.read(buffer))?;
        if count == 0 && !buffer.is_empty() {
            self.0 = None;
        }
        Ok(count)
    }
}

pub struct Lines<R> {
    /// What was read in looking for a byte-order mark, then the rest.
    source: io::Chain<io::Cursor<Vec<u8>>, BufReader<Fused<R>>>,
    /// Joins two bytes, if the stream is UTF-16.
    utf16: Option<fn([u8; 2]) -> u16>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> io::Result<Lines<R>> {
        let mut source = BufReader::with_capacity(1 << 16, Fused(Some(source)));
        // A byte at a time, as a first line of one byte must not wait for a second.
        let mut start = Vec::new();
        source.by_ref().take(1).read_to_end(&mut start)?;
        if matches!(start[..], [0xfe | 0xff]) {
            source.by_ref().take(1).read_to_end(&mut start)?;
        }
        let utf16: Option<fn([u8; 2]) -> u16> = match start[..] {
            [0xff, 0xfe] => Some(u16::from_le_bytes),
            [0xfe, 0xff] => Some(u16::from_be_bytes),
            _ => None,
        };
        if utf16.is_some() {
            start.clear();
        }
        Ok(Lines { source: io::Cursor::new(start).chain(source), utf16 })
    }

    /// `None` at the end of input.
    pub fn read(&mut self) -> io::Result<Option<RawLine>> {
        match self.utf16 {
            Some(join) => self.read_utf16(join),
            None => self.read_utf8(),
        }
    }

    fn read_utf8(&mut self) -> io::Result<Option<RawLine>> {
        let mut bytes = Vec::new();
        if self.source.by_ref().take(MAX_LINE as u64 + 2).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > MAX_LINE + 1 {
            self.source.skip_until(b'\n')?;
        }
        bytes.pop_if(|last| *last == b'\r');
        let fault = match str::from_utf8(&bytes) {
            _ if bytes.len() > MAX_LINE => Fault::TooLong,
            Ok(text) => return Ok(Some(RawLine::new(text, None))),
            Err(_) => Fault::NotText,
        };
        bytes.truncate(KEPT_BYTES);
        Ok(Some(RawLine::new(&String::from_utf8_lossy(&bytes), Some(fault))))
    }

    fn read_utf16(&mut self, join: fn([u8; 2]) -> u16) -> io::Result<Option<RawLine>> {
        let mut units = Vec::new();
        let mut pair = [0; 2];
        loop {
            match self.source.read_exact(&mut pair) {
                Ok(()) if join(pair) == u16::from(b'\n') => break,
                Ok(()) if units.len() < MAX_LINE + 2 => units.push(join(pair)),
                Ok(()) => {}
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
                Err(_) if units.is_empty() => return Ok(None),
                Err(_) => break,
            }
        }
        units.pop_if(|last| *last == u16::from(b'\r'));
        let fault = match String::from_utf16(&units) {
            _ if units.len() > MAX_LINE => Fault::TooLong,
            Ok(text) => return Ok(Some(RawLine::new(&text, None))),
            Err(_) => Fault::NotText,
        };
        Ok(Some(RawLine::new(&String::from_utf16_lossy(&units), Some(fault))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a piece for each read, as a terminal does. An empty one is a Ctrl-D.
    struct Keyboard<'a>(std::slice::Iter<'a, &'a str>);

    impl Read for Keyboard<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().expect("a read after the end would block").as_bytes().read(buffer)
        }
    }

    #[test]
    fn one_ctrl_d_ends_the_input() {
        for (typed, expected) in [(&[""][..], &[][..]), (&["a\n", ""], &["a"]), (&["a\n", "b", ""], &["a", "b"])] {
            let mut lines = Lines::new(Keyboard(typed.iter())).unwrap();
            let read: Vec<String> = std::iter::from_fn(|| lines.read().unwrap()).map(|line| line.text).collect();
            assert_eq!(read, expected);
        }
    }
}
