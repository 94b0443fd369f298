//! Helpers for JSON values that are parsed only as far as needed.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub const NO_GAMES: &str = "the JSON object holds no game: no moves, stones or board";

pub type JsonMember<'a> = (String, &'a RawValue);

/// An object's members in their order. Unlike a map, it keeps those that share a name.
pub struct JsonMembers<'a>(pub Vec<JsonMember<'a>>);

impl<'a> Deserialize<'a> for JsonMembers<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<JsonMembers<'a>, D::Error> {
        deserializer.deserialize_map(JsonMembers(Vec::new()))
    }
}

impl<'a> Visitor<'a> for JsonMembers<'a> {
    type Value = JsonMembers<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<JsonMembers<'a>, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A string or a number as text, since exports write numbers in both ways. Anything else is empty.
pub fn scalar(value: &RawValue) -> Cow<'_, str> {
    match value.get().as_bytes().first() {
        Some(b'"') if !value.get().contains('\\') => value.get().trim_matches('"').into(),
        Some(b'"') => serde_json::from_str::<String>(value.get()).unwrap_or_default().into(),
        Some(b'-' | b'0'..=b'9') => value.get().into(),
        _ => "".into(),
    }
}

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(cause)
}

/// A short, one-line message for `error`. serde's line and column are cut, as they count from the value, not the file.
pub fn cause(error: serde_json::Error) -> String {
    const MAX_BYTES: usize = 120;
    let message = error.to_string().replace(char::is_control, " ");
    let message = message.rsplit_once(" at line").map_or(&*message, |parts| parts.0);
    format!("bad JSON: {}", &message[..(0..=MAX_BYTES).rfind(|&end| message.is_char_boundary(end)).unwrap_or(0)])
}
