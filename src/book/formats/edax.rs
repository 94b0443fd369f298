//! Edax's `book.dat`, version 4: a header, then each position with its links and its leaf. Numbers are little-endian,
//! cells count from a1, and scores are whole discs.

use std::collections::BTreeMap;
use std::io::{BufRead, Write};

use super::read_array;
use crate::base::datafile::{ByteReader, DataError};
use crate::base::{Move, Point};
use crate::book::key::{Canonical, Key, Scope};
use crate::book::moves::{self, BookMove, Step, Value};
use crate::book::table::{Book, MAX_POSITIONS};
use crate::game::Position;

pub const MAGIC: &[u8] = b"XADEKOOB";
const VERSION: [u8; 2] = [4, 6];
const SIZE: usize = 8;
const PASS: u8 = 64;
/// The score and the cell of a leaf that is not there.
const NO_LEAF: [u8; 2] = [(-127_i8).cast_unsigned(), 65];
const MAX_LEVEL: u8 = 60;

/// The header's settings, which steer Edax's own work on the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdaxHeader {
    pub level: u32,
    /// Positions with fewer empty cells are not added.
    pub empties: u32,
    /// The errors that Edax allows for in the midgame and the endgame, and its verbosity.
    others: [u32; 3],
}

impl EdaxHeader {
    pub const fn new(level: u32, empties: u32) -> EdaxHeader {
        EdaxHeader { level, empties, others: [2, 1, 0] }
    }
}

/// The canonical form of a position from another engine's book.
pub fn checked_canonical(discs: Key) -> Result<Canonical, DataError> {
    match discs {
        (0, 0) => Err(DataError::Damaged("it has a position with no discs")),
        (own, other) if own & other != 0 => Err(DataError::Damaged("it has two discs on one cell")),
        _ => Ok(Canonical::of_discs(discs, SIZE)),
    }
}

/// A move from another engine's book. `None` for a cell from 64 up, which stands for a pass or no move, and for a score
/// beyond ±64, which stands for no score.
pub fn foreign_move(canonical: &Canonical, [score, cell]: [u8; 2], depth: u8, is_searched: bool) -> Option<BookMove> {
    (cell < PASS && score.cast_signed().unsigned_abs() <= 64).then(|| BookMove {
        turn: canonical.store(&[Move::Place(Point::from_index(cell.into(), SIZE))]),
        value: Value { score: 100 * i32::from(score.cast_signed()), depth, is_exact: false },
        is_searched,
        is_link: !is_searched,
    })
}

/// As in Edax, the records run to the end of the file, whatever count the header gives.
pub fn read(file: &mut impl BufRead) -> Result<Book, DataError> {
    let header: [u8; 42] = read_array(file)?;
    if header[MAGIC.len()] != VERSION[0] {
        return Err(DataError::Damaged("it is an Edax book of a version other than 4"));
    }
    let (mut book, mut fields) = (Book::empty(Scope::OTHELLO), ByteReader::new(&header[18..]));
    let (level, empties) = (fields.u32()?, fields.u32()?);
    book.edax = Some(EdaxHeader { level, empties, others: [fields.u32()?, fields.u32()?, fields.u32()?] });
    let announced = fields.u32()?.cast_signed().max(0) as usize;
    let mut moves: Vec<BookMove> = Vec::new();
    for records in 0.. {
        if announced.max(records) > MAX_POSITIONS {
            return Err(DataError::TooManyPositions(MAX_POSITIONS));
        } else if file.fill_buf()?.is_empty() {
            break;
        }
        let record @ [.., links, level]: [u8; 40] = read_array(file)?;
        let mut fields = ByteReader::new(&record);
        let canonical = checked_canonical((fields.u64()?, fields.u64()?))?;
        moves.clear();
        for index in 0..=links {
            let listed = foreign_move(&canonical, read_array(file)?, level, index == links);
            moves.extend(listed.filter(|listed| moves.iter().all(|known| known.turn != listed.turn)));
        }
        book.set(canonical.key, &moves)?;
    }
    Ok(book)
}

/// One position as Edax has it: each move is a score and a cell.
struct Record {
    score: i8,
    level: u8,
    links: Vec<[u8; 2]>,
    leaf: [u8; 2],
}

impl Record {
    fn write(&self, key: Key, file: &mut impl Write) -> std::io::Result<()> {
        file.write_all([key.0, key.1].map(u64::to_le_bytes).as_flattened())?;
        // Edax works out the counts of lines, and the bounds of the score, when it backs the book up.
        file.write_all(&[0; 16])?;
        file.write_all([i16::from(self.score).to_le_bytes(); 3].as_flattened())?;
        file.write_all(&[self.links.len() as u8, self.level])?;
        file.write_all(self.links.as_flattened())?;
        file.write_all(&self.leaf)
    }
}

fn discs(value: Value) -> i8 {
    (f64::from(value.score) / 100.0).round().clamp(-64.0, 64.0) as i8
}

/// Edax follows a link without checking that the book has the position after it. So only moves that stay in the book
/// may be links, and a forced pass after one needs a record too, which goes into `passes`.
fn record(book: &Book, position: &Position, passes: &mut BTreeMap<Key, Record>) -> Record {
    let canonical = book.scope.canonical(position);
    let listed = book.moves_of(canonical.key);
    let depth =
        listed.iter().max_by_key(|listed| (listed.is_searched, listed.value.depth)).map(|listed| listed.value.depth);
    let level = depth.unwrap_or(0).min(MAX_LEVEL);
    let mut record = Record { score: Value::of(listed).map_or(0, discs), level, links: Vec::new(), leaf: NO_LEAF };
    for (line, value) in moves::lines(position, &canonical, listed) {
        let (Some(point), Some(step)) =
            (line.moves[0].point(), Step::new(position, line.turn().iter().copied().collect()))
        else {
            continue;
        };
        let pair = [discs(value).cast_unsigned(), point.index(SIZE) as u8];
        if book.contains(&step.after) {
            record.links.push(pair);
            if let Some(stuck) = position.after(line.turn()).filter(|_| step.has_pass) {
                let (score, key) = (-discs(value), book.scope.canonical(&stuck).key);
                passes.insert(key, Record { score, level, links: vec![[score.cast_unsigned(), PASS]], leaf: NO_LEAF });
            }
        } else if record.leaf == NO_LEAF {
            record.leaf = pair;
        }
    }
    record
}

pub fn write(book: &Book, file: &mut impl Write) -> Result<(), DataError> {
    let positions = || book.entries().filter_map(|(key, _)| Some((key, book.scope.position_of(key)?)));
    let (mut passes, mut levels, mut empties) = (BTreeMap::new(), [0_usize; MAX_LEVEL as usize + 1], 60);
    for (_, position) in positions() {
        levels[usize::from(record(book, &position, &mut passes).level)] += 1;
        empties = empties.min(position.empties() as u32);
    }
    let usual_level = (0..).zip(levels).max_by_key(|&(_, count)| count).map_or(0, |(level, _)| level);
    let EdaxHeader { level, empties, others } = book.edax.unwrap_or(EdaxHeader::new(usual_level, empties));
    // The date, which Edax only displays, is left blank.
    file.write_all(&[MAGIC, &VERSION, &[0; 8]].concat())?;
    let numbers = [level, empties, others[0], others[1], others[2], (book.len() + passes.len()) as u32];
    file.write_all(numbers.map(u32::to_le_bytes).as_flattened())?;
    for (key, position) in positions() {
        record(book, &position, &mut passes).write(key, file)?;
    }
    Ok(passes.iter().try_for_each(|(&key, record)| record.write(key, file))?)
}
