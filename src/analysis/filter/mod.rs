//! Picks games by player, colour, result, opponent, year and opening.

mod name;
mod opening;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use name::NamePattern;
pub(super) use opening::OpeningPositions;

use super::openings::UnknownOpening;
use crate::base::{Colour, Outcome, quoted};
use crate::record::{Field, Record, Verdict};

/// The most characters of a key or value that an error quotes.
const MAX_QUOTED: usize = 40;

/// Conditions that a game must all meet. The default has none.
///
/// | Key | Value |
/// |---|---|
/// | `player`, `opponent` | A name or parts of it, in any letter case and word order |
/// | `colour` | The player's: `black` or `white` |
/// | `result` | The player's `win`, `draw` or `loss`; or the winner, `black` or `white` |
/// | `year` | `1997`, `1990-1999`, `2010-` or `-1989` |
/// | `opening` | A name, which takes in its variations, or the first moves |
///
/// ```
/// use flipsix::analysis::GameFilter;
/// use flipsix::{Colour, record};
///
/// let record = record::parse("(;GM[2]PB[Bo]PW[Al Lee]RE[W+4]DT[1997];B[f5];W[d6];B[c3];W[d3];B[c4])")?;
/// let mut filter = GameFilter::default();
/// for (key, value) in [("player", "Lee, Al"), ("result", "win"), ("year", "1990-1999"), ("opening", "Tiger")] {
///     filter.set(key, value)?;
/// }
/// assert_eq!(filter.side(&record), Some(Colour::White));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GameFilter {
    player: Option<NamePattern>,
    opponent: Option<NamePattern>,
    colour: Option<Colour>,
    result: Option<WantedResult>,
    years: Option<RangeInclusive<u16>>,
    pub(super) opening: Option<OpeningPositions>,
}

#[derive(Clone, Copy, Debug)]
enum WantedResult {
    Win,
    Loss,
    Outcome(Outcome),
}

/// Why a [`GameFilter`] refuses a condition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FilterError {
    /// There is no such key.
    #[error("{} is not a filter; use player, colour, result, opponent, year or opening", quoted(.0, MAX_QUOTED))]
    Key(String),
    /// The value does not fit its key.
    #[error("{} is not {expected}", quoted(.value, MAX_QUOTED))]
    #[non_exhaustive]
    Value {
        /// The value as it was given.
        value: String,
        /// What the key takes.
        expected: &'static str,
    },
    /// The value of `opening` is neither a name nor legal moves.
    #[error(transparent)]
    Opening(#[from] UnknownOpening),
    /// A win or a loss is asked for, but nothing says whose.
    #[error("a win or a loss needs a player, an opponent or a colour; or give the winner, black or white")]
    NoSide,
}

/// What a filter makes of one name. The explorer works it out once for all the games of that name.
#[derive(Clone, Copy)]
pub(super) struct NameMatch {
    is_player: bool,
    is_opponent: bool,
}

impl GameFilter {
    /// Sets one condition. An empty value removes it, and `_` may stand for a space.
    ///
    /// # Errors
    /// When there is no such key, or the value does not fit it. Nothing changes then.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), FilterError> {
        fn read<T>(
            value: &str,
            parse: fn(&str) -> Option<T>,
            expected: &'static str,
        ) -> Result<Option<T>, FilterError> {
            let invalid = || FilterError::Value { value: value.to_owned(), expected };
            (!value.is_empty()).then(|| parse(&value.to_ascii_lowercase()).ok_or_else(invalid)).transpose()
        }
        let value = value.trim();
        match key.to_ascii_lowercase().as_str() {
            "player" => self.player = NamePattern::new(value),
            "opponent" => self.opponent = NamePattern::new(value),
            "colour" | "color" => self.colour = read(value, parse_colour, "a colour; write black or white")?,
            "result" => self.result = read(value, parse_result, "a result; write win, draw, loss, black or white")?,
            "year" => self.years = read(value, parse_years, "a year such as 1997, or a range such as 1990-1999")?,
            "opening" => self.opening = (!value.is_empty()).then(|| OpeningPositions::parse(value)).transpose()?,
            _ => return Err(FilterError::Key(key.to_owned())),
        }
        Ok(())
    }

    /// Tells the filter the names of players. Once one has just the name that was asked for, that name fits nobody
    /// else: `Ann` then leaves out Annabel. The explorer does this by itself.
    pub fn narrow<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        if self.has_names() {
            for name in names {
                self.player.iter_mut().chain(&mut self.opponent).for_each(|pattern| pattern.narrow(name));
            }
        }
    }

    /// Whether it asks for a player or an opponent.
    pub(crate) fn has_names(&self) -> bool {
        self.player.is_some() || self.opponent.is_some()
    }

    /// Whether it singles out one side of a game, by `player`, `opponent` or `colour`.
    pub fn has_side(&self) -> bool {
        self.has_names() || self.colour.is_some()
    }

    /// Checks that the conditions make sense with no position to take a side from.
    ///
    /// # Errors
    /// When `result` is `win` or `loss`, and no side is singled out.
    pub fn check(&self) -> Result<(), FilterError> {
        let needs_side = matches!(self.result, Some(WantedResult::Win | WantedResult::Loss));
        if needs_side && !self.has_side() { Err(FilterError::NoSide) } else { Ok(()) }
    }

    /// Whether the game meets every condition.
    pub fn matches(&self, record: &Record) -> bool {
        self.side(record).is_some()
    }

    /// The player's colour, if the game meets every condition. It is Black where either side would do.
    pub fn side(&self, record: &Record) -> Option<Colour> {
        let names = Colour::BOTH.map(|colour| self.match_name(record.get(Field::player(colour))));
        self.side_among(names, record.verdict(), Colour::Black).filter(|_| {
            self.matches_date(|| record.get(Field::Date))
                && self.opening.as_ref().is_none_or(|opening| opening.is_in(record.game()))
        })
    }

    /// Whether `name` fits the player that was asked for, if any.
    pub(crate) fn is_player(&self, name: &str) -> bool {
        self.player.as_ref().is_some_and(|pattern| pattern.matches(name))
    }

    pub(super) fn match_name(&self, name: Option<&str>) -> NameMatch {
        let fits = |pattern: &NamePattern| name.is_some_and(|name| pattern.matches(name));
        NameMatch {
            is_player: self.player.as_ref().is_none_or(fits),
            is_opponent: self.opponent.as_ref().is_none_or(fits),
        }
    }

    /// The side that meets the conditions on names, colour and result. It is `default` where either would do, and where
    /// the filter singles out none.
    pub(super) fn side_among(
        &self,
        names: [NameMatch; 2],
        verdict: Option<Verdict>,
        default: Colour,
    ) -> Option<Colour> {
        let mut sides = [default, default.opponent()].into_iter().take(1 + usize::from(self.has_side()));
        sides.find(|&side| {
            let outcome = self.result.map(|result| match result {
                WantedResult::Win => Outcome::Win(side),
                WantedResult::Loss => Outcome::Win(side.opponent()),
                WantedResult::Outcome(outcome) => outcome,
            });
            names[side.index()].is_player
                && names[side.opponent().index()].is_opponent
                && self.colour.is_none_or(|colour| colour == side)
                && outcome.is_none_or(|outcome| verdict.is_some_and(|verdict| verdict.outcome == outcome))
        })
    }

    /// `date` is called only if a year is asked for, which spares the explorer a cache miss for each game.
    pub(super) fn matches_date<'a>(&self, date: impl FnOnce() -> Option<&'a str>) -> bool {
        // Even a date that was kept as written, such as `3/4/2026`, tells its year.
        let year = |date: &str| date.split(|letter: char| !letter.is_ascii_digit()).find_map(parse_year);
        self.years.as_ref().is_none_or(|years| date().and_then(year).is_some_and(|year| years.contains(&year)))
    }
}

fn parse_colour(text: &str) -> Option<Colour> {
    match text {
        "b" | "black" => Some(Colour::Black),
        "w" | "white" => Some(Colour::White),
        _ => None,
    }
}

fn parse_result(text: &str) -> Option<WantedResult> {
    Some(match text {
        "win" => WantedResult::Win,
        "loss" => WantedResult::Loss,
        "draw" => WantedResult::Outcome(Outcome::Draw),
        "black" | "white" => WantedResult::Outcome(Outcome::Win(parse_colour(text)?)),
        _ => return None,
    })
}

fn parse_year(text: &str) -> Option<u16> {
    text.parse().ok().filter(|year| (1000..=9999).contains(year))
}

fn parse_years(text: &str) -> Option<RangeInclusive<u16>> {
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { parse_year(text.trim()) };
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    Some(end(first, 0)?..=end(last, u16::MAX)?).filter(|years| !years.is_empty())
}
