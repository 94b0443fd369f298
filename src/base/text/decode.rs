//! From bytes to text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Chain, Read};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const BUFFER_BYTES: usize = 64 << 10;

/// A source, after the byte-order mark that it lacked.
type Marked<R> = Chain<&'static [u8], BufReader<Fused<R>>>;

/// A stream of UTF-8 or UTF-16 as UTF-8, with no byte-order mark and a line feed for every line end.
/// Bytes that are neither pass through, for the caller to refuse or to give to [`decode_legacy`].
///
/// A read gives what has arrived and never waits for more, so this suits a pipe or a terminal.
pub struct Decoded<R> {
    bytes: DecodeReaderBytes<Marked<R>, Vec<u8>>,
    is_unicode: bool,
    after_return: bool,
}

impl<R: Read> Decoded<R> {
    /// Waits for the first byte.
    pub fn new(source: R) -> io::Result<Decoded<R>> {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, Fused(Some(source)));
        // The decoder waits for three bytes in which to find a mark. Text without one is given
        // its own, so that a shorter first line is not held back.
        let (mark, is_unicode): (&[u8], _) = match source.fill_buf()? {
            [0xef, 0xbb, 0xbf, ..] | [0xfe, 0xff, ..] | [0xff, 0xfe, ..] | [0xef | 0xfe | 0xff] | [0xef, 0xbb] => {
                (b"", true)
            }
            [1..=255, 0, 1..=255, 0, ..] => (b"\xff\xfe", true),
            [0, 1..=255, 0, 1..=255, ..] => (b"\xfe\xff", true),
            _ => (b"\xef\xbb\xbf", false),
        };
        let bytes = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(mark.chain(source));
        Ok(Decoded { bytes, is_unicode, after_return: false })
    }

    /// Whether the stream has shown its encoding, by a mark or by being UTF-16.
    pub fn is_unicode(&self) -> bool {
        self.is_unicode
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.bytes.read(buffer)?;
            if length == 0 || !self.after_return && !buffer[..length].contains(&b'\r') {
                return Ok(length);
            }
            let mut kept = 0;
            for at in 0..length {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(byte != b'\n' || !self.after_return);
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// Stays at its end once it gets there, as a terminal tells of a Ctrl-D only once.
struct Fused<R>(Option<R>);

impl<R: Read> Read for Fused<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.as_mut().map_or(Ok(0), |source| source.read(buffer)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) if !buffer.is_empty() && self.0.is_some() => self.0 = None,
                result => return result,
            }
        }
    }
}

/// A piece of an old file: in the encoding that it `declares`, or else UTF-8 if it is valid as that,
/// or else `usual`.
pub fn decode_legacy<'a>(
    bytes: &'a [u8],
    declared: Option<&'static Encoding>,
    usual: &'static Encoding,
) -> Cow<'a, str> {
    match (declared, str::from_utf8(bytes)) {
        (None, Ok(text)) => Cow::Borrowed(text),
        _ => declared.unwrap_or(usual).decode_without_bom_handling(bytes).0,
    }
}
