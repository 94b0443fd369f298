//! Who played, where and when, and how it ended.

use std::cmp::Ordering;
use std::fmt;

use super::{Format, Loss, Losses, date};
use crate::base::{Colour, Outcome};
use crate::game::Position;

/// A fact that more than one format has a place for.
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

/// Every field, and what its loss is called.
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
pub struct Info {
    fields: [String; FIELDS.len()],
    /// The result as stored, which need not be the board's: a game may be resigned or have komi.
    pub verdict: Option<Verdict>,
    /// Names and values that only the format they came from can hold.
    tags: Vec<(Format, String, String)>,
}

impl Info {
    pub fn get(&self, field: Field) -> Option<&str> {
        Some(self.fields[field as usize].as_str()).filter(|text| !text.is_empty())
    }

    /// The memory that its texts take.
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
            Field::Date => match date::parse(&text) {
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

    /// Takes the `verdict` that a format made of `text`, and notes a result that it could not read.
    pub(super) fn set_verdict(&mut self, text: &str, verdict: Option<Verdict>, dropped: &mut Losses) {
        self.verdict = verdict;
        dropped.add_if(verdict.is_none() && !is_placeholder(text), Loss::Result);
    }

    pub(super) fn add_tag(&mut self, format: Format, name: &str, value: &str) {
        /// Far more than any real header has, and few enough to search one by one.
        const MAX_TAGS: usize = 256;
        let value = one_line(value);
        if !value.is_empty() && self.tags.len() < MAX_TAGS && self.tags(format).all(|(known, _)| known != name) {
            self.tags.push((format, name.to_owned(), value));
        }
    }

    pub(super) fn tags(&self, format: Format) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().filter(move |tag| tag.0 == format).map(|(_, name, value)| (name.as_str(), value.as_str()))
    }

    /// What is lost in `format`, which has a place for the fields that it `holds`.
    pub(super) fn losses(&self, format: Format, holds: impl Fn(Field) -> bool) -> Losses {
        let mut losses = Losses::default();
        for (field, loss) in FIELDS {
            losses.add_if(self.get(field).is_some() && !holds(field), loss);
        }
        losses.add_if(self.tags.iter().any(|tag| tag.0 != format), Loss::Tags);
        losses
    }
}

/// Such as `?`, `*` or `0.0.0`.
fn is_placeholder(text: &str) -> bool {
    !text.contains(|letter: char| letter.is_alphanumeric() && letter != '0')
}

pub(super) fn one_line(text: &str) -> String {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
    if text.contains(char::is_control) { text.replace(char::is_control, " ") } else { text.to_owned() }
}

/// How a game ended. It displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Who won.
    pub outcome: Outcome,
    /// The winner's lead in discs, with empty cells and komi.
    pub margin: Option<f64>,
    /// Why the game stopped early, if it did and the record says so.
    pub ending: Option<Ending>,
}

/// Why a game was not played out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The loser left, or broke a rule.
    Forfeit,
}

impl Verdict {
    /// A result with no margin and no reason.
    pub fn plain(outcome: Outcome) -> Verdict {
        Verdict { outcome, margin: None, ending: None }
    }

    /// The result of a game that `loser` did not play out.
    pub fn lost_by(loser: Colour, ending: Ending) -> Verdict {
        Verdict { outcome: Outcome::Win(loser.opponent()), margin: None, ending: Some(ending) }
    }

    /// From Black's lead.
    pub(super) fn from_lead(lead: f64) -> Option<Verdict> {
        let winner = match lead.partial_cmp(&0.0).filter(|_| lead.is_finite())? {
            Ordering::Greater => Colour::Black,
            Ordering::Less => Colour::White,
            Ordering::Equal => return Some(Verdict::plain(Outcome::Draw)),
        };
        Some(Verdict { outcome: Outcome::Win(winner), margin: Some(lead.abs()), ending: None })
    }

    /// The result on the board, if the game is over.
    pub(crate) fn of(position: &Position) -> Option<Verdict> {
        match (position, position.outcome()?) {
            (Position::Reversi(position), _) => Verdict::from_lead(position.score().into()),
            (Position::Connect6(_), outcome) => Some(Verdict::plain(outcome)),
        }
    }

    /// Black's lead, where it is known.
    pub(super) fn lead(self) -> Option<f64> {
        match self.outcome {
            Outcome::Win(Colour::Black) => self.margin,
            Outcome::Win(Colour::White) => self.margin.map(|margin| -margin),
            Outcome::Draw => Some(0.0),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome::Win(winner) = self.outcome else { return f.write_str("Draw") };
        write!(f, "{} wins", winner.title())?;
        match (self.ending, self.margin) {
            (Some(Ending::Resignation), _) => f.write_str(" by resignation"),
            (Some(Ending::Time), _) => f.write_str(" on time"),
            (Some(Ending::Forfeit), _) => f.write_str(" by forfeit"),
            (None, Some(margin)) => write!(f, " by {margin}"),
            (None, None) => Ok(()),
        }
    }
}
