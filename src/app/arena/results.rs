//! The games of a match or a tournament so far, from any number of results files.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::Value;

use super::pairings::Pairings;
use crate::base::printable;
use crate::base::text::Utf8Reader;
use crate::record::results::{MatchGame, MatchSetup, ResultsHeader, is_header, parse_line};
use crate::system::files;
use crate::system::memory::{MemoryMeter, NoMemory};

pub const MAX_GAMES: u32 = 10_000_000;
/// The longest line of a results file. It is generous because the header holds every engine's command line.
const MAX_LINE_BYTES: usize = 4 << 20;

/// The first engine's score in a pair of games, in half points: 0 to 4.
pub fn half_points(pair: [&MatchGame; 2]) -> usize {
    pair.iter().map(|game| game.winner.side().map_or(1, |side| 2 - 2 * side)).sum()
}

pub struct MatchResults {
    pub setup: MatchSetup,
    pub pairings: Pairings,
    /// The finished games by index, which is a game's number minus 1. Games `2n` and `2n + 1` are pair `n`.
    pub games: BTreeMap<usize, MatchGame>,
    /// CRC-32 of each engine's executable, from the last header that was read.
    pub programs: Vec<Option<u32>>,
    meter: MemoryMeter,
}

/// The valid part of a results file: everything but a truncated last line.
pub struct LoadedPrefix {
    /// In bytes.
    pub length: u64,
    pub ends_with_newline: bool,
}

impl MatchResults {
    pub fn new(setup: MatchSetup) -> MatchResults {
        MatchResults {
            pairings: Pairings::of(&setup),
            setup,
            games: BTreeMap::new(),
            programs: Vec::new(),
            meter: MemoryMeter::default(),
        }
    }

    /// The games of several files, which must belong to one match.
    pub fn merge(first: &Path, others: &[PathBuf]) -> anyhow::Result<MatchResults> {
        let open = |path| anyhow::Ok(BufReader::new(Utf8Reader::new(files::open(path)?)?));
        let start = || {
            let mut file = open(first)?;
            let line = first_line(&mut file)?;
            let mut results = MatchResults::new(parse_header(&line).context("line 1")?.setup);
            results.load(line.as_slice().chain(file)).map(|_| results)
        };
        let unreadable = |path: &Path| format!("cannot read {}", path.display());
        let mut results = start().with_context(|| unreadable(first))?;
        for path in others {
            open(path).and_then(|file| results.load(file)).with_context(|| unreadable(path))?;
        }
        Ok(results)
    }

    pub fn insert(&mut self, game: MatchGame) -> Result<(), NoMemory> {
        let forfeit = game.forfeit.iter().flat_map(|forfeit| [&forfeit.kind, &forfeit.reason]);
        let texts = [&game.opening, &game.moves].into_iter().chain(&game.start).chain(forfeit);
        // Count the entry twice, since the nodes of a B-tree may be half empty.
        self.meter.add(2 * size_of::<MatchGame>() + texts.map(String::capacity).sum::<usize>())?;
        self.games.insert(game.number - 1, game);
        Ok(())
    }

    pub fn pair(&self, pair: usize) -> Option<[&MatchGame; 2]> {
        Some([self.games.get(&(2 * pair))?, self.games.get(&(2 * pair + 1))?])
    }

    /// The pairs whose two games are both finished, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [&MatchGame; 2]> {
        self.games.keys().filter(|&index| index % 2 == 0).filter_map(|index| self.pair(index / 2))
    }

    /// Adds the games of a results file. A last line that was truncated, as by a kill, is ignored.
    pub fn load(&mut self, mut file: impl BufRead) -> anyhow::Result<LoadedPrefix> {
        let (mut line, mut loaded) = (first_line(&mut file)?, LoadedPrefix { length: 0, ends_with_newline: true });
        ensure_header(&line)?;
        for number in 1_u64.. {
            ensure!(line.len() <= MAX_LINE_BYTES, "line {number} is longer than {} MiB", MAX_LINE_BYTES >> 20);
            let is_truncated =
                || !line.ends_with(b"\n") && serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_err();
            match self.load_line(&line) {
                Err(_) if number > 1 && is_truncated() => break,
                read => read.with_context(|| format!("line {number}"))?,
            }
            loaded =
                LoadedPrefix { length: loaded.length + line.len() as u64, ends_with_newline: line.ends_with(b"\n") };
            if read_line(&mut file, &mut line)? == 0 {
                break;
            }
        }
        Ok(loaded)
    }

    fn load_line(&mut self, line: &[u8]) -> anyhow::Result<()> {
        if is_header(line) {
            self.load_header(parse_header(line)?)
        } else if line.trim_ascii().is_empty() {
            Ok(())
        } else {
            self.load_game(parse_line(&String::from_utf8_lossy(line), "a game").map_err(anyhow::Error::msg)?)
        }
    }

    fn load_header(&mut self, header: ResultsHeader) -> anyhow::Result<()> {
        self.programs = header.programs;
        let counts = [&header.setup, &self.setup].map(|setup| setup.entries().len());
        ensure!(counts[0] == counts[1], "it belongs to another match: it has {} engines, not {}", counts[0], counts[1]);
        match difference("", &serde_json::to_value(&header.setup)?, &serde_json::to_value(&self.setup)?) {
            Some(difference) => bail!("it belongs to another match: {}", printable(&difference)),
            None => Ok(()),
        }
    }

    fn load_game(&mut self, game: MatchGame) -> anyhow::Result<()> {
        let number = game.number;
        let index = number.checked_sub(1).context("games are counted from 1")?;
        ensure!(number <= MAX_GAMES as usize, "game {number} is over the limit of {MAX_GAMES} games");
        let matches_schedule =
            game.entrants == self.pairings.entrant_numbers(index) && game.black as usize == index % 2;
        ensure!(matches_schedule, "game {number} has other players or colours than its number says");
        let differs = |known: &MatchGame| (&known.moves, known.winner) != (&game.moves, game.winner);
        ensure!(!self.games.get(&index).is_some_and(differs), "game {number} was read before, with other moves");
        let has_same_opening = |other: &MatchGame| (&other.start, &other.opening) == (&game.start, &game.opening);
        let same_opening = self.games.get(&(index ^ 1)).is_none_or(has_same_opening);
        ensure!(same_opening, "game {number} has another opening than the other game of its pair");
        Ok(self.insert(game)?)
    }
}

fn ensure_header(bytes: &[u8]) -> anyhow::Result<()> {
    ensure!(!bytes.is_empty(), "it is empty");
    ensure!(is_header(bytes), "it is not a results file");
    Ok(())
}

fn parse_header(line: &[u8]) -> anyhow::Result<ResultsHeader> {
    ensure_header(line)?;
    ResultsHeader::parse(&String::from_utf8_lossy(line)).map_err(|cause| anyhow!(cause))
}

/// Reads a line, but at most `MAX_LINE_BYTES + 1` bytes, so that a file without line breaks cannot fill the memory.
fn read_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    file.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)
}

pub fn first_line(file: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    read_line(file, &mut line).map(|_| line)
}

/// Describes the first difference between two match setups that were converted to JSON. `name` is the dotted path from
/// the root to `found` and `wanted`, such as `entrants.2.depth`.
fn difference(name: &str, found: &Value, wanted: &Value) -> Option<String> {
    let inner = |key: &dyn std::fmt::Display| if name.is_empty() { key.to_string() } else { format!("{name}.{key}") };
    match (found, wanted) {
        (Value::Object(found_fields), Value::Object(wanted_fields)) => {
            // The match's own settings come first, since an engine's may follow from them, as from `--cpu-ratio`.
            let mut keys: Vec<_> = wanted_fields.keys().chain(found_fields.keys()).collect();
            keys.sort_by_key(|key| wanted[key].is_object());
            keys.into_iter().find_map(|key| difference(&inner(key), &found[key], &wanted[key]))
        }
        (Value::Array(found), Value::Array(wanted)) if name == "entrants" => found
            .iter()
            .zip(wanted)
            .zip(1..)
            .find_map(|((found, wanted), number)| difference(&inner(&number), found, wanted)),
        _ => (found != wanted).then(|| format!("its {name} is {found}, not {wanted}")),
    }
}
