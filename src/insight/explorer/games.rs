//! Many games in little memory: two bytes a move, and each name once.

use std::collections::HashMap;
use std::ops::Range;

use super::stones_on;
use crate::base::{Colour, Move, Point};
use crate::game::{Game, Position};
use crate::record::{Field, Record, Verdict};

/// The players come first, in the order of [`Colour::index`].
const FIELDS: [Field; 4] = [Field::Black, Field::White, Field::Event, Field::Date];

#[derive(Clone, Default)]
pub struct Games {
    list: Vec<Header>,
    /// The discs and stones of all games, one game after another.
    points: Vec<Point>,
    /// Games in a row that have the same start share it.
    starts: Vec<Position>,
    texts: Vec<Box<str>>,
    text_ids: HashMap<Box<str>, u32>,
}

#[derive(Clone)]
pub struct Header {
    points: Range<usize>,
    start: u32,
    stones_at_start: u16,
    texts: [Option<u32>; FIELDS.len()],
    pub verdict: Option<Verdict>,
}

impl Header {
    /// The number of the player's name, for [`Games::text`].
    pub fn player(&self, colour: Colour) -> Option<u32> {
        self.texts[colour.index()]
    }
}

impl Games {
    /// Gives the game's index, unless the indexes have run out.
    pub fn add(&mut self, record: &Record) -> Option<u32> {
        let index = u32::try_from(self.list.len()).ok()?;
        let (first, start) = (self.points.len(), record.game.start());
        self.points.extend(record.game.placed().map(|(_, point)| point));
        if self.starts.last() != Some(start) {
            self.starts.push(*start);
        }
        let header = Header {
            points: first..self.points.len(),
            start: self.starts.len() as u32 - 1,
            stones_at_start: stones_on(start) as u16,
            texts: FIELDS.map(|field| record.info.get(field).map(|text| self.intern(text))),
            verdict: record.verdict(),
        };
        self.list.push(header);
        Some(index)
    }

    fn intern(&mut self, text: &str) -> u32 {
        self.text_ids.get(text).copied().unwrap_or_else(|| {
            let id = self.texts.len() as u32;
            self.texts.push(text.into());
            self.text_ids.insert(text.into(), id);
            id
        })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn header(&self, index: usize) -> &Header {
        &self.list[index]
    }

    pub fn text(&self, id: u32) -> &str {
        &self.texts[id as usize]
    }

    pub fn text_count(&self) -> usize {
        self.texts.len()
    }

    /// What a game placed when there were `stones` on its board.
    pub fn placed_at(&self, header: &Header, stones: usize) -> Option<Point> {
        self.points[header.points.clone()].get(stones.checked_sub(header.stones_at_start.into())?).copied()
    }

    /// A game with each of its cells moved by `turn`, which is a symmetry of its board.
    pub fn record(&self, index: usize, turn: impl Fn(Point) -> Point) -> Option<Record> {
        let header = self.list.get(index)?;
        let start = &self.starts[header.start as usize];
        let size = start.size();
        let mut cells = vec![None; size * size];
        Point::all(size).for_each(|point| cells[turn(point).index(size)] = start.cell(point));
        let mut game = Game::from_position(Position::from_cells(start.kind(), size, &cells, start.side()).ok()?);
        self.points[header.points.clone()].iter().try_for_each(|&point| game.play(Move::Place(turn(point)))).ok()?;
        let mut record = Record::new(game);
        for (field, id) in FIELDS.into_iter().zip(header.texts) {
            record.info.set(field, id.map_or("", |id| self.text(id)));
        }
        record.info.verdict = header.verdict;
        Some(record)
    }
}
