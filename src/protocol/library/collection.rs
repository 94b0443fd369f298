//! The games of the files that are open, to pick from.

use std::ops::Range;

use super::databases::{Addition, Databases};
use super::fingerprint::Fingerprint;
use super::load_error::LoadError;
use crate::record::{Record, RecordError};
use crate::system::memory::{MemoryMeter, NoMemory};

/// The most games in a collection. Each takes about a kilobyte of memory.
const MAX_GAMES: usize = 200_000;

/// Games to pick from. A broken game keeps its place, so that each game has the number that it has in the file.
#[derive(Default)]
pub struct GameCollection {
    pub name: String,
    pub games: Vec<Result<Record, RecordError>>,
    /// The files that have a good game.
    files: Vec<CollectionFile>,
}

struct CollectionFile {
    name: String,
    games: Range<usize>,
    fingerprint: Fingerprint,
}

impl GameCollection {
    /// Collects the games of `files` under `name`. Fails if none of them can be read, or if they do not all fit.
    pub fn read<'a, Games: Iterator<Item = Result<Record, RecordError>>>(
        name: String,
        files: impl IntoIterator<Item = (&'a str, Games)>,
    ) -> Result<GameCollection, LoadError> {
        let (mut collection, mut meter) = (GameCollection { name, ..Default::default() }, MemoryMeter::default());
        for (name, games) in files {
            let (first, mut fingerprint) = (collection.games.len(), Fingerprint::default());
            for game in games {
                game.iter().for_each(|record| fingerprint.add(record));
                collection.push(game, &mut meter)?;
            }
            let file = CollectionFile { name: name.to_owned(), games: first..collection.games.len(), fingerprint };
            collection.files.extend((fingerprint.games > 0).then_some(file));
        }
        match collection.games.first() {
            _ if !collection.files.is_empty() => Ok(collection),
            Some(Err(error)) => Err(LoadError::Refused(error.to_string())),
            _ => Err(LoadError::Refused(format!("{}: there is no game", collection.name))),
        }
    }

    fn push(&mut self, game: Result<Record, RecordError>, meter: &mut MemoryMeter) -> Result<(), LoadError> {
        let (name, number) = (&self.name, self.games.len() + 1);
        if number > MAX_GAMES {
            let advice = "the explorer takes more, as a database";
            return Err(LoadError::Refused(format!("{name}: a collection holds at most {MAX_GAMES} games; {advice}")));
        }
        game.as_ref().err().map_or(Ok(()), |error| LoadError::check_for_memory(error, name, number))?;
        let bytes = game.as_ref().map_or_else(|error| error.to_string().len(), Record::memory_bytes);
        let pushed = meter.add(bytes).and_then(|()| meter.push(&mut self.games, game));
        pushed.map_err(|NoMemory| LoadError::no_room(name, number))
    }

    /// Adds each of its files to the explorer, unless it is there.
    pub fn add_to(&self, databases: &mut Databases) -> Result<Addition, LoadError> {
        if self.files.is_empty() {
            return Err(LoadError::Refused("no collection is open".to_owned()));
        }
        let games = |file: &CollectionFile| self.games[file.games.clone()].iter().map(Result::as_ref);
        databases.add(self.files.iter().map(|file| (file.name.as_str(), games(file))))
    }

    /// Whether it has games, and all of its files are in the explorer.
    pub fn is_among(&self, databases: &Databases) -> bool {
        !self.files.is_empty() && self.files.iter().all(|file| databases.holds(file.fingerprint))
    }
}
