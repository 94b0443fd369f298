//! The small layout of flipsix's own format. It holds no keys: the positions are found by playing the moves.
//!
//! The header ends with all moves, depth first from each root: a position's moves, and then the positions after them
//! that have not come yet. In place of its score, a move has the zigzag-coded difference from what the move before it
//! leads one to expect, which is mostly 0. All the moves' first bytes come first, then their second bytes and so on,
//! since like bytes compress well together.

use std::io::Write;

use super::header::{self, Header, Layout, MOVE_BYTES};
use crate::base::datafile::{DataError, try_push};
use crate::book::error::BookError;
use crate::book::moves::{BookMove, Step};
use crate::book::table::Book;
use crate::game::Position;

type Encoded = [u8; MOVE_BYTES];

const SCORE: std::ops::Range<usize> = 4..8;
const FLAGS: usize = MOVE_BYTES - 1;
/// The flags of a position's last move, and of a move after which a new position follows.
const IS_LAST: u8 = 4;
const HAS_CHILD: u8 = 8;

pub fn write(book: &Book, file: &mut impl Write) -> Result<(), BookError> {
    let (starts, mut packer) = (book.line_starts()?, Packer { book, is_seen: book.flags(false)?, moves: Vec::new() });
    let mut roots = Vec::new();
    for start in &starts {
        if packer.claim(start) {
            roots.push(start);
            packer.pack(start, 0)?;
        }
    }
    super::check_all_reached(&packer.is_seen)?;
    let mut payload = Header::encode(book, Layout::Packed, &roots)?;
    payload.try_reserve_exact(packer.moves.len() * MOVE_BYTES).map_err(|_| DataError::OutOfMemory)?;
    (0..MOVE_BYTES).for_each(|plane| payload.extend(packer.moves.iter().map(|bytes| bytes[plane])));
    Ok(file.write_all(&header::data_format(book.scope.kind).encode(&payload)?)?)
}

struct Packer<'a> {
    book: &'a Book,
    is_seen: Vec<bool>,
    moves: Vec<Encoded>,
}

impl Packer<'_> {
    /// Whether the position is in the book and has not come yet. It has now.
    fn claim(&mut self, position: &Position) -> bool {
        let index = self.book.index_of(self.book.scope.canonical(position).key);
        index.is_some_and(|index| !std::mem::replace(&mut self.is_seen[index], true))
    }

    fn pack(&mut self, position: &Position, mut expected: i32) -> Result<(), DataError> {
        let canonical = self.book.scope.canonical(position);
        let (moves, mut children) = (self.book.moves_of(canonical.key), Vec::new());
        for (index, &listed) in moves.iter().enumerate() {
            let child = Step::new(position, canonical.turn(listed.turn)).filter(|step| self.claim(&step.after));
            let (mut bytes, difference) = (header::encode_move(listed), expected - listed.value.score);
            bytes[SCORE].copy_from_slice(&(difference << 1 ^ difference >> 31).to_le_bytes());
            bytes[FLAGS] |=
                if index + 1 == moves.len() { IS_LAST } else { 0 } | if child.is_some() { HAS_CHILD } else { 0 };
            try_push(&mut self.moves, bytes)?;
            children.extend(child.map(|step| (step, listed.value)));
            expected = listed.value.score;
        }
        children.iter().try_for_each(|(step, value)| self.pack(&step.after, step.value_from(*value).score))
    }
}

pub fn read(header: &Header<'_>) -> Result<Book, DataError> {
    let count = header.rest.len() / MOVE_BYTES;
    let (mut book, roots) = header.new_book(count)?;
    book.reserve_moves(count)?;
    let moves = (0..count).map(|index| std::array::from_fn(|plane| header.rest[plane * count + index]));
    let mut unpacker = Unpacker { book, moves, listed: Vec::new(), pending: Vec::new() };
    roots.iter().try_for_each(|root| unpacker.unpack(root, 0))?;
    if unpacker.moves.next().is_some() {
        Err(DataError::Damaged("it is longer than its format"))
    } else {
        Ok(unpacker.book)
    }
}

struct Unpacker<I> {
    book: Book,
    moves: I,
    /// The moves of the position that is being read.
    listed: Vec<BookMove>,
    /// The moves whose positions are still to come, for each position on the current line.
    pending: Vec<BookMove>,
}

impl<I: Iterator<Item = Encoded>> Unpacker<I> {
    fn unpack(&mut self, position: &Position, mut expected: i32) -> Result<(), DataError> {
        let (canonical, first) = (self.book.scope.canonical(position), self.pending.len());
        self.listed.clear();
        loop {
            let mut bytes = self.moves.next().ok_or(DataError::Truncated)?;
            let zigzag = u32::from_le_bytes(std::array::from_fn(|index| bytes[SCORE.start + index]));
            expected = expected.wrapping_sub((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
            bytes[SCORE].copy_from_slice(&expected.to_le_bytes());
            let listed = header::decode_move(bytes)?;
            try_push(&mut self.listed, listed)?;
            if bytes[FLAGS] & HAS_CHILD != 0 {
                try_push(&mut self.pending, listed)?;
            }
            if bytes[FLAGS] & IS_LAST != 0 {
                break;
            }
        }
        self.book.set(canonical.key, &self.listed)?;
        for index in first..self.pending.len() {
            let BookMove { turn, value, .. } = self.pending[index];
            let Some(step) = &Step::new(position, canonical.turn(turn)) else {
                return Err(DataError::Damaged("it has an illegal move"));
            };
            self.unpack(&step.after, step.value_from(value).score)?;
        }
        self.pending.truncate(first);
        Ok(())
    }
}
