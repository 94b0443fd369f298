//! A book's keys and moves, and its file format.

use std::collections::BTreeMap;

use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame};
use crate::base::{GameKind, Point};
use crate::reversi::Position;

/// A position's canonical form: the mover's and the opponent's discs, under whichever of the 8 symmetries gives the
/// smallest pair.
pub type BookKey = (u64, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub point: Point,
    /// The score from a search of `depth` plies, in hundredths of a disc.
    pub searched: i16,
    /// The score backed up by minimax from the book's later positions, in hundredths of a disc. It is `searched` if
    /// that is exact or the move leaves the book.
    pub score: i16,
    pub depth: u8,
    pub is_exact: bool,
}

/// A book as the trainer builds it. The engine plays from a [`BookIndex`](super::BookIndex).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    pub size: usize,
    /// Each position's moves. Their points are on the board as the key has it, after its symmetry is applied.
    pub positions: BTreeMap<BookKey, Vec<BookMove>>,
}

impl Book {
    pub const FORMAT: DataFormat = DataFormat { name: "reversi book", version: 1 };
    pub const MAX_SIZE: usize = 8;

    /// The position's key, and a symmetry that maps the position to that key.
    pub fn key(position: &Position) -> (BookKey, u8) {
        Book::key_of(position.discs(), position.size())
    }

    pub(super) fn key_of(discs: BookKey, size: usize) -> (BookKey, u8) {
        (0..8).map(|symmetry| (transformed_discs(discs, size, symmetry), symmetry)).min().unwrap_or_default()
    }

    /// The book as a file: the board size in a byte, then for each move the position's key, the cell, `depth`,
    /// `is_exact`, `searched` and `score`.
    pub fn encode(&self) -> Result<Vec<u8>, DataError> {
        let mut payload = vec![self.size as u8];
        for ((own, other), moves) in &self.positions {
            for entry in moves {
                payload.extend([own.to_le_bytes(), other.to_le_bytes()].as_flattened());
                payload.extend([entry.point.index(self.size) as u8, entry.depth, entry.is_exact.into()]);
                payload.extend([entry.searched.to_le_bytes(), entry.score.to_le_bytes()].as_flattened());
            }
        }
        Book::FORMAT.encode(&payload)
    }

    pub fn read(frame: Frame) -> Result<Book, DataError> {
        let mut positions = BTreeMap::<BookKey, Vec<BookMove>>::new();
        let size = Book::decode(frame, |key, entry| {
            positions.entry(key).or_default().push(entry);
            Ok(())
        })?;
        Ok(Book { size, positions })
    }

    /// Hands each move of the file to `take`, and returns the board's size.
    pub(super) fn decode(
        frame: Frame,
        mut take: impl FnMut(BookKey, BookMove) -> Result<(), DataError>,
    ) -> Result<usize, DataError> {
        let payload = frame.into_payload(Book::FORMAT)?;
        let mut fields = ByteReader::new(&payload);
        let size = usize::from(fields.u8()?);
        if size > Book::MAX_SIZE || GameKind::Reversi.check_size(size).is_err() {
            return Err(DataError::Damaged("it is for no known board size"));
        }
        while !fields.is_empty() {
            let key = (fields.u64()?, fields.u64()?);
            let [cell, depth, is_exact] = fields.array()?;
            let (point, searched, score) = (Point::from_index(cell.into(), size), fields.i16()?, fields.i16()?);
            if !point.is_on_board(size) {
                return Err(DataError::Damaged("it has a move off the board"));
            }
            take(key, BookMove { point, searched, score, depth, is_exact: is_exact != 0 })?;
        }
        Ok(size)
    }
}

/// [`Point::transformed`] for whole bitboards. Loading a large book does this eight times for each position.
pub(super) fn transformed_discs((own, other): BookKey, size: usize, symmetry: u8) -> BookKey {
    let unused = Book::MAX_SIZE - size;
    let transform = |mut discs: u64| {
        if symmetry & 1 != 0 {
            discs = discs.reverse_bits().swap_bytes() >> unused;
        }
        if symmetry & 2 != 0 {
            discs = discs.swap_bytes() >> (8 * unused);
        }
        if symmetry & 4 != 0 { transposed(discs) } else { discs }
    };
    (transform(own), transform(other))
}

/// Mirrors an 8×8 bitboard in its main diagonal, by three delta swaps: of single cells, 2×2 blocks and 4×4 blocks.
fn transposed(discs: u64) -> u64 {
    const SWAPS: [(u32, u64); 3] = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    SWAPS.into_iter().fold(discs, |discs, (shift, mask)| {
        let delta = (discs ^ discs >> shift) & mask;
        discs ^ delta ^ delta << shift
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bitboards_transform_as_points_do() {
        let bit = |point: Point| 1 << point.index(8);
        for (size, symmetry) in [4, 6, 8].into_iter().flat_map(|size| (0..8).map(move |symmetry| (size, symmetry))) {
            for point in Point::all(size) {
                assert_eq!(
                    transformed_discs((bit(point), 0), size, symmetry),
                    (bit(point.transformed(symmetry, size)), 0)
                );
            }
        }
    }
}
