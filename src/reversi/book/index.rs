//! A book in the form that the engine plays from: one sorted array. It is compact and, unlike a map, can report running
//! out of memory as an error instead of aborting.

use std::cmp::Reverse;

use super::file::{Book, BookKey, BookMove, transformed_discs};
use crate::base::datafile::{DataError, Frame, try_push};
use crate::base::{Move, Point};
use crate::reversi::Position;
use crate::search::random::choice;
use crate::search::{Certainty, Line, Score};

/// The largest random bonus that `pick` adds to a move's score, in hundredths of a disc: in the first `OPENING_PLIES`,
/// and later. The further a move is behind the best, the less often it is played.
const MAX_BONUS: [i32; 2] = [300, 100];
const OPENING_PLIES: usize = 6;

#[derive(Debug)]
pub struct BookIndex {
    pub size: usize,
    /// Sorted by key, then best first. The points are on the board as the key has it, after its symmetry is applied.
    moves: Vec<(BookKey, BookMove)>,
}

impl BookIndex {
    pub(super) fn new(size: usize, mut moves: Vec<(BookKey, BookMove)>) -> BookIndex {
        // The sort is unstable, since a stable one allocates and a large book may have left no memory for that.
        moves.sort_unstable_by_key(|&(key, entry)| (key, Reverse(entry.score)));
        BookIndex { size, moves }
    }

    pub fn read(frame: Frame) -> Result<BookIndex, DataError> {
        let mut moves = Vec::new();
        let size = Book::decode(frame, |key, entry| try_push(&mut moves, (key, entry)))?;
        Ok(BookIndex::new(size, moves))
    }

    /// The book's moves for `position`. A move is listed once for each symmetry that maps the position to its key.
    fn moves_for(&self, position: &Position) -> Vec<(Point, &BookMove)> {
        let (key, _) = Book::key(position);
        let rest = &self.moves[self.moves.partition_point(|entry| entry.0 < key)..];
        let entries = rest[..rest.partition_point(|entry| entry.0 == key)].iter().map(|(_, entry)| entry);
        let mut moves = Vec::new();
        for symmetry in (0..8).filter(|&symmetry| transformed_discs(position.discs(), self.size, symmetry) == key) {
            // Starting from the legal moves means that a damaged book cannot offer an illegal one.
            for point in position.legal_moves().into_iter().filter_map(Move::point) {
                let entry = entries.clone().find(|entry| entry.point == point.transformed(symmetry, self.size));
                moves.extend(entry.map(|entry| (point, entry)));
            }
        }
        moves
    }

    /// The book's moves for `position`, best first.
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        let mut moves = self.moves_for(position);
        moves.sort_by_key(|&(point, entry)| (point, Reverse(entry.score)));
        moves.dedup_by_key(|&mut (point, _)| point);
        moves.sort_by_key(|&(_, entry)| Reverse(entry.score));
        moves.into_iter().map(line).collect()
    }

    /// A random book move for this position, weighted towards the best: the highest score wins, after a random bonus.
    pub fn pick(&self, position: &Position, random: &mut fastrand::Rng) -> Option<Line> {
        let plies = (self.size * self.size).saturating_sub(4 + position.empties());
        let max_bonus = MAX_BONUS[usize::from(plies >= OPENING_PLIES)];
        let with_bonus = |&(_, entry): &(Point, &BookMove)| i32::from(entry.score) + random.i32(0..=max_bonus);
        self.moves_for(position).into_iter().max_by_key(with_bonus).map(line)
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
