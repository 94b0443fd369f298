//! Many games in little memory: two bytes a move, and each name once.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::{Colour, Move, Point};
use crate::game::{Game, Position};
use crate::record::{Field, Record, Verdict};

/// The players come first, in the order of [`Colour::index`].
const FIELDS: [Field; 4] = [Field::Black, Field::White, Field::Event, Field::Date];
/// In place of a text's number.
const NO_TEXT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Games {
    summaries: Vec<Summary>,
    details: Vec<Details>,
    /// The discs and stones of all games, one game after another.
    points: Vec<Point>,
    /// Games in a row that have the same start share it.
    starts: Vec<Position>,
    texts: Vec<Box<str>>,
    text_ids: HashMap<Box<str>, u32>,
}

/// What a query reads of every game that it finds, apart from the rest so that more fit in the cache.
#[derive(Clone)]
pub struct Summary {
    players: [u32; 2],
    pub verdict: Option<Verdict>,
}

#[derive(Clone)]
struct Details {
    points: Range<usize>,
    start: usize,
    event: u32,
    date: u32,
}

impl Summary {
    /// The number of the player's name, for [`Games::text`].
    pub fn player(&self, colour: Colour) -> Option<u32> {
        Some(self.players[colour.index()]).filter(|&id| id != NO_TEXT)
    }
}

impl Games {
    /// Gives the game's index, unless the indexes have run out.
    pub fn add(&mut self, record: &Record) -> Option<u32> {
        let index = u32::try_from(self.len()).ok()?;
        let (first, start) = (self.points.len(), record.game.start());
        self.points.extend(record.game.placed().map(|(_, point)| point));
        if self.starts.last() != Some(start) {
            self.starts.push(*start);
        }
        let [black, white, event, date] =
            FIELDS.map(|field| record.info.get(field).map_or(NO_TEXT, |text| self.intern(text)));
        self.summaries.push(Summary { players: [black, white], verdict: record.verdict() });
        self.details.push(Details { points: first..self.points.len(), start: self.starts.len() - 1, event, date });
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
        self.summaries.len()
    }

    pub fn summary(&self, index: usize) -> &Summary {
        &self.summaries[index]
    }

    pub fn text(&self, id: u32) -> &str {
        &self.texts[id as usize]
    }

    pub fn text_count(&self) -> usize {
        self.texts.len()
    }

    /// A game with each of its cells moved by `turn`, which is a symmetry of its board.
    pub fn record(&self, index: usize, turn: impl Fn(Point) -> Point) -> Option<Record> {
        let (details, Summary { players: [black, white], verdict }) =
            self.details.get(index).zip(self.summaries.get(index))?;
        let start = &self.starts[details.start];
        let size = start.size();
        let mut cells = vec![None; size * size];
        Point::all(size).for_each(|point| cells[turn(point).index(size)] = start.cell(point));
        let mut game = Game::from_position(Position::from_cells(start.kind(), size, &cells, start.side()).ok()?);
        self.points[details.points.clone()].iter().try_for_each(|&point| game.play(Move::Place(turn(point)))).ok()?;
        let mut record = Record::new(game);
        for (field, id) in FIELDS.into_iter().zip([*black, *white, details.event, details.date]) {
            record.info.set(field, self.texts.get(id as usize).map_or("", |text| text));
        }
        record.info.verdict = *verdict;
        Some(record)
    }
}
