//! Many games in little memory: two bytes a move, and each name once.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::{Colour, Move, Point};
use crate::game::{Game, Position};
use crate::record::{Field, Record, Verdict};
use crate::system::memory::{MemoryMeter, NoMemory};

/// The record fields that are stored for each game. The players come first, in the order of [`Colour::index`].
const FIELDS: [Field; 4] = [Field::Black, Field::White, Field::Event, Field::Date];
/// The id of a text that the record lacks.
const NO_TEXT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct GameStore {
    headers: Vec<GameHeader>,
    details: Vec<GameDetails>,
    /// The discs and stones of all games, one game after another.
    points: Vec<Point>,
    /// Start positions. Consecutive games with the same start share one entry.
    starts: Vec<Position>,
    texts: Vec<Box<str>>,
    text_ids: HashMap<Box<str>, u32>,
}

/// The fields that a query reads of every game that it finds. They are kept apart from [`GameDetails`] for cache
/// locality.
#[derive(Clone)]
pub struct GameHeader {
    players: [u32; 2],
    pub verdict: Option<Verdict>,
}

#[derive(Clone)]
struct GameDetails {
    points: Range<usize>,
    start: usize,
    event: u32,
    date: u32,
}

impl GameHeader {
    /// The id of the player's name, for [`GameStore::text`].
    pub fn player(&self, colour: Colour) -> Option<u32> {
        Some(self.players[colour.index()]).filter(|&id| id != NO_TEXT)
    }
}

/// About how much memory an interned text takes: a copy in `texts` and one in `text_ids`, each with 64 bytes of
/// overhead.
fn text_bytes(text: &str) -> usize {
    2 * (text.len() + 64)
}

/// Shortens a list, and frees the rest of its memory.
pub fn truncate_and_free<T>(list: &mut Vec<T>, length: usize) {
    list.truncate(length);
    list.shrink_to_fit();
}

impl GameStore {
    /// Appends a game. A failure may leave parts of it behind, which [`GameStore::truncate`] removes.
    pub fn add(&mut self, record: &Record, meter: &mut MemoryMeter) -> Result<(), NoMemory> {
        let (first, start) = (self.points.len(), record.game.start());
        meter.reserve(&mut self.points, record.game.history().len())?;
        self.points.extend(record.game.placed().map(|(_, point)| point));
        if self.starts.last() != Some(start) {
            meter.push(&mut self.starts, *start)?;
        }
        let mut ids = [NO_TEXT; FIELDS.len()];
        for (id, field) in ids.iter_mut().zip(FIELDS) {
            *id = record.info.get(field).map_or(Ok(NO_TEXT), |text| self.intern(text, meter))?;
        }
        let [black, white, event, date] = ids;
        let details = GameDetails { points: first..self.points.len(), start: self.starts.len() - 1, event, date };
        meter.push(&mut self.details, details)?;
        meter.push(&mut self.headers, GameHeader { players: [black, white], verdict: record.verdict() })
    }

    fn intern(&mut self, text: &str, meter: &mut MemoryMeter) -> Result<u32, NoMemory> {
        if let Some(&id) = self.text_ids.get(text) {
            return Ok(id);
        }
        let id = self.texts.len() as u32;
        self.text_ids.try_reserve(1)?;
        meter.add(text_bytes(text))?;
        meter.push(&mut self.texts, text.into())?;
        self.text_ids.insert(text.into(), id);
        Ok(id)
    }

    /// Keeps the first `count` games, and gives back the memory of the others.
    pub fn truncate(&mut self, count: usize) {
        truncate_and_free(&mut self.headers, count);
        truncate_and_free(&mut self.details, count);
        let (points, starts) = self.details.last().map_or((0, 0), |last| (last.points.end, last.start + 1));
        truncate_and_free(&mut self.points, points);
        truncate_and_free(&mut self.starts, starts);
        // Text ids are given in order of first use, so the kept games need just the texts up to their highest id.
        let players = self.headers.iter().flat_map(|header| header.players);
        let ids = players.chain(self.details.iter().flat_map(|details| [details.event, details.date]));
        let texts = ids.filter(|&id| id != NO_TEXT).max().map_or(0, |last| last + 1);
        truncate_and_free(&mut self.texts, texts as usize);
        self.text_ids.retain(|_, id| *id < texts);
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.headers) + size_of_val(&*self.details) + size_of_val(&*self.points);
        lists + size_of_val(&*self.starts) + self.texts.iter().map(|text| text_bytes(text)).sum::<usize>()
    }

    pub fn len(&self) -> usize {
        self.headers.len()
    }

    pub fn header(&self, index: usize) -> &GameHeader {
        &self.headers[index]
    }

    pub fn text(&self, id: u32) -> &str {
        &self.texts[id as usize]
    }

    pub fn date(&self, index: usize) -> Option<&str> {
        self.texts.get(self.details[index].date as usize).map(|text| &**text)
    }

    /// Each player's name, once.
    pub fn player_names(&self) -> impl Iterator<Item = &str> {
        let mut is_seen = vec![false; self.texts.len()];
        let ids = self.headers.iter().flat_map(|header| header.players).filter(|&id| id != NO_TEXT);
        ids.filter(move |&id| !std::mem::replace(&mut is_seen[id as usize], true)).map(|id| self.text(id))
    }

    pub fn text_count(&self) -> usize {
        self.texts.len()
    }

    /// The game at `index`, with each cell mapped by `symmetry`.
    pub fn record(&self, index: usize, symmetry: impl Fn(Point) -> Point) -> Option<Record> {
        let (details, GameHeader { players: [black, white], verdict }) =
            self.details.get(index).zip(self.headers.get(index))?;
        let mut game = Game::from_position(self.starts[details.start].transformed(&symmetry).ok()?);
        self.points[details.points.clone()]
            .iter()
            .try_for_each(|&point| game.play(Move::Place(symmetry(point))))
            .ok()?;
        let mut record = Record::new(game);
        for (field, id) in FIELDS.into_iter().zip([*black, *white, details.event, details.date]) {
            record.info.set(field, self.texts.get(id as usize).map_or("", |text| text));
        }
        record.info.verdict = *verdict;
        Some(record)
    }
}
