//! Cuts a stream of text into lines of bounded length.

use std::io::{self, BufRead, BufReader, Read};

use super::Decoded;

/// How much of an overlong line is kept: enough to tell which it was.
const KEPT_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFault {
    TooLong,
    NotText,
}

/// A line without its end.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// Only the start of a line that is too long. Bytes that are not text have become U+FFFD.
    pub text: String,
    pub fault: Option<LineFault>,
}

/// Lines that end in LF, CRLF or CR, each given as soon as its end has arrived.
pub struct Lines<R> {
    source: BufReader<Decoded<R>>,
    most_bytes: usize,
}

impl<R: Read> Lines<R> {
    /// Waits for the first byte. A line may have `most_bytes` of UTF-8.
    pub fn new(source: R, most_bytes: usize) -> io::Result<Lines<R>> {
        Ok(Lines { source: BufReader::new(Decoded::new(source)?), most_bytes })
    }

    /// `None` at the end of input.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        if self.source.by_ref().take(self.most_bytes as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        bytes.pop_if(|last| *last == b'\n');
        let fault = if bytes.len() > self.most_bytes {
            self.source.skip_until(b'\n')?;
            Some(LineFault::TooLong)
        } else {
            str::from_utf8(&bytes).is_err().then_some(LineFault::NotText)
        };
        if fault == Some(LineFault::TooLong) {
            bytes.truncate(KEPT_BYTES);
        }
        // Files that were joined have a byte-order mark on later lines too.
        Ok(Some(Line { text: String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned(), fault }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a piece for each read, as a terminal does. An empty one is a Ctrl-D.
    struct Keyboard<'a>(std::slice::Iter<'a, &'a str>);

    impl Read for Keyboard<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().expect("this read would block").as_bytes().read(buffer)
        }
    }

    fn all(source: impl Read) -> Vec<String> {
        let mut lines = Lines::new(source, 8).unwrap();
        let show = |line: Line| line.fault.map_or(line.text, |fault| format!("{fault:?}"));
        std::iter::from_fn(|| lines.read().unwrap()).map(show).collect()
    }

    #[test]
    fn one_ctrl_d_ends_the_input() {
        for (typed, expected) in [(&[""][..], &[][..]), (&["a\n", ""], &["a"]), (&["a\r", "\n", "b", ""], &["a", "b"])]
        {
            assert_eq!(all(Keyboard(typed.iter())), expected);
        }
    }

    #[test]
    fn a_short_first_line_does_not_wait_for_more() {
        for typed in ["\n", "\r", "a\n", "a\r"] {
            let line = Lines::new(Keyboard([typed].iter()), 8).unwrap().read().unwrap().unwrap();
            assert_eq!(line.text, typed.trim_end());
        }
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        for (mark, end) in [("", "\n"), ("", "\r"), ("\u{feff}", "\r\n"), ("\u{feff}", "\r")] {
            let text = format!("{mark}ab{end}{end}é○{end}c");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
            for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(all(&bytes[..]), ["ab", "", "é○", "c"], "{bytes:?}");
            }
        }
    }

    #[test]
    fn a_faulty_line_spoils_no_other() {
        assert_eq!(all(&b"12345678\r\n123456789\r\n\xe9\nend"[..]), ["12345678", "TooLong", "NotText", "end"]);
    }
}
