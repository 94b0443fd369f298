//! A book as the engine plays from it: one sorted array, which is compact and can fail to grow without an abort.

use std::cmp::Reverse;

use super::{Book, BookKey, BookMove, image};
use crate::base::datafile::{DataError, Frame, try_push};
use crate::base::{Move, Point};
use crate::reversi::Position;
use crate::search::random::choice;
use crate::search::{Certainty, Line, Score};

/// Up to this many hundredths of a disc are added to each score at random, so that a move is played
/// less often the further it is behind the best: in the first plies, which name the opening, and after them.
const VARIETY: [i32; 2] = [300, 100];
const OPENING_PLIES: usize = 6;

#[derive(Debug)]
pub struct BookIndex {
    pub size: usize,
    /// The moves are those of the key's image.
    moves: Vec<(BookKey, BookMove)>,
}

impl BookIndex {
    pub(super) fn new(size: usize, mut moves: Vec<(BookKey, BookMove)>) -> BookIndex {
        // A stable sort would allocate.
        moves.sort_unstable_by_key(|&(key, entry)| (key, Reverse(entry.score)));
        BookIndex { size, moves }
    }

    pub fn read(frame: Frame) -> Result<BookIndex, DataError> {
        let mut moves = Vec::new();
        let size = Book::decode(frame, |key, entry| try_push(&mut moves, (key, entry)))?;
        Ok(BookIndex::new(size, moves))
    }

    /// The moves that the book has for this position, once for each way in which it fits.
    fn choices(&self, position: &Position) -> Vec<(Point, &BookMove)> {
        let (key, _) = Book::key(position);
        let rest = &self.moves[self.moves.partition_point(|entry| entry.0 < key)..];
        let known = rest[..rest.partition_point(|entry| entry.0 == key)].iter().map(|(_, entry)| entry);
        let mut choices = Vec::new();
        for symmetry in (0..8).filter(|&symmetry| image(position.discs(), self.size, symmetry) == key) {
            // Going from the legal moves to the entries, no book can offer an illegal one.
            for point in position.legal_moves().into_iter().filter_map(Move::point) {
                let entry = known.clone().find(|entry| entry.point == point.transformed(symmetry, self.size));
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

    /// Any of the moves that are at most `discs` behind the best, with equal chances.
    pub fn pick_within(&self, position: &Position, discs: u8, random: &mut fastrand::Rng) -> Option<Line> {
        let mut lines = self.lines(position);
        let floor = lines.first()?.score.centidiscs() - 100 * i32::from(discs);
        lines.retain(|line| line.score.centidiscs() >= floor);
        choice(random, lines)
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
