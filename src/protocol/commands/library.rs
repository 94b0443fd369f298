//! The games that a dialogue holds besides the one on its board.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::load_error::LoadError;
use super::upload::Uploads;
use crate::analysis::Explorer;
use crate::record::{Field, Record, RecordError};
use crate::system::memory::{Meter, NoRoom};

/// A game takes about a kilobyte.
const MAX_GAMES: usize = 200_000;

/// Clones share their games until one of them adds to its own.
#[derive(Clone, Default)]
pub struct Library {
    pub(super) uploads: Uploads,
    pub(super) collection: Arc<Collection>,
    pub(super) explorer: Arc<Explorer>,
}

impl Library {
    #[cfg(feature = "cli")]
    pub fn new(collection: Collection, explorer: Arc<Explorer>) -> Library {
        Library { uploads: Uploads::default(), collection: Arc::new(collection), explorer }
    }
}

/// Games to pick from. A broken one keeps its place, so that the numbers are those of the file.
#[derive(Default)]
pub struct Collection {
    pub name: String,
    pub games: Vec<Result<Record, RecordError>>,
}

impl Collection {
    /// Fails unless at least one game can be read.
    pub fn read(
        name: String,
        games: impl Iterator<Item = Result<Record, RecordError>>,
    ) -> Result<Collection, LoadError> {
        let (mut kept, mut meter) = (Vec::new(), Meter::default());
        for (number, game) in (1..).zip(games) {
            if number > MAX_GAMES {
                let advice = "the explorer takes more, as a database";
                return Err(LoadError::Refused(format!(
                    "{name}: a collection holds at most {MAX_GAMES} games; {advice}"
                )));
            }
            game.as_ref().err().map_or(Ok(()), |error| LoadError::check_for_memory(error, &name, number))?;
            let bytes = game.as_ref().map_or_else(|error| error.to_string().len(), Record::bytes);
            let pushed = meter.add(bytes).and_then(|()| meter.push(&mut kept, game));
            pushed.map_err(|NoRoom| LoadError::no_room(&name, number))?;
        }
        match kept.first() {
            _ if kept.iter().any(Result::is_ok) => Ok(Collection { name, games: kept }),
            Some(Err(error)) => Err(LoadError::Refused(error.to_string())),
            _ => Err(LoadError::Refused(format!("{name}: there is no game"))),
        }
    }
}

/// What a list shows of a game.
#[derive(Serialize)]
pub struct Entry {
    number: usize,
    #[serde(flatten)]
    details: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    moves: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Entry {
    pub fn new(number: usize, game: Result<&Record, &RecordError>) -> Entry {
        Entry {
            number,
            details: game.map(Details::of).unwrap_or_default(),
            result: game.ok().and_then(Record::verdict).map(|verdict| verdict.to_string()),
            moves: game.map_or(0, |record| record.game.placed().count()),
            error: game.err().map(RecordError::to_string),
        }
    }
}

/// Who played, where and when. What is not known is empty.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    black: String,
    white: String,
    event: String,
    date: String,
}

impl Details {
    const FIELDS: [Field; 4] = [Field::Black, Field::White, Field::Event, Field::Date];

    pub fn of(record: &Record) -> Details {
        let [black, white, event, date] = Details::FIELDS.map(|field| record.info.get(field).unwrap_or("").to_owned());
        Details { black, white, event, date }
    }

    pub fn texts(&self) -> [&str; 4] {
        [&self.black, &self.white, &self.event, &self.date].map(String::as_str)
    }

    pub fn write_to(&self, record: &mut Record) {
        for (field, text) in Details::FIELDS.into_iter().zip(self.texts()) {
            record.set(field, text);
        }
    }
}
