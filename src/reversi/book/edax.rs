//! Reads Edax's `book.dat`, version 4: a header, then each position with its links (the moves that stay in the book)
//! and its leaf (the best move that leaves it). Numbers are little-endian, and cells count from a1.

use std::io::{self, BufRead, Read};

use super::file::{Book, BookMove};
use super::index::BookIndex;
use crate::base::Point;
use crate::base::datafile::{ByteReader, DataError, try_push};

const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: u8 = 4;
const SIZE: usize = 8;
/// The most positions that a book may have. With two moves each, they make a file of 9 GB and need about as much
/// memory.
const MAX_POSITIONS: usize = 200_000_000;

pub fn is_book(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// Reads a whole book. As in Edax, the records run to the end of the file, whatever count the header gives.
pub fn read(mut file: impl BufRead) -> Result<BookIndex, DataError> {
    let header: [u8; 42] = read_array(&mut file)?;
    if header[MAGIC.len()] != VERSION {
        return Err(DataError::Damaged("it is an Edax book of a version other than 4"));
    }
    let announced = ByteReader::new(&header[38..]).u32()?.cast_signed().max(0) as usize;
    let (mut moves, mut positions) = (Vec::new(), 0);
    loop {
        if announced.max(positions) > MAX_POSITIONS {
            return Err(DataError::TooManyPositions(MAX_POSITIONS));
        } else if file.fill_buf()?.is_empty() {
            return Ok(BookIndex::new(SIZE, moves));
        }
        positions += 1;
        let record: [u8; 40] = read_array(&mut file)?;
        let mut fields = ByteReader::new(&record);
        let (discs, [.., links, level]) = ((fields.u64()?, fields.u64()?), record);
        if discs.0 & discs.1 != 0 {
            return Err(DataError::Damaged("it has two discs on one cell"));
        } else if discs == (0, 0) {
            return Err(DataError::Damaged("it has a position with no discs"));
        }
        let (key, symmetry) = Book::key_of(discs, SIZE);
        for _ in 0..=links {
            let [score, cell] = read_array(&mut file)?;
            // Skip a cell from 64 up, which stands for a pass or no move, and a score beyond ±64, which stands for no
            // score.
            if cell < 64 && score.cast_signed().unsigned_abs() <= 64 {
                let point = Point::from_index(cell.into(), SIZE).transformed(symmetry, SIZE);
                let score = 100 * i16::from(score.cast_signed());
                try_push(&mut moves, (key, BookMove { point, searched: score, score, depth: level, is_exact: false }))?;
            }
        }
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> Result<[u8; N], DataError> {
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

    /// A book file of one position, the one after f5. It has links to d6 and f6, and f4 as the best move out of the
    /// book.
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
    fn a_cut_inside_the_header_or_a_record_is_refused() {
        let file = file();
        let mut cuts = (0..file.len()).filter(|&length| length != 42);
        assert!(cuts.all(|length| matches!(read(&file[..length]), Err(DataError::Truncated))));
    }

    #[test]
    fn the_count_matters_only_when_it_is_over_the_limit() {
        let position = Position::new(8).unwrap().after(cell("f5")).unwrap();
        let with_count = |count: i32| {
            let mut file = file();
            file[38..42].copy_from_slice(&count.to_le_bytes());
            read(&file[..]).map(|book| book.lines(&position).len()).map_err(|error| error.to_string())
        };
        assert_eq!([-1, 0, 2, 200_000_000].map(with_count), [const { Ok(3) }; 4]);
        assert_eq!(with_count(200_000_001), Err("holds more than the limit of 200000000 positions".to_owned()));
    }

    #[test]
    fn endless_zeros_are_refused_at_once() {
        let endless = io::BufReader::new(io::Cursor::new(file()).chain(io::repeat(0)));
        assert_eq!(read(endless).unwrap_err().to_string(), "is damaged: it has a position with no discs");
    }
}
