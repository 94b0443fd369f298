//! Finds one player's games, by a name as somebody would type it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{bail, ensure};

use crate::base::{Colour, printable, quoted};
use crate::record::{Field, Record};
use crate::system::memory::{Meter, NoRoom};

/// How many names an error lists.
const MOST_NAMES: usize = 8;
const MOST_CHARS: usize = 60;

pub struct Source {
    pub file: String,
    /// The game's number in its file.
    pub number: usize,
}

/// A game, and the side that the player had in it.
pub struct Appearance {
    pub record: Record,
    pub colour: Colour,
    pub source: Source,
}

impl Appearance {
    pub fn opponent(&self) -> Option<&str> {
        self.record.info.get(Field::player(self.colour.opponent()))
    }
}

/// A name's words, in lower case and sorted, so that `Rose, Brian` is `brian rose`.
type Words = Vec<String>;

fn words(name: &str) -> Words {
    let words = name.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    let mut words: Words = words.map(str::to_lowercase).collect();
    words.sort();
    words
}

pub struct Finder<'a> {
    typed: &'a str,
    wanted: Words,
    /// Everybody, with the first spelling of the name and the number of games.
    players: BTreeMap<Words, (String, usize)>,
    /// The games of those whose names fit.
    games: Vec<(Words, Appearance)>,
    meter: Meter,
}

impl<'a> Finder<'a> {
    pub fn new(typed: &'a str) -> anyhow::Result<Finder<'a>> {
        let wanted = words(typed);
        ensure!(!wanted.is_empty(), "--player needs a name");
        Ok(Finder { typed, wanted, players: BTreeMap::new(), games: Vec::new(), meter: Meter::default() })
    }

    fn fits(&self, name: &Words) -> bool {
        self.wanted.iter().all(|part| name.iter().any(|word| word.contains(part)))
    }

    pub fn consider(&mut self, record: Record, source: impl Fn() -> Source) -> Result<(), NoRoom> {
        for colour in Colour::BOTH {
            let Some(name) = record.info.get(Field::player(colour)) else { continue };
            let words = words(name);
            // Once the very name has turned up, others that hold it are of no interest.
            if words == self.wanted || self.fits(&words) && !self.players.contains_key(&self.wanted) {
                self.meter.add(record.bytes())?;
                let game = Appearance { record: record.clone(), colour, source: source() };
                self.meter.push(&mut self.games, (words.clone(), game))?;
            }
            // The name as it is spelled and word by word, and its place in the map.
            self.meter.add(2 * name.len() + 8 * size_of::<String>())?;
            self.players.entry(words).or_insert_with(|| (name.to_owned(), 0)).1 += 1;
        }
        Ok(())
    }

    /// The name as the files have it, and the games in the order of the files.
    pub fn finish(self) -> anyhow::Result<(String, Vec<Appearance>)> {
        let (typed, is_exact) = (quoted(self.typed, MOST_CHARS), self.players.contains_key(&self.wanted));
        let is_meant = |name: &Words| if is_exact { *name == self.wanted } else { self.fits(name) };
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

/// Those with the most games first.
fn list<'a>(players: impl Iterator<Item = &'a (String, usize)>) -> String {
    let mut players: Vec<_> = players.collect();
    players.sort_by_key(|(_, games)| Reverse(*games));
    let names = players.iter().take(MOST_NAMES).map(|(name, games)| format!("{} ({games})", quoted(name, MOST_CHARS)));
    let more = players.len().checked_sub(MOST_NAMES).filter(|&more| more > 0).map(|more| format!("{more} more"));
    names.chain(more).collect::<Vec<_>>().join(", ")
}
