//! WTHOR, the binary database of the French Othello Federation.

use std::io::{BufReader, Read};
use std::path::Path;

use encoding_rs::WINDOWS_1252;

use super::error::{Failure, Place};
use super::script::{self, Script, Step};
use super::{Field, Record, Verdict};
use crate::base::text::decode_legacy;
use crate::base::{GameKind, Move, Point};
use crate::system::files;

pub(super) const HEADER_BYTES: usize = 16;
/// A game's tournament, players and scores come before its moves.
const GAME_HEADER_BYTES: usize = 8;
/// The extensions of the files of players' names and of tournaments' names, in that order. They may be in either case.
pub const NAME_FILE_EXTENSIONS: [&str; 2] = ["jou", "trn"];
/// How much of a file of names is read: more than a game's 16-bit index can reach.
const MAX_NAME_FILE_BYTES: usize = 2 << 20;

pub(super) struct Header {
    games: u32,
    year: u16,
    size: usize,
    holds_puzzles: bool,
}

impl Header {
    /// The format has no signature, but no text has these bytes.
    pub fn parse(head: &[u8]) -> Option<Header> {
        let &[0 | 19..=21, _, _, _, g0, g1, g2, 0, empties @ 0..=64, 0, y0, y1, size @ (0 | 8 | 10), kind, _, _] = head
        else {
            return None;
        };
        // Cassio's `.pzz` files give the empty cells of their solitaires where a file of games has 0.
        let holds_puzzles = kind == 1 || empties > 0;
        let (games, year) = (u32::from_le_bytes([g0, g1, g2, 0]), u16::from_le_bytes([y0, y1]));
        let header = Header { games, year, size: usize::from(size.max(8)), holds_puzzles };
        head.iter().any(|&byte| byte != 0).then_some(header)
    }
}

pub(super) struct Games<'a> {
    header: Header,
    input: BufReader<Box<dyn Read + Send + 'a>>,
    names: Names,
    read: u64,
}

impl<'a> Games<'a> {
    /// `input` starts after the header.
    pub fn new(header: Header, input: Box<dyn Read + Send + 'a>, names: Names) -> Result<Games<'a>, Failure> {
        if header.holds_puzzles {
            return Err(Failure::File("this WTHOR file holds solitaires, not games".to_owned()));
        }
        Ok(Games { header, input: BufReader::new(input), names, read: 0 })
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
        let Names { players, tournaments } = &self.names;
        let indexes = [(Field::Event, tournaments), (Field::Black, players), (Field::White, players)];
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

/// The lists that the games point into.
#[derive(Default)]
pub(super) struct Names {
    players: Vec<String>,
    tournaments: Vec<String>,
}

impl Names {
    /// From the contents of the two files. Either may be empty.
    pub fn new(players: &[u8], tournaments: &[u8]) -> Names {
        let name = |padded: &[u8]| {
            let name = padded.split(|&byte| byte == 0).next().unwrap_or_default();
            decode_legacy(name, None, WINDOWS_1252).into_owned()
        };
        let list = |bytes: &[u8], width| {
            let names = bytes.get(HEADER_BYTES..bytes.len().min(MAX_NAME_FILE_BYTES)).unwrap_or_default();
            names.chunks_exact(width).map(name).collect()
        };
        Names { players: list(players, 20), tournaments: list(tournaments, 26) }
    }

    /// From the files in the same folder as `games`, where there are any.
    pub fn beside(games: &Path) -> Names {
        let contents = |extension: &str| {
            let path =
                ["WTHOR", "WTH"].iter().find_map(|stem| files::find_beside(games, &format!("{stem}.{extension}")))?;
            let mut bytes = Vec::new();
            files::open_regular(&path)
                .ok()?
                .take(MAX_NAME_FILE_BYTES as u64)
                .read_to_end(&mut bytes)
                .ok()
                .map(|_| bytes)
        };
        let [players, tournaments] = NAME_FILE_EXTENSIONS.map(|extension| contents(extension).unwrap_or_default());
        Names::new(&players, &tournaments)
    }
}
