//! The opening book.
//!
//! Cells are counted from the centre, and a position is stored in one of its eight symmetries, so
//! one book serves every size on which the edges are far away.

use std::sync::OnceLock;

use super::board::splitmix64;
use super::cell::{Cell, Pair};
use super::position::Position;
use crate::base::Point;
use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame, try_push};
use crate::search::random::choice;
use crate::system::built_in;

pub const BOOK: DataFormat = DataFormat { name: "connect6-book", version: 1 };
const MIN_SIZE: usize = 15;

/// A cell's distance from the centre: columns to the right, and rows down.
type Offset = [i8; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct BookTurn {
    stones: [Offset; 2],
    points: i16,
}

/// The book's turns, sorted by position key. The file is a series of little-endian records: the key as a `u64`, two
/// stones as four `i8`s, and the points as an `i16`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Book(Vec<(u64, BookTurn)>);

impl Book {
    pub fn built_in() -> &'static Book {
        static BUILT_IN: OnceLock<Book> = OnceLock::new();
        BUILT_IN.get_or_init(|| Frame::built_in(&built_in!("connect6", "book.bin").bytes(), Book::read))
    }

    pub fn read(frame: Frame) -> Result<Book, DataError> {
        let payload = frame.into_payload(BOOK)?;
        let (mut book, mut fields) = (Book::default(), ByteReader::new(&payload));
        while !fields.is_empty() {
            let key = fields.u64()?;
            let stones = [fields.array()?, fields.array()?].map(|offset: [u8; 2]| offset.map(u8::cast_signed));
            try_push(&mut book.0, (key, BookTurn { stones, points: fields.i16()? }))?;
        }
        // Sort only if needed: an unstable sort could reorder a position's turns, and so change which one a seed picks.
        // A stable sort would allocate, which aborts if memory is short.
        if !book.0.is_sorted_by_key(|&(key, _)| key) {
            book.0.sort_unstable_by_key(|&(key, _)| key);
        }
        Ok(book)
    }

    pub fn encode(&self) -> Result<Vec<u8>, DataError> {
        let mut payload = Vec::new();
        for (key, choice) in &self.0 {
            payload.extend(key.to_le_bytes());
            payload.extend(choice.stones.as_flattened().iter().map(|axis| axis.cast_unsigned()));
            payload.extend(choice.points.to_le_bytes());
        }
        BOOK.encode(&payload)
    }

    /// The canonical key, which all eight symmetric images of a position share.
    pub fn key(position: &Position) -> u64 {
        keys(position).into_iter().min().unwrap_or_default()
    }

    pub fn insert(&mut self, position: &Position, turn: Pair, points: i16) {
        let (key, size) = (Book::key(position), position.size());
        let symmetry = keys(position).iter().position(|&image| image == key).unwrap_or_default();
        let stones = turn.ends().map(|cell| transformed(offset(cell.point(), size), symmetry));
        self.0.insert(self.0.partition_point(|entry| entry.0 <= key), (key, BookTurn { stones, points }));
    }

    /// The book's turns for `position`, and the symmetries that map the position to its canonical form.
    fn find(&self, position: &Position) -> Option<(Vec<&BookTurn>, Vec<usize>)> {
        if position.size() < MIN_SIZE || position.stones_left() != 2 {
            return None;
        }
        let keys = keys(position);
        let key = keys.into_iter().min()?;
        let rest = &self.0[self.0.partition_point(|entry| entry.0 < key)..];
        let choices: Vec<_> = rest.iter().take_while(|entry| entry.0 == key).map(|(_, choice)| choice).collect();
        (!choices.is_empty()).then(|| (choices, (0..8).filter(|&symmetry| keys[symmetry] == key).collect()))
    }

    /// A random book turn for `position`, with its points. If the position is symmetric, one of the turn's equivalent
    /// mirror images is picked at random.
    pub fn choose(&self, position: &Position, random: &mut fastrand::Rng) -> Option<(Pair, i32)> {
        let (choices, symmetries) = self.find(position)?;
        choice(random, choices)?.on_board(position, choice(random, symmetries)?)
    }

    /// Every book turn for `position` with its points, best first. Includes the mirror images in a symmetric position.
    pub fn turns(&self, position: &Position) -> Vec<(Pair, i32)> {
        let (choices, symmetries) = self.find(position).unwrap_or_default();
        let images = |choice: &BookTurn| -> Vec<_> {
            symmetries.iter().filter_map(|&symmetry| choice.on_board(position, symmetry)).collect()
        };
        let mut turns: Vec<_> = choices.into_iter().flat_map(images).collect();
        turns.sort_by_key(|&(turn, points)| (turn, -points));
        turns.dedup_by_key(|&mut (turn, _)| turn);
        turns.sort_by_key(|&(_, points)| -points);
        turns
    }
}

impl BookTurn {
    /// This turn mapped from canonical form back to the cells of `position`, with its points. `symmetry` must map
    /// `position` to its canonical form. `None` if either cell is occupied or off the board.
    fn on_board(&self, position: &Position, symmetry: usize) -> Option<(Pair, i32)> {
        let size = position.size();
        let [first, second] = self.stones.map(|stone| {
            let mut empties = Point::all(size).filter(|&point| position.cell(point).is_none());
            empties.find(|&point| transformed(offset(point, size), symmetry) == stone).map(Cell::from)
        });
        let turn = Pair::new(first?, second?);
        (turn.len() == 2).then_some((turn, self.points.into()))
    }
}

fn offset(point: Point, size: usize) -> Offset {
    [point.column, point.row].map(|axis| axis.cast_signed() - (size / 2) as i8)
}

fn transformed([across, down]: Offset, symmetry: usize) -> Offset {
    let across = if symmetry & 1 == 0 { across } else { -across };
    let down = if symmetry & 2 == 0 { down } else { -down };
    if symmetry & 4 == 0 { [across, down] } else { [down, across] }
}

/// The hash of the position under each of the eight symmetries.
fn keys(position: &Position) -> [u64; 8] {
    let mut keys = [0; 8];
    for point in Point::all(position.size()) {
        let Some(owner) = position.cell(point) else { continue };
        for (symmetry, key) in keys.iter_mut().enumerate() {
            let [across, down] = transformed(offset(point, position.size()), symmetry).map(i8::cast_unsigned);
            *key ^= splitmix64(u32::from_le_bytes([across, down, u8::from(owner == position.side()), 0]).into());
        }
    }
    keys
}
