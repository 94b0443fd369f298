//! Reads version 1 of flipsix's own format: one frame, with a record for each move.

use super::header;
use crate::base::datafile::{ByteReader, DataError, try_push};
use crate::base::{GameKind, Move, Point};
use crate::book::key::{Key, Scope, StoredTurn};
use crate::book::moves::{BookMove, Value};
use crate::book::table::Book;

pub fn read(kind: GameKind, payload: &[u8]) -> Result<Book, DataError> {
    let (mut fields, mut records) = (ByteReader::new(payload), Vec::new());
    let scope = if kind == GameKind::Reversi { header::scope(kind, fields.u8()?)? } else { Scope::CENTRED };
    while !fields.is_empty() {
        let record = match scope.size {
            Some(size) => reversi_move(&mut fields, size)?,
            None => connect6_turn(&mut fields)?,
        };
        try_push(&mut records, record)?;
    }
    records.sort_unstable_by_key(|&(key, _)| key);
    let mut book = Book::empty(scope);
    for position in records.chunk_by(|one, other| one.0 == other.0) {
        let moves: Vec<_> = position.iter().take(usize::from(u16::MAX) + 1).map(|&(_, listed)| listed).collect();
        book.set(position[0].0, &moves)?;
    }
    // A Connect6 book's lines start with a stone on the centre.
    let (start, centre) = (scope.start(), (scope.start().size() / 2) as u8);
    start.after(&[Move::Place(Point::new(centre, centre))]).iter().try_for_each(|root| book.add_root(root))?;
    Ok(book)
}

/// The key; the cell, the depth and whether the score is exact, a byte each; the searched and the backed-up score.
fn reversi_move(fields: &mut ByteReader<'_>, size: usize) -> Result<(Key, BookMove), DataError> {
    let (key, [cell, depth, is_exact]) = ((fields.u64()?, fields.u64()?), fields.array()?);
    let (point, searched, score) = (Point::from_index(cell.into(), size), fields.i16()?, fields.i16()?);
    if !point.is_on_board(size) {
        return Err(DataError::Damaged("it has a move off the board"));
    }
    let value = Value { score: score.into(), depth, is_exact: is_exact != 0 };
    Ok((key, BookMove { turn: StoredTurn::single(point, size), value, is_searched: searched == score, is_link: false }))
}

/// The hash; the offsets of two stones; the points.
fn connect6_turn(fields: &mut ByteReader<'_>) -> Result<(Key, BookMove), DataError> {
    let (hash, stones) = (fields.u64()?, [fields.array()?, fields.array()?]);
    let turn = StoredTurn(stones.map(|offset: [u8; 2]| offset.map(u8::cast_signed)));
    let value = Value { score: fields.i16()?.into(), depth: 1, is_exact: false };
    Ok(((0, hash), BookMove { turn, value, is_searched: true, is_link: false }))
}
