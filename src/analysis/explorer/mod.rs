//! An index of every position in many games.
//!
//! Positions are put in buckets by their number of stones, so a bucket has about one entry for each game, and
//! a linear scan is quick enough. Nothing is sorted, and a game can be added at any time.

mod exploration;
mod games;
mod results;
mod selection;
#[cfg(test)]
mod tests;

pub use exploration::{Continuation, Exploration};
pub use results::Results;

use super::zobrist::{SymmetricHash, inverse};
use crate::base::Point;
use crate::game::Position;
use crate::record::Record;
use crate::system::memory::{self, MemoryMeter, NoMemory};
use games::{GameStore, truncate_and_free};

/// The most games in an explorer: several times the largest public archives. That many Reversi games take 11 GB.
const MAX_GAMES: usize = 10_000_000;

/// Why the explorer takes no more games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExplorerFull {
    /// It has reached its limit of 10,000,000 games.
    #[error("the explorer holds at most {MAX_GAMES} games")]
    Games,
    /// The memory would not hold another game.
    #[error("{NoMemory}")]
    Memory,
}

/// An opening explorer: games of any kind and size, indexed by the positions that they passed through.
#[derive(Clone, Default)]
pub struct Explorer {
    games: GameStore,
    /// A bucket for each number of discs or stones on the board.
    buckets: Vec<Vec<Occurrence>>,
    meter: MemoryMeter,
}

/// One position of one game. There are millions, so it is packed into sixteen bytes.
#[derive(Clone, Copy)]
struct Occurrence {
    /// The position's `SymmetricHash::key`, with bit 3 replaced by [`Occurrence::ENDED`] and bits 0 to 2 by the
    /// symmetry that turns the position into its canonical image.
    bits: u64,
    game: u32,
    turn: [Point; 2],
}

/// The one or two stones that complete a turn, or `None` if the game ended. A single stone is given twice.
type Stones = Option<[Point; 2]>;

impl Occurrence {
    const KEY: u64 = !0b1111;
    const ENDED: u64 = 0b1000;

    fn new(hashes: &SymmetricHash, game: u32, played: Stones) -> Occurrence {
        let ended = if played.is_none() { Occurrence::ENDED } else { 0 };
        let bits = hashes.key() & Occurrence::KEY | ended | u64::from(hashes.symmetry());
        Occurrence { bits, game, turn: played.unwrap_or([Point::new(0, 0); 2]) }
    }

    /// The symmetry that turns the game's position into its canonical image.
    fn symmetry(self) -> u8 {
        (self.bits & 0b111) as u8
    }

    /// What the game placed next, unless it ended here.
    fn played(self) -> Stones {
        (self.bits & Occurrence::ENDED == 0).then_some(self.turn)
    }
}

impl Explorer {
    /// Adds the main line of a record.
    ///
    /// # Errors
    /// When the explorer or the memory is full. Nothing changes then.
    pub fn add(&mut self, record: &Record) -> Result<(), ExplorerFull> {
        let count = self.len();
        if count == MAX_GAMES {
            return Err(ExplorerFull::Games);
        }
        let added = self.games.add(record, &mut self.meter).and_then(|()| self.index(count as u32, record));
        added.inspect_err(|_| self.truncate(count)).map_err(|NoMemory| ExplorerFull::Memory)
    }

    /// Keeps the first `count` games, and gives back the memory of the others.
    pub fn truncate(&mut self, count: usize) {
        for bucket in &mut self.buckets {
            let kept = bucket.partition_point(|occurrence| (occurrence.game as usize) < count);
            truncate_and_free(bucket, kept);
        }
        self.games.truncate(count);
    }

    pub(crate) fn try_clone(&self) -> Result<Explorer, NoMemory> {
        let buckets: usize = self.buckets.iter().map(|bucket| size_of_val(&**bucket)).sum();
        memory::check_spare(buckets + self.games.bytes()).map(|()| self.clone())
    }

    /// Checks that there is enough free memory to explore `position` and build the reply.
    pub(crate) fn check_memory_to_explore(&self, position: &Position) -> Result<(), NoMemory> {
        // Upper bounds on the bytes that an answer takes for each game, each distinct turn and each name.
        const GAME_BYTES: usize = 32;
        const TURN_BYTES: usize = 1024;
        const TEXT_BYTES: usize = 48;
        let empties = position.empties();
        let check = |games: usize| {
            let turns = games.min(if position.moves_left_in_turn() == 2 { empties * empties / 2 } else { empties });
            memory::check_free(games * GAME_BYTES + turns * TURN_BYTES + self.games.text_count() * TEXT_BYTES)
        };
        // Counting the matching games is as slow as exploring, so count only if there is no room for all games to
        // match.
        check(self.len()).or_else(|NoMemory| check(self.occurrences(position, &SymmetricHash::of(position)).count()))
    }

    fn index(&mut self, game: u32, record: &Record) -> Result<(), NoMemory> {
        let mut position = *record.game.start();
        let (mut hashes, mut stones) = (SymmetricHash::of(&position), position.occupied());
        let mut moves = record.game.moves().peekable();
        while let Some(played) = moves.next() {
            let Some(after) = position.after(&[played]) else { return Ok(()) };
            if let Some(point) = played.point() {
                let second = moves.peek().filter(|_| position.moves_left_in_turn() == 2).and_then(|next| next.point());
                self.insert(stones, Occurrence::new(&hashes, game, Some([point, second.unwrap_or(point)])))?;
                hashes.update(&position, point, &after);
                stones += 1;
                // The two stones of a Connect6 turn can be played in either order, so also index the position with only
                // the second on the board.
                if let Some(second) = second {
                    let mut swapped = hashes;
                    [point, second].into_iter().for_each(|stone| swapped.toggle(stone, position.side()));
                    // Skip that position if it mirrors the one after the first stone, or the game would count twice.
                    if swapped.key() != hashes.key() {
                        self.insert(stones, Occurrence::new(&swapped, game, Some([point; 2])))?;
                    }
                }
            }
            position = after;
        }
        self.insert(stones, Occurrence::new(&hashes, game, None))
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether there are no games.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A game by its index among those added, from 0: its moves, players, event, date and result.
    pub fn game(&self, index: usize) -> Option<Record> {
        self.games.record(index, |point| point)
    }

    /// As [`Explorer::game`], turned or mirrored so that it passes through `position`.
    pub fn game_through(&self, index: usize, position: &Position) -> Option<Record> {
        let (hashes, size) = (SymmetricHash::of(position), position.size());
        let from = self.occurrences(position, &hashes).find(|occurrence| occurrence.game as usize == index)?.symmetry();
        let turned =
            |to| self.games.record(index, |point| point.transformed(from, size).transformed(inverse(to), size));
        // Half of the symmetries swap the colours of Reversi's four starting discs. Prefer an image with the usual
        // start, and then the game as it was recorded.
        let usual = Position::new(position.kind(), size).ok()?;
        let images = hashes.symmetries().filter_map(|to| Some((to, turned(to)?)));
        images.min_by_key(|(to, record)| (*record.game.start() != usual, *to != from)).map(|(_, record)| record)
    }

    fn insert(&mut self, stones: usize, occurrence: Occurrence) -> Result<(), NoMemory> {
        if self.buckets.len() <= stones {
            self.buckets.resize_with(stones + 1, Vec::new);
        }
        self.meter.push(&mut self.buckets[stones], occurrence)
    }

    /// The games that reached this position, the last added first.
    fn occurrences(&self, position: &Position, hashes: &SymmetricHash) -> impl Iterator<Item = Occurrence> {
        let key = hashes.key() & Occurrence::KEY;
        let bucket = self.buckets.get(position.occupied()).map_or(&[][..], Vec::as_slice);
        bucket.iter().rev().copied().filter(move |occurrence| occurrence.bits & Occurrence::KEY == key)
    }
}
