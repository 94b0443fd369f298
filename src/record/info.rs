//! Who played, where and when, and with what result.

use super::{Format, Loss, Losses, Verdict, date};
use crate::base::Colour;

/// A header field that more than one format has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// Black's name.
    Black,
    /// White's name.
    White,
    /// Black's rating or rank.
    BlackRating,
    /// White's rating or rank.
    WhiteRating,
    /// The tournament.
    Event,
    /// The round of the tournament.
    Round,
    /// The place or the server.
    Site,
    /// `2026-03-11`, `2026-03` or `2026` where it could be understood, otherwise as it was written.
    Date,
    /// `14:00` or `14:00:30`.
    Time,
    /// The discs that are added to White's score.
    Komi,
}

/// Every field, with the [`Loss`] that is reported when a format cannot hold it.
const FIELDS: [(Field, Loss); 10] = [
    (Field::Black, Loss::Names),
    (Field::White, Loss::Names),
    (Field::BlackRating, Loss::Ratings),
    (Field::WhiteRating, Loss::Ratings),
    (Field::Event, Loss::Event),
    (Field::Round, Loss::Round),
    (Field::Site, Loss::Site),
    (Field::Date, Loss::Date),
    (Field::Time, Loss::Time),
    (Field::Komi, Loss::Komi),
];

impl Field {
    /// The field for the name of this side.
    pub fn player(colour: Colour) -> Field {
        match colour {
            Colour::Black => Field::Black,
            Colour::White => Field::White,
        }
    }

    /// Looks `tag` up in a format's table of tags.
    pub(super) fn tagged(tags: &[(Field, &str)], tag: &str) -> Option<Field> {
        tags.iter().find(|(_, known)| known.eq_ignore_ascii_case(tag)).map(|&(field, _)| field)
    }
}

/// The header of a record. Every text in it is one line, with no control characters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameInfo {
    fields: [String; FIELDS.len()],
    /// The result as stored, which need not be the board's: a game may be resigned or have komi.
    pub verdict: Option<Verdict>,
    /// Other header tags, as (format, name, value). Each can be written only in the format that it was read from.
    tags: Vec<(Format, String, String)>,
}

impl GameInfo {
    pub fn get(&self, field: Field) -> Option<&str> {
        Some(self.fields[field as usize].as_str()).filter(|text| !text.is_empty())
    }

    /// Roughly how many bytes of heap the fields and tags take.
    pub(super) fn heap_bytes(&self) -> usize {
        let tags = self.tags.iter().map(|tag| 2 * size_of_val(tag) + tag.1.capacity() + tag.2.capacity());
        self.fields.iter().map(String::capacity).chain(tags).sum()
    }

    pub(super) fn clear(&mut self, field: Field) {
        self.fields[field as usize].clear();
    }

    /// Sets a field. A placeholder such as `?` changes nothing.
    pub fn set(&mut self, field: Field, text: &str) {
        let text = one_line(text);
        let value = match field {
            _ if text.is_empty() || text == "?" => None,
            // Little Golem writes `null` for a game without an event.
            Field::Event if text == "null" => None,
            Field::Date => match date::parse(&text).or_else(|| date::parse_year_last(&text)) {
                Some((date, "")) => Some(date),
                Some((date, rest)) => {
                    date::time(rest).map(|(time, _)| self.set(Field::Time, time)).map(|()| date).or(Some(text))
                }
                None => (!is_placeholder(&text)).then_some(text),
            },
            Field::Time => date::time(&text).map(|(time, _)| time.to_owned()),
            Field::Komi => text.parse().is_ok_and(|komi: f64| komi.is_normal()).then_some(text),
            _ => Some(text),
        };
        if let Some(value) = value {
            self.fields[field as usize] = value;
        }
    }

    /// `Ann (Black) vs Bob (White)`, if either has a name.
    pub fn players(&self) -> Option<String> {
        let names = Colour::BOTH.map(|colour| self.get(Field::player(colour)));
        let [black, white] = names.map(|name| name.unwrap_or("?"));
        (names != [None; 2]).then(|| format!("{black} (Black) vs {white} (White)"))
    }

    pub(super) fn add_tag(&mut self, format: Format, name: &str, value: &str) {
        /// Further tags are ignored. The limit is far above any real header, and keeps the linear search cheap.
        const MAX_TAGS: usize = 256;
        let value = one_line(value);
        if !value.is_empty() && self.tags.len() < MAX_TAGS && self.tags(format).all(|(known, _)| known != name) {
            self.tags.push((format, name.to_owned(), value));
        }
    }

    pub(super) fn tags(&self, format: Format) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().filter(move |tag| tag.0 == format).map(|(_, name, value)| (name.as_str(), value.as_str()))
    }

    /// What writing this header in `format` loses. `holds` tells which fields the format can store.
    pub(super) fn losses(&self, format: Format, holds: impl Fn(Field) -> bool) -> Losses {
        let mut losses = Losses::default();
        for (field, loss) in FIELDS {
            losses.add_if(self.get(field).is_some() && !holds(field), loss);
        }
        losses.add_if(self.tags.iter().any(|tag| tag.0 != format), Loss::Tags);
        losses
    }
}

/// Whether `text` stands for "unknown", as `?`, `*` and `0.0.0` do.
pub(super) fn is_placeholder(text: &str) -> bool {
    !text.contains(|letter: char| letter.is_alphanumeric() && letter != '0')
}

pub(super) fn one_line(text: &str) -> String {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
    if text.contains(char::is_control) { text.replace(char::is_control, " ") } else { text.to_owned() }
}
