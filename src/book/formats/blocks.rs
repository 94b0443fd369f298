//! The usual layout of flipsix's own format: positions sorted by key, in blocks that are read one at a time.
//!
//! The header ends with the index: each block's first key as two `u64`s, and its length in the file as a `u32`. A block
//! is a frame of its own, with its own checksum. Each of its positions is the key, the number of moves as a `u16`, and
//! the moves.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::header::{self, Header, Layout, MOVE_BYTES};
use crate::base::datafile::{self, ByteReader, DataError, DataFormat, Frame, try_push};
use crate::book::key::{Key, Scope};
use crate::book::moves::BookMove;
use crate::book::table::Book;
use crate::system::files;
use crate::system::threads::lock;

const BLOCK: DataFormat = DataFormat { name: "book block", version: 1 };
const BLOCK_POSITIONS: usize = 256;
const KEY_BYTES: usize = 16;
/// A file up to this size has all its checksums verified when it is opened, which takes about 10 ms. A larger one has
/// each block verified when it is read.
const VERIFIED_BYTES: u64 = 32 << 20;

pub fn write(book: &Book, file: &mut impl Write) -> Result<(), DataError> {
    let mut sorted = Vec::new();
    sorted.try_reserve_exact(book.len()).map_err(|_| DataError::OutOfMemory)?;
    sorted.extend(book.entries());
    sorted.sort_unstable_by_key(|&(key, _)| key);
    let mut payload = Header::encode(book, Layout::Blocks, &book.roots.values().collect::<Vec<_>>())?;
    let write_key = |bytes: &mut Vec<u8>, key: Key| bytes.extend([key.0, key.1].map(u64::to_le_bytes).as_flattened());
    for block in sorted.chunks(BLOCK_POSITIONS) {
        let length: usize = block.iter().map(|(_, moves)| KEY_BYTES + 2 + MOVE_BYTES * moves.len()).sum();
        write_key(&mut payload, block[0].0);
        payload.extend(((datafile::HEADER_BYTES + length) as u32).to_le_bytes());
    }
    file.write_all(&header::data_format(book.scope.kind).encode_unpacked(&payload)?)?;
    for block in sorted.chunks(BLOCK_POSITIONS) {
        payload.clear();
        for &(key, moves) in block {
            write_key(&mut payload, key);
            payload.extend((moves.len() as u16).to_le_bytes());
            moves.iter().for_each(|&listed| payload.extend(header::encode_move(listed)));
        }
        file.write_all(&BLOCK.encode_unpacked(&payload)?)?;
    }
    Ok(())
}

/// Each block's first key, and where it starts after the header; then where the file ends.
fn index(header: &Header<'_>) -> Result<(Vec<(Key, u64)>, u64), DataError> {
    let (mut fields, mut index, mut end) = (ByteReader::new(header.rest), Vec::new(), 0);
    while !fields.is_empty() {
        try_push(&mut index, ((fields.u64()?, fields.u64()?), end))?;
        end += u64::from(fields.u32()?);
    }
    Ok((index, end))
}

/// Reads the block that starts with `first`, and hands each key with its moves, still encoded, to `take`.
fn read_block(
    file: &mut impl Read,
    first: Key,
    mut take: impl FnMut(Key, &[[u8; MOVE_BYTES]]) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let frame = match Frame::read(file) {
        Err(DataError::Foreign) => Err(DataError::Damaged("a block of it is missing")),
        frame => frame?.ok_or(DataError::Truncated),
    };
    let payload = frame?.into_payload(BLOCK)?;
    let (mut fields, mut expected) = (ByteReader::new(&payload), Some(first));
    while !fields.is_empty() {
        let (key, count) = ((fields.u64()?, fields.u64()?), usize::from(fields.u16()?));
        if expected.take().is_some_and(|first| first != key) {
            return Err(DataError::Damaged("a block of it is out of place"));
        }
        take(key, fields.bytes(count * MOVE_BYTES)?.as_chunks().0)?;
    }
    Ok(())
}

fn decode_moves(encoded: &[[u8; MOVE_BYTES]], moves: &mut Vec<BookMove>) -> Result<(), DataError> {
    moves.clear();
    encoded.iter().try_for_each(|&bytes| header::decode_move(bytes).map(|listed| moves.push(listed)))
}

/// Reads all the blocks, which follow the header in `file`.
pub fn read(header: &Header<'_>, file: &mut impl Read) -> Result<Book, DataError> {
    let (index, _) = index(header)?;
    let ((mut book, _), mut moves) = (header.new_book(index.len() * BLOCK_POSITIONS)?, Vec::new());
    for (first, _) in index {
        read_block(file, first, |key, encoded| decode_moves(encoded, &mut moves).and_then(|()| book.set(key, &moves)))?;
    }
    Ok(book)
}

/// An open file in this layout. Only its index is in memory, at a tenth of a byte a position.
pub struct BlockReader {
    path: PathBuf,
    file: Mutex<File>,
    scope: Scope,
    positions: usize,
    /// Each block's first key, and its place in the file.
    index: Vec<(Key, u64)>,
}

impl BlockReader {
    /// `None` if the file is not in this layout.
    pub fn open(path: &Path) -> Result<Option<BlockReader>, DataError> {
        let mut file = files::open_regular(path)?;
        let frame = match Frame::read(&mut file) {
            Ok(Some(frame)) if frame.version() > 1 => frame,
            Ok(_) | Err(DataError::Foreign) => return Ok(None),
            Err(error) => return Err(error),
        };
        let (kind, payload) = header::payload(frame)?;
        let header @ Header { scope, positions, layout: Layout::Blocks, .. } = Header::parse(kind, &payload)? else {
            return Ok(None);
        };
        let ((mut index, length), start, end) = (index(&header)?, file.stream_position()?, file.metadata()?.len());
        if end < start + length {
            return Err(DataError::Truncated);
        } else if end > start + length {
            return Err(DataError::Damaged("it is longer than its format"));
        } else if length <= VERIFIED_BYTES {
            let blocks = &mut BufReader::new(&file);
            index.iter().try_for_each(|&(first, _)| read_block(blocks, first, |_, _| Ok(())))?;
        }
        index.iter_mut().for_each(|(_, offset)| *offset += start);
        Ok(Some(BlockReader { path: path.to_owned(), file: Mutex::new(file), scope, positions, index }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn len(&self) -> usize {
        self.positions
    }

    pub fn moves_of(&self, wanted: Key) -> Result<Vec<BookMove>, DataError> {
        let mut moves = Vec::new();
        if let Some(&(first, offset)) = self.index[..self.index.partition_point(|block| block.0 <= wanted)].last() {
            let file = &mut *lock(&self.file);
            file.seek(SeekFrom::Start(offset))?;
            read_block(
                file,
                first,
                |key, encoded| if key == wanted { decode_moves(encoded, &mut moves) } else { Ok(()) },
            )?;
        }
        Ok(moves)
    }
}
