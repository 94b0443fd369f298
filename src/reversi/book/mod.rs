//! Opening books for the small boards.

pub mod edax;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Position;
use super::board::Bits;
use crate::base::datafile::{DataError, Fields, Format, Frame};
use crate::base::{GameKind, Move, Point};
use crate::search::{Certainty, Line, Score};

/// Up to this many hundredths of a disc are added to each score at random, so that a move is played
/// less often the further it is behind the best: in the first plies, which name the opening, and after them.
const VARIETY: [i32; 2] = [300, 100];
const OPENING_PLIES: usize = 6;

/// The mover's and the opponent's discs, in the image of a position that sorts first.
pub type BookKey = (u64, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub point: Point,
    /// What a search of `depth` plies found, in hundredths of a disc.
    pub searched: i16,
    /// The score backed up from the book's later positions.
    pub score: i16,
    pub depth: u8,
    pub is_exact: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    pub size: usize,
    /// The moves are those of the key's image.
    pub positions: BTreeMap<BookKey, Vec<BookMove>>,
}

impl Book {
    pub const FORMAT: Format = Format { name: "reversi book", version: 1 };
    pub const MAX_SIZE: usize = 8;

    pub fn new(size: usize) -> Book {
        Book { size, positions: BTreeMap::new() }
    }

    /// The position's key, and a symmetry that leads to it.
    pub fn key(position: &Position) -> (BookKey, u8) {
        Book::key_of(position.discs(), position.size())
    }

    fn key_of(discs: BookKey, size: usize) -> (BookKey, u8) {
        (0..8).map(|symmetry| (image(discs, size, symmetry), symmetry)).min().unwrap_or_default()
    }

    /// The moves that the book has for this position, once for each way in which it fits.
    fn choices(&self, position: &Position) -> Vec<(Point, &BookMove)> {
        let (key, _) = Book::key(position);
        let known = self.positions.get(&key).map_or(&[][..], Vec::as_slice);
        let mut choices = Vec::new();
        for symmetry in (0..8).filter(|&symmetry| image(position.discs(), self.size, symmetry) == key) {
            // Going from the legal moves to the entries, no book can offer an illegal one.
            for point in position.legal_moves().into_iter().filter_map(Move::point) {
                let entry = known.iter().find(|entry| entry.point == point.transformed(symmetry, self.size));
                choices.extend(entry.map(|entry| (point, entry)));
            }
        }
        choices
    }

    /// Best first.
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        let mut choices = self.choices(position);
        choices.sort_by_key(|&(point, entry)| (point, Reverse(entry.score)));
        choices.dedup_by_key(|&mut (point, _)| point);
        choices.sort_by_key(|&(_, entry)| Reverse(entry.score));
        choices.into_iter().map(line).collect()
    }

    /// One of the best moves that the book has for this position.
    pub fn pick(&self, position: &Position, random: &mut fastrand::Rng) -> Option<Line> {
        let plies = (self.size * self.size).saturating_sub(4 + position.empties());
        let variety = VARIETY[usize::from(plies >= OPENING_PLIES)];
        let draw = |&(_, entry): &(Point, &BookMove)| i32::from(entry.score) + random.i32(0..=variety);
        self.choices(position).into_iter().max_by_key(draw).map(line)
    }

    /// The file: the size in a byte, then for each move its key, cell, depth, exactness and two scores.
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
        let payload = frame.into_payload(Book::FORMAT)?;
        let mut fields = Fields::new(&payload);
        let size = usize::from(fields.u8()?);
        if size > Book::MAX_SIZE || GameKind::Reversi.check_size(size).is_err() {
            return Err(DataError::Damaged("it is for no known board size"));
        }
        let mut positions = BTreeMap::<BookKey, Vec<BookMove>>::new();
        while !fields.is_empty() {
            let key = (fields.u64()?, fields.u64()?);
            let [cell, depth, is_exact] = fields.array()?;
            let (point, searched, score) = (Point::from_index(cell.into(), size), fields.i16()?, fields.i16()?);
            if !point.is_on_board(size) {
                return Err(DataError::Damaged("it has a move off the board"));
            }
            positions.entry(key).or_default().push(BookMove { point, searched, score, depth, is_exact: is_exact != 0 });
        }
        Ok(Book { size, positions })
    }
}

fn line((point, entry): (Point, &BookMove)) -> Line {
    Line {
        moves: vec![Move::Place(point)],
        turn_length: 1,
        score: Score::Centidiscs(entry.score.into()),
        certainty: if entry.is_exact { Certainty::Exact } else { Certainty::Estimate },
        depth: entry.depth.into(),
    }
}

fn image((own, other): BookKey, size: usize, symmetry: u8) -> BookKey {
    let turn = |cell: usize| 1 << Point::from_index(cell, 8).transformed(symmetry, size).index(8);
    (own.cells().map(turn).sum(), other.cells().map(turn).sum())
}
