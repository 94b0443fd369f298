//! WTHOR, the binary database of the French Othello Federation.

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;

use super::error::{Location, ReadFailure};
use super::move_list::{self, MoveList, ParsedMove};
use super::{Field, Record, Verdict};
use crate::base::text::decode_legacy;
use crate::base::{GameKind, Move, Point};
use crate::system::files;

pub(super) const HEADER_BYTES: usize = 16;
/// The bytes before a game's moves: three 16-bit indexes for the tournament and the players, and two scores.
const GAME_HEADER_BYTES: usize = 8;
/// The extensions of the files of players' names and of tournaments' names, in that order. They may be in either case.
pub const NAME_FILE_EXTENSIONS: [&str; 2] = ["jou", "trn"];
/// How much of a file of names is read: more than a game's 16-bit index can reach.
const MAX_NAME_FILE_BYTES: usize = 2 << 20;

/// Whether a file that starts with `bytes` is in this format.
#[cfg(feature = "cli")]
pub fn is_wthor(bytes: &[u8]) -> bool {
    bytes.get(..HEADER_BYTES).and_then(WthorHeader::parse).is_some()
}

/// The files of players' names and of tournaments' names in the same folder as the file `games`.
pub fn name_files_beside(games: &Path) -> [Option<PathBuf>; 2] {
    let find =
        |extension| ["WTHOR", "WTH"].iter().find_map(|stem| files::find_beside(games, &format!("{stem}.{extension}")));
    NAME_FILE_EXTENSIONS.map(find)
}

pub(super) struct WthorHeader {
    games: u32,
    year: u16,
    size: usize,
    holds_puzzles: bool,
}

impl WthorHeader {
    /// Parses the first [`HEADER_BYTES`] of a file. WTHOR has no magic number, so it is recognised by values that no
    /// text has: the century of its creation (0 or 19 to 21) in byte 0, and its board size (0 means 8) in byte 12.
    pub fn parse(head: &[u8]) -> Option<WthorHeader> {
        let &[0 | 19..=21, _, _, _, g0, g1, g2, 0, empties @ 0..=64, 0, y0, y1, size @ (0 | 8 | 10), kind, _, _] = head
        else {
            return None;
        };
        // Cassio's `.pzz` files of puzzles store their number of empty cells in a byte that is 0 in a file of games.
        let holds_puzzles = kind == 1 || empties > 0;
        let (games, year) = (u32::from_le_bytes([g0, g1, g2, 0]), u16::from_le_bytes([y0, y1]));
        let header = WthorHeader { games, year, size: usize::from(size.max(8)), holds_puzzles };
        head.iter().any(|&byte| byte != 0).then_some(header)
    }
}

pub(super) struct WthorReader<'a> {
    header: WthorHeader,
    input: BufReader<Box<dyn Read + Send + 'a>>,
    names: WthorNames,
    /// How many games have been read.
    games_read: u64,
}

impl<'a> WthorReader<'a> {
    /// `input` starts after the header.
    pub fn new(
        header: WthorHeader,
        input: Box<dyn Read + Send + 'a>,
        names: WthorNames,
    ) -> Result<WthorReader<'a>, ReadFailure> {
        if header.holds_puzzles {
            return Err(ReadFailure::File("this WTHOR file holds solitaires, not games".to_owned()));
        }
        Ok(WthorReader { header, input: BufReader::new(input), names, games_read: 0 })
    }

    pub fn next(&mut self) -> Result<Option<Record>, ReadFailure> {
        let length = GAME_HEADER_BYTES + self.header.size.pow(2) - 4;
        let offset = HEADER_BYTES as u64 + self.games_read * length as u64;
        let mut bytes = Vec::with_capacity(length);
        let found = self.input.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        if found == 0 && self.games_read >= self.header.games.into() {
            return Ok(None);
        }
        if found < length {
            let cause = format!("the file is cut short: its header promises {} games", self.header.games);
            return Err(ReadFailure::Rest(Location::Byte(offset + found as u64), cause));
        }
        self.games_read += 1;
        self.game(&bytes)
            .map(Some)
            .map_err(|error| ReadFailure::Game(Location::Byte(offset + error.at as u64), error.cause))
    }

    fn game(&self, bytes: &[u8]) -> Result<Record, super::error::ParseError> {
        let size = self.header.size;
        let stride = size as u8 + 2;
        let parsed = |(at, &code): (usize, &u8)| {
            let point = Point::new((code % stride).wrapping_sub(1), (code / stride).wrapping_sub(1));
            ParsedMove { colour: None, played: Move::Place(point), span: at..at }
        };
        let mut move_list = MoveList::new(Vec::with_capacity(bytes.len()));
        move_list
            .moves
            .extend(bytes.iter().enumerate().skip(GAME_HEADER_BYTES).filter(|&(_, &code)| code != 0).map(parsed));
        let mut record = move_list.replay(move_list::start(GameKind::Reversi, size, 0)?, "")?;
        let WthorNames { players, tournaments } = &self.names;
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

/// The names of players and tournaments, which games refer to by index.
#[derive(Default)]
pub(super) struct WthorNames {
    players: Vec<String>,
    tournaments: Vec<String>,
}

impl WthorNames {
    /// Parses the contents of `WTHOR.JOU` and `WTHOR.TRN`. Either may be empty.
    pub fn new(players: &[u8], tournaments: &[u8]) -> WthorNames {
        let name = |padded: &[u8]| {
            let name = padded.split(|&byte| byte == 0).next().unwrap_or_default();
            decode_legacy(name, None, WINDOWS_1252).into_owned()
        };
        let list = |bytes: &[u8], width| {
            let names = bytes.get(HEADER_BYTES..bytes.len().min(MAX_NAME_FILE_BYTES)).unwrap_or_default();
            names.chunks_exact(width).map(name).collect()
        };
        WthorNames { players: list(players, 20), tournaments: list(tournaments, 26) }
    }

    /// Reads the files of names in the same folder as the file `games`. A missing one gives an empty list.
    pub fn beside(games: &Path) -> WthorNames {
        let contents = |path: PathBuf| {
            let mut bytes = Vec::new();
            files::open_regular(&path)
                .ok()?
                .take(MAX_NAME_FILE_BYTES as u64)
                .read_to_end(&mut bytes)
                .ok()
                .map(|_| bytes)
        };
        let [players, tournaments] = name_files_beside(games).map(|path| path.and_then(contents).unwrap_or_default());
        WthorNames::new(&players, &tournaments)
    }
}
