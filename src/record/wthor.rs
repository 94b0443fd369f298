//! WTHOR, the binary database of the French Othello Federation.

use std::io::{BufReader, Read};
use std::path::Path;

use encoding_rs::WINDOWS_1252;

use super::error::{Failure, Place};
use super::script::{self, Script, Step};
use super::{Field, Record, Verdict};
use crate::base::{GameKind, Move, Point};
use crate::system::files;

pub const HEADER_BYTES: usize = 16;
/// A game's tournament, players and scores come before its moves.
const GAME_HEADER_BYTES: usize = 8;

pub struct Header {
    games: u32,
    year: u16,
    size: usize,
    holds_puzzles: bool,
}

impl Header {
    /// The format has no signature, but no text has these bytes.
    pub fn parse(head: &[u8]) -> Option<Header> {
        let &[0 | 19..=21, _, _, _, g0, g1, g2, 0, 0, 0, y0, y1, size @ (0 | 8 | 10), kind, _, _] = head else {
            return None;
        };
        let (games, year) = (u32::from_le_bytes([g0, g1, g2, 0]), u16::from_le_bytes([y0, y1]));
        let header = Header { games, year, size: usize::from(size.max(8)), holds_puzzles: kind == 1 };
        head.iter().any(|&byte| byte != 0).then_some(header)
    }
}

pub struct Games<'a> {
    header: Header,
    input: BufReader<Box<dyn Read + Send + 'a>>,
    players: Vec<String>,
    tournaments: Vec<String>,
    read: u64,
}

impl<'a> Games<'a> {
    /// `input` starts after the header. Names come from the files in `folder`, where it has them.
    pub fn new(header: Header, input: Box<dyn Read + Send + 'a>, folder: Option<&Path>) -> Result<Games<'a>, Failure> {
        if header.holds_puzzles {
            return Err(Failure::File("this WTHOR file holds solitaires, not games".to_owned()));
        }
        let names = |file, width| folder.and_then(|folder| read_names(folder, file, width)).unwrap_or_default();
        let (players, tournaments) = (names("WTHOR.JOU", 20), names("WTHOR.TRN", 26));
        Ok(Games { header, input: BufReader::new(input), players, tournaments, read: 0 })
    }

    pub fn next(&mut self) -> Result<Option<Record>, Failure> {
        let length = GAME_HEADER_BYTES + self.header.size.pow(2) - 4;
        let offset = HEADER_BYTES as u64 + self.read * length as u64;
        let mut bytes = Vec::with_capacity(length);
        let found = self.input.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        if found == 0 && self.read >= self.header.games.into() {
            return Ok(None);
        }
        if found < length {
            let cause = format!("the file is cut short: its header promises {} games", self.header.games);
            return Err(Failure::Rest(Place::Byte(offset + found as u64), cause));
        }
        self.read += 1;
        self.game(&bytes).map(Some).map_err(|fault| Failure::Game(Place::Byte(offset + fault.at as u64), fault.cause))
    }

    fn game(&self, bytes: &[u8]) -> Result<Record, super::error::Fault> {
        let size = self.header.size;
        let stride = size as u8 + 2;
        let step = |(at, &code): (usize, &u8)| {
            let point = Point::new((code % stride).wrapping_sub(1), (code / stride).wrapping_sub(1));
            Step { colour: None, played: Move::Place(point), span: at..at }
        };
        let mut script = Script::new(Vec::with_capacity(bytes.len()));
        script.steps.extend(bytes.iter().enumerate().skip(GAME_HEADER_BYTES).filter(|&(_, &code)| code != 0).map(step));
        let mut record = script.replay(script::start(GameKind::Reversi, size, 0)?, "")?;
        let indexes = [(Field::Event, &self.tournaments), (Field::Black, &self.players), (Field::White, &self.players)];
        for ((field, names), index) in indexes.into_iter().zip(bytes.chunks_exact(2)) {
            let name = names.get(usize::from(u16::from_le_bytes([index[0], index[1]])));
            record.info.set(field, name.filter(|&name| name != "???").map_or("", String::as_str));
        }
        record.info.set(Field::Date, &self.header.year.to_string());
        let (black, cells) = (f64::from(bytes[6]), (size * size) as f64);
        record.info.verdict = Verdict::from_lead(2.0 * black - cells).filter(|_| black <= cells);
        Ok(record)
    }
}

/// The file's name may be in either case.
fn read_names(folder: &Path, file: &str, width: usize) -> Option<Vec<String>> {
    let path = files::find_beside(folder, file)?;
    let mut bytes = Vec::new();
    let most = HEADER_BYTES + (width << u16::BITS);
    files::open_regular(&path).ok()?.take(most as u64).read_to_end(&mut bytes).ok()?;
    let name = |padded: &[u8]| {
        let name = padded.split(|&byte| byte == 0).next().unwrap_or_default();
        super::source::decode(name, || WINDOWS_1252).into_owned()
    };
    Some(bytes.get(HEADER_BYTES..)?.chunks_exact(width).map(name).collect())
}
