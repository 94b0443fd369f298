//! Decodes text files.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Reads a text file as UTF-8, with no byte-order mark and a line feed for every line end. A byte-order mark selects
/// UTF-16. All other bytes pass through unchecked, for the caller to refuse or to give to [`decode_legacy`].
pub struct Utf8Reader<R> {
    decoder: DecodeReaderBytes<BufReader<R>, Vec<u8>>,
    /// The last byte was a CR, so an LF that follows is part of the same line end.
    after_return: bool,
}

impl<R: Read> Utf8Reader<R> {
    /// Blocks until the first byte of `source` arrives. Fails on UTF-16 without a byte-order mark.
    pub fn new(source: R) -> io::Result<Utf8Reader<R>> {
        let mut source = BufReader::new(source);
        if has_alternating_nuls(source.fill_buf()?) {
            let cause = "the text is UTF-16 without a byte-order mark; save it as UTF-8, or with a mark";
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Ok(Utf8Reader { decoder, after_return: false })
    }
}

impl<R: Read> Read for Utf8Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.decoder.read(buffer)?;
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

/// Whether `bytes` start like ASCII text encoded as UTF-16, with every other byte 0. Such text is also valid UTF-8, so
/// a decoder alone would not refuse it.
pub(super) fn has_alternating_nuls(bytes: &[u8]) -> bool {
    matches!(bytes, [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..])
}

/// Decodes part of a game record. Uses the encoding that the record `declared`, if any; else UTF-8, if the bytes are
/// valid UTF-8; else `implied`, the default encoding of the record's format.
pub fn decode_legacy<'a>(
    bytes: &'a [u8],
    declared: Option<&'static Encoding>,
    implied: &'static Encoding,
) -> Cow<'a, str> {
    match (declared, str::from_utf8(bytes)) {
        (None, Ok(text)) => Cow::Borrowed(text),
        _ => declared.unwrap_or(implied).decode_without_bom_handling(bytes).0,
    }
}
