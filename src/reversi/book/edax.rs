//! Edax's `book.dat`, version 4: a header, then each position with its moves into the book and the
//! best one out of it. Numbers are little-endian, and cells count from a1 as ours do.

use std::io::{self, Read};

use super::{Book, BookMove};
use crate::base::Point;
use crate::base::datafile::{DataError, Fields};

const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: u8 = 4;
const SIZE: usize = 8;

pub fn is_book(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

pub fn read(mut file: impl Read) -> Result<Book, DataError> {
    let header: [u8; 42] = next(&mut file)?;
    if header[MAGIC.len()] != VERSION {
        return Err(DataError::Damaged("it is an Edax book of a version other than 4"));
    }
    let mut book = Book::new(SIZE);
    for _ in 0..Fields::new(&header[38..]).u32()? {
        let record: [u8; 40] = next(&mut file)?;
        let mut fields = Fields::new(&record);
        let (discs, [.., links, level]) = ((fields.u64()?, fields.u64()?), record);
        if discs.0 & discs.1 != 0 {
            return Err(DataError::Damaged("it has two discs on one cell"));
        }
        let (key, symmetry) = Book::key_of(discs, SIZE);
        let mut moves = Vec::new();
        for _ in 0..=links {
            let [score, cell] = next(&mut file)?;
            // Beyond these lie a pass, no move and no score.
            if cell < 64 && score.cast_signed().unsigned_abs() <= 64 {
                let point = Point::from_index(cell.into(), SIZE).transformed(symmetry, SIZE);
                let score = 100 * i16::from(score.cast_signed());
                moves.push(BookMove { point, searched: score, score, depth: level, is_exact: false });
            }
        }
        book.positions.insert(key, moves);
    }
    Ok(book)
}

fn next<const N: usize>(file: &mut impl Read) -> Result<[u8; N], DataError> {
    let mut bytes = [0; N];
    match file.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(DataError::Truncated),
        result => Ok(result.map(|()| bytes)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Move;
    use crate::reversi::Position;
    use crate::search::Score;

    fn cell(name: &str) -> Move {
        Move::Place(Point::new(name.as_bytes()[0] - b'a', name.as_bytes()[1] - b'1'))
    }

    /// One position, after f5: links to d6 and f6, and f4 as the best move outside the book.
    fn file() -> Vec<u8> {
        let (own, other) = Position::new(8).unwrap().after(cell("f5")).unwrap().discs::<u64>();
        let header = [MAGIC, &[VERSION], &[0; 29], &1_u32.to_le_bytes()].concat();
        let moves = [0, 43, (-1_i8) as u8, 45, (-6_i8) as u8, 29];
        [&header[..], &own.to_le_bytes(), &other.to_le_bytes(), &[0; 22], &[2, 21], &moves].concat()
    }

    #[test]
    fn its_moves_are_found_in_any_orientation() {
        let book = read(&file()[..]).unwrap();
        let lines = book.lines(&Position::new(8).unwrap().after(cell("d3")).unwrap());
        let found: Vec<_> = lines.iter().map(|line| (line.moves[0], line.score)).collect();
        let expected = [("c5", 0), ("c3", -100), ("e3", -600)];
        assert_eq!(found, expected.map(|(name, score)| (cell(name), Score::Centidiscs(score))));
    }

    #[test]
    fn every_cut_is_refused() {
        let file = file();
        assert!((0..file.len()).all(|length| matches!(read(&file[..length]), Err(DataError::Truncated))));
    }
}
