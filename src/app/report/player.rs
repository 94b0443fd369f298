//! Finds one player's games by a name that may be partial, and in any letter case and word order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{bail, ensure};

use crate::analysis::{GameFilter, NameWords, Turn};
use crate::base::{Colour, printable, quoted};
use crate::game::Game;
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

    /// The game, cut off just before `turn`.
    pub fn before(&self, turn: &Turn) -> Game {
        let mut game = self.record.game.clone();
        game.truncate(turn.plies.start);
        game
    }
}

/// Collects the games that pass the filter, and at the end decides which player `--player` means.
pub struct PlayerFinder<'a> {
    /// `--player` as it was given.
    typed: &'a str,
    filter: GameFilter,
    /// Every player seen so far, with the first spelling of their name and their number of games.
    players: BTreeMap<NameWords, (String, usize)>,
    games: Vec<PlayerGame>,
    meter: MemoryMeter,
}

impl<'a> PlayerFinder<'a> {
    pub fn new(typed: &'a str, filter: GameFilter) -> PlayerFinder<'a> {
        PlayerFinder { typed, filter, players: BTreeMap::new(), games: Vec::new(), meter: MemoryMeter::default() }
    }

    pub fn consider(&mut self, record: Record, source: impl Fn() -> GameSource) -> Result<(), NoMemory> {
        self.filter.narrow(record.player_names());
        for colour in self.filter.sides(&record) {
            self.meter.add(record.memory_bytes())?;
            self.meter.push(&mut self.games, PlayerGame { record: record.clone(), colour, source: source() })?;
        }
        for name in record.player_names() {
            // Roughly the bytes of an entry in `players`: the name, its words, and the map's overhead.
            self.meter.add(2 * name.len() + 8 * size_of::<String>())?;
            self.players.entry(NameWords::of(name)).or_insert_with(|| (name.to_owned(), 0)).1 += 1;
        }
        Ok(())
    }

    /// The player's name as the files spell it, and their games in file order. Fails unless one player fits.
    pub fn finish(mut self) -> anyhow::Result<(String, Vec<PlayerGame>)> {
        let typed = quoted(self.typed, MAX_NAME_CHARS);
        let meant: Vec<_> = self.players.values().filter(|(name, _)| self.filter.is_player(name)).collect();
        match meant[..] {
            [(name, count)] => {
                // The filter has narrowed since the first games passed it.
                self.games.retain(|game| self.filter.sides(&game.record).contains(&game.colour));
                let quoted = quoted(name, MAX_NAME_CHARS);
                ensure!(!self.games.is_empty(), "none of the {count} games of {quoted} passes the filters");
                Ok((printable(name).into_owned(), self.games))
            }
            [] if self.players.is_empty() => bail!("no game names its players, so none is by {typed}"),
            [] => bail!("no player is called {typed}; the files have {}", list(self.players.values())),
            _ => bail!("{typed} could be {}; give the whole name", list(meant.into_iter())),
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
