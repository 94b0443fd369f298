//! Lists of moves in JSON.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::value::parse;

/// An element of Othello Quest's `moves`: a move, or a status such as `LOSE:RESIGN`.
#[derive(Default, Deserialize)]
#[serde(expecting = "a move such as {\"m\":\"f5\"}")]
pub struct MoveEntry {
    #[serde(rename = "m", alias = "M", alias = "move")]
    played: Option<String>,
    #[serde(rename = "s")]
    pub status: Option<String>,
    #[serde(rename = "t")]
    pub time: Option<IgnoredAny>,
}

/// Moves in any of three JSON forms: an array of [`MoveEntry`] objects, an array of strings, or one string.
#[derive(Default)]
pub struct JsonMoves(pub Vec<MoveEntry>);

impl JsonMoves {
    pub fn parse(written: &RawValue) -> Result<JsonMoves, String> {
        let words: Vec<Cow<'_, str>> = match written.get().strip_prefix('[').map(str::trim_start) {
            Some(items) if items.starts_with('{') => {
                let entries: Vec<MoveEntry> = parse(written.get())?;
                let is_known = entries.iter().any(|entry| entry.played.is_some() || entry.status.is_some());
                return if is_known {
                    Ok(JsonMoves(entries))
                } else {
                    Err("no entry of the moves has an \"m\"".to_owned())
                };
            }
            Some(_) => parse(written.get())?,
            None => vec![parse(written.get())?],
        };
        Ok(JsonMoves(
            words.into_iter().map(|word| MoveEntry { played: Some(word.into()), ..MoveEntry::default() }).collect(),
        ))
    }

    /// The text of each element, which may hold several moves.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|entry| entry.played.as_deref()).map(str::trim).filter(|word| !word.is_empty())
    }

    pub fn text(&self) -> String {
        self.words().collect::<Vec<_>>().join(" ")
    }
}
