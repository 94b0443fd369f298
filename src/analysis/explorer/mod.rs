//! An index of every position in many games.
//!
//! Positions are filed by their number of stones, so a file has about one entry for each game, and
//! scanning it is quick enough. Nothing is sorted, and a game can be added at any time.

mod exploration;
mod games;
mod results;
#[cfg(test)]
mod tests;

pub use exploration::Continuation;
pub use results::Results;

use super::hash::{Hashes, inverse};
use crate::base::Point;
use crate::game::Position;
use crate::record::Record;
use crate::system::memory::{self, Meter, NoRoom};
use games::{Games, cut};

/// Several times the largest public archives. As many Reversi games take 11 GB.
pub const MAX_GAMES: usize = 10_000_000;

/// Why the explorer takes no more games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Full {
    #[error("the explorer holds at most {MAX_GAMES} games")]
    Games,
    #[error(transparent)]
    Memory(#[from] NoRoom),
}

/// Games of any kind and size, by the positions that they passed through.
#[derive(Clone, Default)]
pub struct Explorer {
    games: Games,
    /// By the number of discs or stones on the board.
    visits: Vec<Vec<Visit>>,
    meter: Meter,
}

/// A game in a position. There are millions, so it is packed into sixteen bytes.
#[derive(Clone, Copy)]
struct Visit {
    /// The position's key, whose four low bits give way to [`Visit::ENDED`] and a symmetry.
    bits: u64,
    game: u32,
    turn: [Point; 2],
}

/// The one or two stones that end a turn. One stone is there twice.
type Stones = Option<[Point; 2]>;

impl Visit {
    const KEY: u64 = !0b1111;
    const ENDED: u64 = 0b1000;

    fn new(hashes: &Hashes, game: u32, played: Stones) -> Visit {
        let ended = if played.is_none() { Visit::ENDED } else { 0 };
        let bits = hashes.key() & Visit::KEY | ended | u64::from(hashes.symmetry());
        Visit { bits, game, turn: played.unwrap_or([Point::new(0, 0); 2]) }
    }

    /// It turns the game's position into the image that the key stands for.
    fn symmetry(self) -> u8 {
        (self.bits & 0b111) as u8
    }

    /// What the game placed next, unless it ended here.
    fn played(self) -> Stones {
        (self.bits & Visit::ENDED == 0).then_some(self.turn)
    }
}

impl Explorer {
    /// A failure changes nothing.
    pub fn add(&mut self, record: &Record) -> Result<(), Full> {
        let count = self.len();
        if count == MAX_GAMES {
            return Err(Full::Games);
        }
        let added = self.games.add(record, &mut self.meter).and_then(|()| self.index(count as u32, record));
        Ok(added.inspect_err(|_| self.truncate(count))?)
    }

    /// Keeps the first `count` games, and gives back the memory of the others.
    pub fn truncate(&mut self, count: usize) {
        for file in &mut self.visits {
            let kept = file.partition_point(|visit| (visit.game as usize) < count);
            cut(file, kept);
        }
        self.games.truncate(count);
    }

    pub fn try_clone(&self) -> Result<Explorer, NoRoom> {
        let visits: usize = self.visits.iter().map(|file| size_of_val(&**file)).sum();
        memory::check_spare(visits + self.games.bytes()).map(|()| self.clone())
    }

    /// Checks that the memory allows an answer about `position`.
    pub fn check_room_to_explore(&self, position: &Position) -> Result<(), NoRoom> {
        // A game is in two lists that grow, and may be the only one with its turn or its player.
        const GAME_BYTES: usize = 32;
        const TURN_BYTES: usize = 1024;
        const TEXT_BYTES: usize = 48;
        let empties = position.empties();
        let check = |games: usize| {
            let turns = games.min(if position.moves_left_in_turn() == 2 { empties * empties / 2 } else { empties });
            memory::check_free(games * GAME_BYTES + turns * TURN_BYTES + self.games.text_count() * TEXT_BYTES)
        };
        // Counting the games takes as long as the answer, so it is left for when memory is short.
        check(self.len()).or_else(|NoRoom| check(self.visits(position, &Hashes::of(position)).count()))
    }

    fn index(&mut self, game: u32, record: &Record) -> Result<(), NoRoom> {
        let mut position = *record.game.start();
        let (mut hashes, mut stones) = (Hashes::of(&position), stones_on(&position));
        let mut moves = record.game.moves().peekable();
        while let Some(played) = moves.next() {
            let Some(after) = position.after(&[played]) else { return Ok(()) };
            if let Some(point) = played.point() {
                let second = moves.peek().filter(|_| position.moves_left_in_turn() == 2).and_then(|next| next.point());
                self.file(stones, Visit::new(&hashes, game, Some([point, second.unwrap_or(point)])))?;
                hashes.update(&position, point, &after);
                stones += 1;
                // A Connect6 turn could as well have started with its second stone.
                if let Some(second) = second {
                    let mut swapped = hashes;
                    [point, second].into_iter().for_each(|stone| swapped.toggle(stone, position.side()));
                    // Where the two orders are mirror images, one entry serves for both.
                    if swapped.key() != hashes.key() {
                        self.file(stones, Visit::new(&swapped, game, Some([point; 2])))?;
                    }
                }
            }
            position = after;
        }
        self.file(stones, Visit::new(&hashes, game, None))
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// A game by its place among those added, from 0: its moves, players, event, date and result.
    pub fn game(&self, index: usize) -> Option<Record> {
        self.games.record(index, |point| point)
    }

    /// As [`Explorer::game`], turned or mirrored so that it passes through `position`.
    pub fn game_through(&self, index: usize, position: &Position) -> Option<Record> {
        let (hashes, size) = (Hashes::of(position), position.size());
        let from = self.visits(position, &hashes).find(|visit| visit.game as usize == index)?.symmetry();
        let turned =
            |to| self.games.record(index, |point| point.transformed(from, size).transformed(inverse(to), size));
        // Half of the symmetries swap the colours of Reversi's start, which then is no longer the usual one.
        let usual = Position::new(position.kind(), size).ok()?;
        let images = hashes.symmetries().filter_map(|to| Some((to, turned(to)?)));
        images.min_by_key(|(to, record)| (*record.game.start() != usual, *to != from)).map(|(_, record)| record)
    }

    fn file(&mut self, stones: usize, visit: Visit) -> Result<(), NoRoom> {
        if self.visits.len() <= stones {
            self.visits.resize_with(stones + 1, Vec::new);
        }
        self.meter.push(&mut self.visits[stones], visit)
    }

    /// The games that reached this position, the last added first.
    fn visits(&self, position: &Position, hashes: &Hashes) -> impl Iterator<Item = Visit> {
        let key = hashes.key() & Visit::KEY;
        let file = self.visits.get(stones_on(position)).map_or(&[][..], Vec::as_slice);
        file.iter().rev().copied().filter(move |visit| visit.bits & Visit::KEY == key)
    }
}

fn stones_on(position: &Position) -> usize {
    position.size().pow(2) - position.empties()
}
