//! Finds one player's games by a name that may be partial, and in any letter case and word order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{bail, ensure};

use crate::base::{Colour, printable, quoted};
use crate::record::{Field, Record};
use crate::system::memory::{MemoryMeter, NoMemory};

/// The most names that an error message lists.
const MAX_NAMES: usize = 8;
/// The most characters of a name that an error message quotes.
const MAX_NAME_CHARS: usize = 60;

pub struct GameSource {
    pub file: String,
    /// The game's number in its file.
    pub number: usize,
}

/// A game, and the side that the player had in it.
pub struct PlayerGame {
    pub record: Record,
    pub colour: Colour,
    pub source: GameSource,
}

impl PlayerGame {
    pub fn opponent(&self) -> Option<&str> {
        self.record.info.get(Field::player(self.colour.opponent()))
    }
}

/// A name's words, in lower case and sorted, so that `Rose, Brian` is `brian rose`.
type NameWords = Vec<String>;

fn words(name: &str) -> NameWords {
    let words = name.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    let mut words: NameWords = words.map(str::to_lowercase).collect();
    words.sort();
    words
}

/// Collects the games of the players whose names match `--player`, and at the end decides which player is meant.
pub struct PlayerFinder<'a> {
    /// `--player` as it was given.
    typed: &'a str,
    wanted: NameWords,
    /// Every player seen so far, with the first spelling of their name and their number of games.
    players: BTreeMap<NameWords, (String, usize)>,
    /// The games of the players whose names match, each with that player's name.
    games: Vec<(NameWords, PlayerGame)>,
    meter: MemoryMeter,
}

impl<'a> PlayerFinder<'a> {
    pub fn new(typed: &'a str) -> anyhow::Result<PlayerFinder<'a>> {
        let wanted = words(typed);
        ensure!(!wanted.is_empty(), "--player needs a name");
        Ok(PlayerFinder { typed, wanted, players: BTreeMap::new(), games: Vec::new(), meter: MemoryMeter::default() })
    }

    /// Whether each word of `--player` is a part of some word of `name`.
    fn matches(&self, name: &NameWords) -> bool {
        self.wanted.iter().all(|part| name.iter().any(|word| word.contains(part)))
    }

    pub fn consider(&mut self, record: Record, source: impl Fn() -> GameSource) -> Result<(), NoMemory> {
        for colour in Colour::BOTH {
            let Some(name) = record.info.get(Field::player(colour)) else { continue };
            let words = words(name);
            // An exact match of the name beats partial ones, so once one has been seen, partial matches are not kept.
            if words == self.wanted || self.matches(&words) && !self.players.contains_key(&self.wanted) {
                self.meter.add(record.memory_bytes())?;
                let game = PlayerGame { record: record.clone(), colour, source: source() };
                self.meter.push(&mut self.games, (words.clone(), game))?;
            }
            // Roughly the bytes of an entry in `players`: the name, its words, and the map's overhead.
            self.meter.add(2 * name.len() + 8 * size_of::<String>())?;
            self.players.entry(words).or_insert_with(|| (name.to_owned(), 0)).1 += 1;
        }
        Ok(())
    }

    /// The player's name as the files spell it, and their games in file order. Fails unless one player fits.
    pub fn finish(self) -> anyhow::Result<(String, Vec<PlayerGame>)> {
        let (typed, is_exact) = (quoted(self.typed, MAX_NAME_CHARS), self.players.contains_key(&self.wanted));
        let is_meant = |name: &NameWords| if is_exact { *name == self.wanted } else { self.matches(name) };
        let meant: Vec<_> = self.players.iter().filter(|(name, _)| is_meant(name)).collect();
        match meant[..] {
            [(words, (name, _))] => {
                let games = self.games.into_iter().filter(|(each, _)| each == words).map(|(_, game)| game);
                Ok((printable(name).into_owned(), games.collect()))
            }
            [] if self.players.is_empty() => bail!("no game names its players, so none is by {typed}"),
            [] => bail!("no player is called {typed}; the files have {}", list(self.players.values())),
            _ => bail!("{typed} could be {}; give the whole name", list(meant.iter().map(|(_, player)| *player))),
        }
    }
}

/// The players' names for an error message, those with the most games first.
fn list<'a>(players: impl Iterator<Item = &'a (String, usize)>) -> String {
    let mut players: Vec<_> = players.collect();
    players.sort_by_key(|(_, games)| Reverse(*games));
    let names =
        players.iter().take(MAX_NAMES).map(|(name, games)| format!("{} ({games})", quoted(name, MAX_NAME_CHARS)));
    let more = players.len().checked_sub(MAX_NAMES).filter(|&more| more > 0).map(|more| format!("{more} more"));
    names.chain(more).collect::<Vec<_>>().join(", ")
}
