//! The games of a match or a tournament so far, from any number of results files.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::Value;

use super::pairings::Pairings;
use crate::base::printable;
use crate::base::text::Decoded;
use crate::record::results::{Header, Played, Setup, is_header, parse_line};
use crate::system::files;
use crate::system::memory::{Meter, NoRoom};

pub const MAX_GAMES: u32 = 10_000_000;
/// A header holds every engine's command line.
const MAX_LINE_BYTES: usize = 4 << 20;

/// The first engine's half points from a pair.
pub fn half_points(pair: [&Played; 2]) -> usize {
    pair.iter().map(|game| game.winner.side().map_or(1, |side| 2 - 2 * side)).sum()
}

pub struct Results {
    pub setup: Setup,
    pub pairings: Pairings,
    /// By their numbers from 0. Games `2n` and `2n + 1` are pair `n`.
    pub games: BTreeMap<usize, Played>,
    /// Checksums of the engines' programs, as the file has them.
    pub programs: Vec<Option<u32>>,
    meter: Meter,
}

/// The part of a file that was read.
pub struct Absorbed {
    pub length: u64,
    pub ends_a_line: bool,
}

impl Results {
    pub fn new(setup: Setup) -> Results {
        Results {
            pairings: Pairings::of(&setup),
            setup,
            games: BTreeMap::new(),
            programs: Vec::new(),
            meter: Meter::default(),
        }
    }

    /// The games of several files, which must belong to one match.
    pub fn merge(first: &Path, others: &[PathBuf]) -> anyhow::Result<Results> {
        let open = |path| anyhow::Ok(BufReader::new(Decoded::new(files::open(path)?)?));
        let start = || {
            let mut file = open(first)?;
            let line = first_line(&mut file)?;
            let mut results = Results::new(parse_header(&line).context("line 1")?.setup);
            results.absorb(line.as_slice().chain(file)).map(|_| results)
        };
        let unreadable = |path: &Path| format!("cannot read {}", path.display());
        let mut results = start().with_context(|| unreadable(first))?;
        for path in others {
            open(path).and_then(|file| results.absorb(file)).with_context(|| unreadable(path))?;
        }
        Ok(results)
    }

    pub fn insert(&mut self, game: Played) -> Result<(), NoRoom> {
        let forfeit = game.forfeit.iter().flat_map(|forfeit| [&forfeit.kind, &forfeit.reason]);
        let texts = [&game.opening, &game.moves].into_iter().chain(&game.start).chain(forfeit);
        // The nodes of a B-tree may be half empty.
        self.meter.add(2 * size_of::<Played>() + texts.map(String::capacity).sum::<usize>())?;
        self.games.insert(game.number - 1, game);
        Ok(())
    }

    pub fn pair(&self, pair: usize) -> Option<[&Played; 2]> {
        Some([self.games.get(&(2 * pair))?, self.games.get(&(2 * pair + 1))?])
    }

    /// The pairs whose two games are both finished, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [&Played; 2]> {
        self.games.keys().filter(|&index| index % 2 == 0).filter_map(|index| self.pair(index / 2))
    }

    /// Reads a file's lines, but for a last one that a kill cut short.
    pub fn absorb(&mut self, mut file: impl BufRead) -> anyhow::Result<Absorbed> {
        let (mut line, mut absorbed) = (first_line(&mut file)?, Absorbed { length: 0, ends_a_line: true });
        check_start(&line)?;
        for number in 1_u64.. {
            ensure!(line.len() <= MAX_LINE_BYTES, "line {number} is longer than {} MiB", MAX_LINE_BYTES >> 20);
            let is_cut = || !line.ends_with(b"\n") && serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_err();
            match self.absorb_line(&line) {
                Err(_) if number > 1 && is_cut() => break,
                read => read.with_context(|| format!("line {number}"))?,
            }
            absorbed = Absorbed { length: absorbed.length + line.len() as u64, ends_a_line: line.ends_with(b"\n") };
            if read_line(&mut file, &mut line)? == 0 {
                break;
            }
        }
        Ok(absorbed)
    }

    fn absorb_line(&mut self, line: &[u8]) -> anyhow::Result<()> {
        if is_header(line) {
            self.absorb_header(parse_header(line)?)
        } else if line.trim_ascii().is_empty() {
            Ok(())
        } else {
            self.absorb_game(parse_line(&String::from_utf8_lossy(line), "a game").map_err(anyhow::Error::msg)?)
        }
    }

    fn absorb_header(&mut self, header: Header) -> anyhow::Result<()> {
        self.programs = header.programs;
        let counts = [&header.setup, &self.setup].map(|setup| setup.entries().len());
        ensure!(counts[0] == counts[1], "it belongs to another match: it has {} engines, not {}", counts[0], counts[1]);
        match difference("", &serde_json::to_value(&header.setup)?, &serde_json::to_value(&self.setup)?) {
            Some(difference) => bail!("it belongs to another match: {}", printable(&difference)),
            None => Ok(()),
        }
    }

    fn absorb_game(&mut self, game: Played) -> anyhow::Result<()> {
        let number = game.number;
        let index = number.checked_sub(1).context("games are counted from 1")?;
        ensure!(number <= MAX_GAMES as usize, "game {number} is over the limit of {MAX_GAMES} games");
        let is_in_place = game.entrants == self.pairings.stored(index) && game.black as usize == index % 2;
        ensure!(is_in_place, "game {number} has other players or colours than its number says");
        let differs = |known: &Played| (&known.moves, known.winner) != (&game.moves, game.winner);
        ensure!(!self.games.get(&index).is_some_and(differs), "game {number} was read before, with other moves");
        let is_twin = |twin: &Played| (&twin.start, &twin.opening) == (&game.start, &game.opening);
        let same_opening = self.games.get(&(index ^ 1)).is_none_or(is_twin);
        ensure!(same_opening, "game {number} has another opening than the other game of its pair");
        Ok(self.insert(game)?)
    }
}

fn check_start(bytes: &[u8]) -> anyhow::Result<()> {
    ensure!(!bytes.is_empty(), "it is empty");
    ensure!(is_header(bytes), "it is not a results file");
    Ok(())
}

fn parse_header(line: &[u8]) -> anyhow::Result<Header> {
    check_start(line)?;
    Header::parse(&String::from_utf8_lossy(line)).map_err(|cause| anyhow!(cause))
}

/// Reads no further than one byte past the limit, so that another kind of file cannot fill the memory.
fn read_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    file.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)
}

pub fn first_line(file: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    read_line(file, &mut line).map(|_| line)
}

/// The first setting in which two setups differ.
fn difference(name: &str, found: &Value, wanted: &Value) -> Option<String> {
    let inner = |key: &dyn std::fmt::Display| if name.is_empty() { key.to_string() } else { format!("{name}.{key}") };
    match (found, wanted) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().find_map(|(key, value)| difference(&inner(key), &found[key], value))
        }
        (Value::Array(found), Value::Array(wanted)) if name == "entrants" => found
            .iter()
            .zip(wanted)
            .zip(1..)
            .find_map(|((found, wanted), place)| difference(&inner(&place), found, wanted)),
        _ => (found != wanted).then(|| format!("its {name} is {found}, not {wanted}")),
    }
}
