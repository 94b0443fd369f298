//! Reads Egaroucid's `.egbk3`: a header, then each position with its score and its leaf. It has no links, so each
//! position's moves are found by looking up the positions after them.
//!
//! Its cells count from h8. That is the board turned by half a circle, which is one of its symmetries, so the discs and
//! the moves can be read as Edax's are.

use std::io::Read;

use super::edax::{checked_canonical, foreign_move};
use super::read_array;
use crate::base::datafile::{ByteReader, DataError};
use crate::book::key::Scope;
use crate::book::moves::{BookMove, Value};
use crate::book::table::{Book, KeyMap, MAX_POSITIONS};

pub const MAGIC: &[u8] = b"DICUORAGE";
const VERSION: u8 = 3;

pub fn read(file: &mut impl Read) -> Result<Book, DataError> {
    let [.., version, a, b, c, d]: [u8; 14] = read_array(file)?;
    let count = u32::from_le_bytes([a, b, c, d]) as usize;
    if version != VERSION {
        return Err(DataError::Damaged("it is an Egaroucid book of a version other than 3"));
    } else if count > MAX_POSITIONS {
        return Err(DataError::TooManyPositions(MAX_POSITIONS));
    }
    let mut records = KeyMap::<(Option<Value>, Option<BookMove>)>::default();
    for _ in 0..count {
        let record @ [.., score, depth, _, _, _, _, leaf_score, leaf_cell, leaf_depth]: [u8; 25] = read_array(file)?;
        let mut fields = ByteReader::new(&record);
        let canonical = checked_canonical((fields.u64()?, fields.u64()?))?;
        // A level that is unset is negative.
        let [depth, leaf_depth] = [depth, leaf_depth].map(|level| level.cast_signed().max(0).cast_unsigned());
        let value = foreign_move(&canonical, [score, 0], depth, false).map(|listed| listed.value);
        records.try_reserve(1).map_err(|_| DataError::OutOfMemory)?;
        // Most leaves are from a shallow search, which Egaroucid uses only to grow its book, and never to play.
        let leaf = foreign_move(&canonical, [leaf_score, leaf_cell], leaf_depth, true);
        records
            .insert(canonical.key, (value, leaf.filter(|leaf| value.is_none_or(|value| !value.outranks(leaf.value)))));
    }
    let mut book = Book::empty(Scope::OTHELLO);
    book.reserve(records.len())?;
    for (&key, &(_, leaf)) in &records {
        let Some(position) = book.scope.position_of(key).filter(|position| !position.must_pass()) else { continue };
        let (canonical, mut moves) = (book.scope.canonical(&position), Vec::<BookMove>::new());
        let stored = |position| records.get(&book.scope.canonical(&position).key)?.0;
        let links = book.possible_links(&position, &canonical).filter_map(|step| {
            // The score of a position with a forced pass may be stored before the pass, or after it.
            let before_pass =
                || stored(step.after.with_side(position.side().opponent()).ok().filter(|_| step.has_pass)?);
            let value = stored(step.after).map(|later| step.value_from(later));
            let value = value.or_else(|| before_pass().map(|later| Value { score: -later.score, ..later }))?;
            Some(BookMove { turn: canonical.store(&step.turn), value, is_searched: true, is_link: false })
        });
        for listed in links.chain(leaf) {
            if moves.iter().all(|known| known.turn != listed.turn) {
                moves.push(listed);
            }
        }
        book.set(key, &moves)?;
    }
    Ok(book)
}
