//! The games that a dialogue holds besides the one on its board.

pub mod databases;
pub mod load_error;
mod uploads;

use std::sync::Arc;

use crate::analysis::Explorer;
use crate::record::{Record, RecordError};
use crate::system::memory::{MemoryMeter, NoMemory};
use load_error::LoadError;
use uploads::Uploads;

/// The most games in a collection. Each takes about a kilobyte of memory.
const MAX_GAMES: usize = 200_000;

/// The uploaded files, the open collection and the explorer. Clones share the last two, and copy them on write.
#[derive(Clone, Default)]
pub struct GameLibrary {
    pub uploads: Uploads,
    pub collection: Arc<GameCollection>,
    pub explorer: Arc<Explorer>,
}

impl GameLibrary {
    #[cfg(feature = "cli")]
    pub fn new(collection: GameCollection, explorer: Arc<Explorer>) -> GameLibrary {
        GameLibrary { uploads: Uploads::default(), collection: Arc::new(collection), explorer }
    }
}

/// Games to pick from. A broken game keeps its place, so that each game has the number that it has in the file.
#[derive(Default)]
pub struct GameCollection {
    pub name: String,
    pub games: Vec<Result<Record, RecordError>>,
}

impl GameCollection {
    /// Collects `games` under `name`. Fails if none of them can be read, or if they do not all fit.
    pub fn read(
        name: String,
        games: impl Iterator<Item = Result<Record, RecordError>>,
    ) -> Result<GameCollection, LoadError> {
        let (mut kept, mut meter) = (Vec::new(), MemoryMeter::default());
        for (number, game) in (1..).zip(games) {
            if number > MAX_GAMES {
                let advice = "the explorer takes more, as a database";
                return Err(LoadError::Refused(format!(
                    "{name}: a collection holds at most {MAX_GAMES} games; {advice}"
                )));
            }
            game.as_ref().err().map_or(Ok(()), |error| LoadError::check_for_memory(error, &name, number))?;
            let bytes = game.as_ref().map_or_else(|error| error.to_string().len(), Record::memory_bytes);
            let pushed = meter.add(bytes).and_then(|()| meter.push(&mut kept, game));
            pushed.map_err(|NoMemory| LoadError::no_room(&name, number))?;
        }
        match kept.first() {
            _ if kept.iter().any(Result::is_ok) => Ok(GameCollection { name, games: kept }),
            Some(Err(error)) => Err(LoadError::Refused(error.to_string())),
            _ => Err(LoadError::Refused(format!("{name}: there is no game"))),
        }
    }
}
