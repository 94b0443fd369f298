//! What both layouts of flipsix's own format share, from version 2: the first frame, and the bytes of a move.
//!
//! The frame's payload is the board's size (0 for a Connect6 book of all large sizes) and the layout, a byte each; the
//! number of positions and the length of the roots, a `u32` each; the roots, as a JSON list of positions; and then what
//! the layout puts there. All numbers are little-endian.

use crate::base::GameKind;
use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame};
use crate::book::key::{Scope, StoredTurn};
use crate::book::moves::{BookMove, Value, WIN};
use crate::book::table::Book;
use crate::game::Position;

pub const fn data_format(kind: GameKind) -> DataFormat {
    DataFormat { name: if matches!(kind, GameKind::Reversi) { "reversi book" } else { "connect6-book" }, version: 2 }
}

/// The game and the payload of a book's first frame.
pub fn payload(frame: Frame) -> Result<(GameKind, Vec<u8>), DataError> {
    match [GameKind::Reversi, GameKind::Connect6].into_iter().find(|&kind| frame.is(data_format(kind))) {
        Some(kind) => Ok((kind, frame.into_payload(data_format(kind))?)),
        None => Err(frame.wrong_kind("a book")),
    }
}

pub fn scope(kind: GameKind, size: u8) -> Result<Scope, DataError> {
    let scope = Scope { kind, size: Some(size.into()).filter(|&size| size > 0) };
    let is_known = scope == Scope::CENTRED || kind.check_size(size.into()).is_ok();
    is_known.then_some(scope).ok_or(DataError::Damaged("it is for no known board size"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Blocks,
    Packed,
}

pub struct Header<'a> {
    pub scope: Scope,
    pub layout: Layout,
    pub positions: usize,
    roots: &'a [u8],
    pub rest: &'a [u8],
}

impl Header<'_> {
    pub fn parse(kind: GameKind, payload: &[u8]) -> Result<Header<'_>, DataError> {
        let mut fields = ByteReader::new(payload);
        let scope = scope(kind, fields.u8()?)?;
        let layouts = [Layout::Blocks, Layout::Packed];
        let &layout = layouts.get(usize::from(fields.u8()?)).ok_or(DataError::Damaged("its layout is unknown"))?;
        let (positions, root_bytes) = (fields.u32()? as usize, fields.u32()? as usize);
        Ok(Header { scope, layout, positions, roots: fields.bytes(root_bytes)?, rest: fields.rest() })
    }

    /// An empty book with room for the positions, and the roots. `most` is how many positions the layout's part can
    /// hold.
    pub fn new_book(&self, most: usize) -> Result<(Book, Vec<Position>), DataError> {
        let roots = serde_json::from_slice::<Vec<Position>>(self.roots).ok();
        let roots = roots.filter(|roots| roots.iter().all(|root| self.scope.fits(root)));
        let (mut book, roots) = (Book::empty(self.scope), roots.ok_or(DataError::Damaged("it has a bad position"))?);
        book.reserve(self.positions.min(most))?;
        roots.iter().try_for_each(|root| book.add_root(root))?;
        Ok((book, roots))
    }

    /// The start of the first frame's payload.
    pub fn encode(book: &Book, layout: Layout, roots: &[&Position]) -> Result<Vec<u8>, DataError> {
        let roots = serde_json::to_vec(roots).map_err(std::io::Error::from)?;
        let counts = [book.len(), roots.len()].map(|count| (count as u32).to_le_bytes());
        Ok([&[book.scope.size.unwrap_or(0) as u8, layout as u8], counts.as_flattened(), &roots].concat())
    }
}

pub const MOVE_BYTES: usize = 10;

/// The first cell's offsets; the second's, XORed with those; the score as an `i32`; the depth; and flags: 1 if the
/// score is exact, 2 if it is from a search of this position, 16 for a link.
pub fn encode_move(BookMove { turn, value, is_searched, is_link }: BookMove) -> [u8; MOVE_BYTES] {
    let ([[a, b], [c, d]], [e, f, g, h]) = (turn.0.map(|cell| cell.map(i8::cast_unsigned)), value.score.to_le_bytes());
    [
        a,
        b,
        c ^ a,
        d ^ b,
        e,
        f,
        g,
        h,
        value.depth,
        u8::from(value.is_exact) | u8::from(is_searched) << 1 | u8::from(is_link) << 4,
    ]
}

pub fn decode_move([a, b, c, d, e, f, g, h, depth, flags]: [u8; MOVE_BYTES]) -> Result<BookMove, DataError> {
    let score = checked_score(i32::from_le_bytes([e, f, g, h]))?;
    let turn = StoredTurn([[a, b], [c ^ a, d ^ b]].map(|cell| cell.map(u8::cast_signed)));
    Ok(BookMove {
        turn,
        value: Value { score, depth, is_exact: flags & 1 != 0 },
        is_searched: flags & 2 != 0,
        is_link: flags & 16 != 0,
    })
}

fn checked_score(score: i32) -> Result<i32, DataError> {
    (-WIN..=WIN).contains(&score).then_some(score).ok_or(DataError::Damaged("it has an impossible score"))
}
