//! The container of weights, books and training data: named, versioned and checksummed.
//!
//! A file is one frame, or for training data any number of them. A frame is the 8 bytes of
//! `MAGIC`; its format's name in 24 bytes, padded with zeros; then four little-endian `u32`s: the
//! format's version, the length stored, the length unpacked, and the CRC-32 of the rest of the
//! frame; then the payload, packed with DEFLATE unless the two lengths are equal.

use std::io::{self, Read, Seek, SeekFrom};

use super::GameKind;

const MAGIC: &[u8; 8] = b"FLIPSIX\x1a";
const NAME_BYTES: usize = 24;
/// How many bytes at the start of a file identify its format: the magic number and the name.
pub const NAMED_BYTES: usize = MAGIC.len() + NAME_BYTES;
pub const HEADER_BYTES: usize = NAMED_BYTES + 16;
/// The largest payload that is read or written. It is far above any real one, and stops a damaged length field from
/// exhausting memory.
pub const MAX_PAYLOAD_BYTES: usize = 128 << 20;

/// The name and version of a payload's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataFormat {
    pub name: &'static str,
    /// The version that is written. Every version from 1 up to this one is read.
    pub version: u32,
}

/// Why weights or a book cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// The file was not written by flipsix.
    #[error("not a flipsix weights, book or training file")]
    Foreign,
    /// The file is another kind of flipsix file than the one expected.
    #[error("holds {found:?}, not {wanted}")]
    #[non_exhaustive]
    WrongKind {
        /// The name of the file's format.
        found: String,
        /// What was expected.
        wanted: &'static str,
    },
    /// The file's version is unknown, as when a later flipsix wrote it.
    #[error("has version {found} of {name}, and this flipsix reads versions up to {latest}")]
    #[non_exhaustive]
    WrongVersion {
        /// The name of the file's format.
        name: &'static str,
        /// The file's version.
        found: u32,
        /// The latest version that can be read.
        latest: u32,
    },
    /// The end of the file is missing.
    #[error("is cut short")]
    Truncated,
    /// The file's contents are invalid, for the reason given.
    #[error("is damaged: {0}")]
    Damaged(&'static str),
    /// The data was not written, since it is over the size limit for reading it back.
    #[error("would hold more than the limit of {} MiB", MAX_PAYLOAD_BYTES >> 20)]
    TooLong,
    /// The book has more positions than the limit given.
    #[error("holds more than the limit of {0} positions")]
    TooManyPositions(usize),
    /// There is not enough memory to load the file.
    #[error("out of memory")]
    OutOfMemory,
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl DataFormat {
    /// Compresses `payload` and wraps it in a frame. Fails if it is longer than `MAX_PAYLOAD_BYTES`.
    pub fn encode(self, payload: &[u8]) -> Result<Vec<u8>, DataError> {
        let packed = miniz_oxide::deflate::compress_to_vec(payload, 6);
        self.frame(if packed.len() < payload.len() { &packed } else { payload }, payload.len())
    }

    /// As [`DataFormat::encode`], but without compression, for a payload that must load quickly.
    pub fn encode_unpacked(self, payload: &[u8]) -> Result<Vec<u8>, DataError> {
        self.frame(payload, payload.len())
    }

    fn frame(self, stored: &[u8], unpacked_length: usize) -> Result<Vec<u8>, DataError> {
        if unpacked_length > MAX_PAYLOAD_BYTES {
            return Err(DataError::TooLong);
        }
        let mut frame = [MAGIC, self.name.as_bytes()].concat();
        frame.resize(NAMED_BYTES, 0);
        for number in [self.version, stored.len() as u32, unpacked_length as u32] {
            frame.extend(number.to_le_bytes());
        }
        frame.extend(checksum(&frame, stored).to_le_bytes());
        frame.extend(stored);
        Ok(frame)
    }

    /// The payload of a file that is one frame of this format.
    #[cfg(any(test, fuzzing))]
    pub fn decode(self, file: impl Read) -> Result<Vec<u8>, DataError> {
        Frame::read_single(file)?.into_payload(self)
    }
}

/// The first [`NAMED_BYTES`] of a file, which tell its format, and a reader of the whole file.
pub fn peek<R: Read>(mut file: R) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let head = read_up_to(&mut file, NAMED_BYTES)?;
    Ok((head.clone(), io::Cursor::new(head).chain(file)))
}

/// The format name in `head`, the first bytes of a file, or `None` if they lack flipsix's magic number.
pub fn format_name(head: &[u8]) -> Option<String> {
    let name = head.strip_prefix(MAGIC)?;
    Some(String::from_utf8_lossy(&name[..name.len().min(NAME_BYTES)]).trim_end_matches('\0').to_owned())
}

/// One frame of a data file, with its checksum verified and its payload decompressed.
#[derive(Clone)]
pub struct Frame {
    name: String,
    version: u32,
    payload: Vec<u8>,
}

impl Frame {
    /// Decodes a file that is embedded in the program. Panics on failure, which tests rule out for each such file.
    pub fn built_in<T>(file: &[u8], decode: impl FnOnce(Frame) -> Result<T, DataError>) -> T {
        let frame = Frame::read_single(file).inspect(|frame| log::debug!("unpacked the built-in {}", frame.name));
        frame.and_then(decode).expect("a built-in file is whole")
    }

    /// Reads the next frame, or `None` at the end of the file.
    pub fn read(file: &mut impl Read) -> Result<Option<Frame>, DataError> {
        let header = read_up_to(file, HEADER_BYTES)?;
        if header.is_empty() {
            return Ok(None);
        }
        if !header.starts_with(&MAGIC[..header.len().min(MAGIC.len())]) {
            return Err(DataError::Foreign);
        }
        let mut fields = ByteReader::new(&header);
        let name = format_name(fields.bytes(NAMED_BYTES)?).ok_or(DataError::Foreign)?;
        let (version, stored_length) = (fields.u32()?, fields.u32()? as usize);
        let (unpacked_length, expected_checksum) = (fields.u32()? as usize, fields.u32()?);
        if stored_length > unpacked_length || unpacked_length > MAX_PAYLOAD_BYTES {
            return Err(DataError::Damaged("its length is impossible"));
        }
        let mut payload = read_up_to(file, stored_length)?;
        if payload.len() < stored_length {
            return Err(DataError::Truncated);
        }
        if checksum(&header[..HEADER_BYTES - 4], &payload) != expected_checksum {
            return Err(DataError::Damaged("its checksum is wrong"));
        }
        if stored_length != unpacked_length {
            payload = unpack(&payload, unpacked_length)?;
        }
        Ok(Some(Frame { name, version, payload }))
    }

    /// Reads a file that must be exactly one frame.
    pub fn read_single(mut file: impl Read) -> Result<Frame, DataError> {
        let frame = Frame::read(&mut file)?.ok_or(DataError::Foreign)?;
        if read_up_to(&mut file, 1)?.is_empty() {
            Ok(frame)
        } else {
            Err(frame.wrong_kind("one set of weights or one book with nothing after it"))
        }
    }

    /// As [`Frame::read`] for a file that grows by frames, where an interrupted write may have left half of one at the
    /// end. That counts as the end of the file, and `file` is left at its start.
    pub fn read_appended(file: &mut (impl Read + Seek)) -> Result<Option<Frame>, DataError> {
        let start = file.stream_position()?;
        let frame = Frame::read(file);
        if matches!(frame, Err(DataError::Truncated)) {
            // If another frame's magic number follows, this one only seems cut short because its length is damaged.
            file.seek(SeekFrom::Start(start + 1))?;
            if !read_up_to(file, HEADER_BYTES + MAX_PAYLOAD_BYTES)?.windows(MAGIC.len()).any(|bytes| bytes == MAGIC) {
                return Ok(file.seek(SeekFrom::Start(start)).map(|_| None)?);
            }
        }
        frame
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    /// Whether this is some version of `format`.
    pub fn is(&self, format: DataFormat) -> bool {
        self.name == format.name
    }

    /// Whether the frame holds data for `game`, judged by the start of its format name, as in `connect6-book`.
    pub fn is_for(&self, game: GameKind) -> bool {
        self.name.starts_with(&game.to_string())
    }

    pub fn wrong_kind(self, wanted: &'static str) -> DataError {
        DataError::WrongKind { found: self.name, wanted }
    }

    /// The payload, if the frame is a readable version of the `wanted` format.
    pub fn into_payload(self, wanted: DataFormat) -> Result<Vec<u8>, DataError> {
        if !self.is(wanted) {
            Err(self.wrong_kind(wanted.name))
        } else if !(1..=wanted.version).contains(&self.version) {
            Err(DataError::WrongVersion { name: wanted.name, found: self.version, latest: wanted.version })
        } else {
            Ok(self.payload)
        }
    }
}

fn unpack(packed: &[u8], length: usize) -> Result<Vec<u8>, DataError> {
    /// DEFLATE's greatest compression ratio. It bounds what a small file with a false length can allocate.
    const MAX_RATIO: usize = 1032;
    let (mut payload, room) = (Vec::new(), length.min(packed.len().saturating_mul(MAX_RATIO)));
    payload.try_reserve_exact(room).map_err(|_| DataError::OutOfMemory)?;
    payload.resize(room, 0);
    let unpacked =
        miniz_oxide::inflate::decompress_slice_iter_to_slice(&mut payload, [packed].into_iter(), false, true);
    payload.truncate(unpacked.map_err(|_| DataError::Damaged("it cannot be unpacked"))?);
    Ok(payload)
}

/// Pushes `item`, returning an error rather than aborting if memory runs out. It is for lists whose length comes from a
/// file. The list grows by an eighth, since doubling would fail with half of the memory still free.
pub fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), DataError> {
    if list.len() == list.capacity() {
        list.try_reserve_exact(list.len() / 8 + 1024).map_err(|_| DataError::OutOfMemory)?;
    }
    list.push(item);
    Ok(())
}

fn read_up_to(file: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn checksum(header: &[u8], stored: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(stored);
    hasher.finalize()
}

/// Appends a number in LEB128, which takes one byte below 128.
pub fn write_count(bytes: &mut Vec<u8>, count: usize) {
    leb128::write::unsigned(bytes, count as u64).expect("a vector takes any write");
}

/// Reads little-endian numbers from a payload, one after another.
pub struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
    pub fn new(bytes: &'a [u8]) -> ByteReader<'a> {
        ByteReader(bytes)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], DataError> {
        self.0.split_off(..length).ok_or(DataError::Truncated)
    }

    pub fn rest(self) -> &'a [u8] {
        self.0
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], DataError> {
        self.bytes(N)?.try_into().map_err(|_| DataError::Truncated)
    }

    pub fn u8(&mut self) -> Result<u8, DataError> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, DataError> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16, DataError> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, DataError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, DataError> {
        self.array().map(u64::from_le_bytes)
    }

    /// A number in LEB128, as [`write_count`] writes it.
    pub fn count(&mut self) -> Result<usize, DataError> {
        leb128::read::unsigned(&mut self.0).ok().and_then(|count| count.try_into().ok()).ok_or(DataError::Truncated)
    }

    /// Refuses a payload that goes on after its last field.
    pub fn finish(self) -> Result<(), DataError> {
        if self.is_empty() { Ok(()) } else { Err(DataError::Damaged("it is longer than its format")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: DataFormat = DataFormat { name: "sample", version: 3 };

    #[test]
    fn a_payload_survives_packed_or_not() {
        for payload in [vec![], vec![1, 2, 3], vec![7; 1000]] {
            assert_eq!(SAMPLE.decode(&SAMPLE.encode(&payload).unwrap()[..]).unwrap(), payload);
            assert_eq!(SAMPLE.decode(&SAMPLE.encode_unpacked(&payload).unwrap()[..]).unwrap(), payload);
        }
    }

    #[test]
    fn every_changed_byte_and_every_cut_is_refused() {
        let file = SAMPLE.encode(&[7; 1000]).unwrap();
        for index in 0..file.len() {
            let mut changed = file.clone();
            changed[index] ^= 0x10;
            assert!(SAMPLE.decode(&changed[..]).is_err(), "byte {index}");
            assert!(SAMPLE.decode(&file[..index]).is_err(), "cut at {index}");
        }
    }

    #[test]
    fn what_could_not_be_read_is_not_written() {
        assert!(matches!(SAMPLE.encode_unpacked(&vec![0; MAX_PAYLOAD_BYTES + 1]), Err(DataError::TooLong)));
    }

    #[test]
    fn another_kind_or_version_is_named() {
        let error = |format: DataFormat| SAMPLE.decode(&format.encode(b"x").unwrap()[..]).unwrap_err().to_string();
        assert_eq!(error(DataFormat { name: "other", version: 3 }), "holds \"other\", not sample");
        assert_eq!(
            error(DataFormat { version: 4, ..SAMPLE }),
            "has version 4 of sample, and this flipsix reads versions up to 3"
        );
    }
}
