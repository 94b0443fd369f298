//! The JSON that describes a game in a list or a tree.

use serde::{Deserialize, Serialize};

use crate::record::{Field, Record, RecordError};

/// What a list shows of a game.
#[derive(Serialize)]
pub struct GameSummary {
    number: usize,
    #[serde(flatten)]
    details: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    moves: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl GameSummary {
    pub fn new(number: usize, game: Result<&Record, &RecordError>) -> GameSummary {
        GameSummary {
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
