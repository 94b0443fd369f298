//! Splits a stream of commands into lines of bounded length.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::decode::has_alternating_nuls;

/// How much of an overlong line is kept: enough for the command's id at its start, which the error reply must echo.
const KEPT_BYTES: usize = 32;

/// Why a line cannot be taken as a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFault {
    TooLong,
    /// The line is invalid UTF-8, or UTF-16 from a stream without a byte-order mark.
    NotText,
}

/// A line of input, without its line end.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct InputLine {
    /// The line's text, with U+FFFD for bytes that could not be decoded. Only the start is kept if the line is too
    /// long.
    pub text: String,
    pub fault: Option<LineFault>,
}

/// Reads UTF-8, or UTF-16 after a byte-order mark. Lines end in LF, CRLF or CR, and each is returned as soon as its end
/// has arrived.
pub struct LineReader<R> {
    /// `None` after the end of input, since a terminal reports a Ctrl-D only once.
    source: Option<BufReader<R>>,
    /// A bare decoder is used, since `encoding_rs_io`'s reader waits for three bytes to look for a byte-order mark, and
    /// so would hold back a short first line such as `?`.
    decoder: Decoder,
    max_bytes: usize,
    /// The line whose end has not arrived yet.
    partial: InputLine,
    /// The last character was a CR, so an LF that follows is part of the same line end.
    after_return: bool,
    complete: VecDeque<InputLine>,
}

impl<R: Read> LineReader<R> {
    /// Blocks until the first byte of `source` arrives. A line of more than `max_bytes` of UTF-8 is marked `TooLong`.
    pub fn new(source: R, max_bytes: usize) -> io::Result<LineReader<R>> {
        let mut lines = LineReader {
            source: Some(BufReader::new(source)),
            decoder: UTF_8.new_decoder(),
            max_bytes,
            partial: InputLine::default(),
            after_return: false,
            complete: VecDeque::new(),
        };
        lines.decode_more().map(|()| lines)
    }

    /// The next line, or `None` at the end of input.
    pub fn read(&mut self) -> io::Result<Option<InputLine>> {
        while self.complete.is_empty() && self.source.is_some() {
            self.decode_more()?;
        }
        Ok(self.complete.pop_front())
    }

    /// Decodes the bytes that have arrived, waiting only if there are none.
    fn decode_more(&mut self) -> io::Result<()> {
        let Some(source) = &mut self.source else { return Ok(()) };
        let bytes = match source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        // The 16 extra bytes leave room for a character that began in the previous read.
        let (mut text, at_eof) = (String::with_capacity(bytes.len().min(1024) + 16), bytes.is_empty());
        let (result, consumed) = self.decoder.decode_to_string_without_replacement(bytes, &mut text, at_eof);
        source.consume(consumed);
        self.split(&text);
        if matches!(result, DecoderResult::Malformed(..)) {
            self.split("\u{fffd}");
            if self.decoder.encoding() == UTF_8 {
                self.partial.fault.get_or_insert(LineFault::NotText);
            }
        }
        if at_eof {
            self.source = None;
            if self.partial != InputLine::default() {
                self.end_line();
            }
        }
        Ok(())
    }

    /// Appends `text` to the partial line, and starts a new line after each line end.
    fn split(&mut self, mut text: &str) {
        while !text.is_empty() {
            if std::mem::take(&mut self.after_return) {
                text = text.strip_prefix('\n').unwrap_or(text);
            }
            let end = memchr::memchr2(b'\r', b'\n', text.as_bytes());
            if self.partial.fault != Some(LineFault::TooLong) {
                self.partial.text += &text[..end.unwrap_or(text.len())];
                if self.partial.text.len() > self.max_bytes {
                    let start = self.partial.text.char_indices().take_while(|&(at, _)| at < KEPT_BYTES);
                    let text = start.map(|(_, letter)| letter).collect();
                    self.partial = InputLine { text, fault: Some(LineFault::TooLong) };
                }
            }
            let Some(end) = end else { return };
            self.end_line();
            (self.after_return, text) = (text.as_bytes()[end] == b'\r', &text[end + 1..]);
        }
    }

    fn end_line(&mut self) {
        let InputLine { text, fault } = std::mem::take(&mut self.partial);
        let fault = fault.or(has_alternating_nuls(text.as_bytes()).then_some(LineFault::NotText));
        // Strip a byte-order mark from every line, since concatenated files have one in the middle.
        self.complete.push_back(InputLine { text: text.trim_start_matches('\u{feff}').to_owned(), fault });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns one of the strings for each read, as a terminal does. An empty string is a Ctrl-D.
    struct Keyboard<'a>(std::slice::Iter<'a, &'a str>);

    impl Read for Keyboard<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().expect("this read would block").as_bytes().read(buffer)
        }
    }

    fn all(source: impl Read) -> Vec<String> {
        let mut lines = LineReader::new(source, 8).unwrap();
        let show = |line: InputLine| line.fault.map_or(line.text, |fault| format!("{fault:?}"));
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
            let line = LineReader::new(Keyboard([typed].iter()), 8).unwrap().read().unwrap().unwrap();
            assert_eq!(line.text, typed.trim_end());
        }
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        for (mark, end) in [("", "\n"), ("", "\r"), ("\u{feff}", "\r\n"), ("\u{feff}", "\r")] {
            let text = format!("{mark}ab{end}{end}é○{end}c");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
            let forms = [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
            for bytes in &forms[..if mark.is_empty() { 1 } else { 3 }] {
                for (first, second) in (0..=bytes.len()).map(|cut| bytes.split_at(cut)) {
                    assert_eq!(all(first.chain(second)), ["ab", "", "é○", "c"], "{first:?} {second:?}");
                }
            }
        }
    }

    #[test]
    fn utf16_without_a_byte_order_mark_is_not_text() {
        for bytes in [b"a\0b\0\n\0c\0d\0", b"\0a\0b\0\n\0c\0d"] {
            assert_eq!(all(&bytes[..]), ["NotText", "NotText"]);
        }
    }

    #[test]
    fn a_faulty_line_affects_no_other() {
        assert_eq!(all(&b"12345678\r\n123456789\r\n\xe9\nend"[..]), ["12345678", "TooLong", "NotText", "end"]);
        assert_eq!(all(&b"\xef\nab\xe2\x97"[..]), ["NotText", "NotText"]);
    }
}
