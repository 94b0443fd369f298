//! Records in JSON. An object is known by its members, and one that is no game is searched for games.

mod egaroucid;
mod problem;
mod quest;

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::Fault;
use super::facts::{Fact, Facts};
use super::split::{MAX_JSON_DEPTH, too_deep};
use super::{Hint, Record, plain, position, prose, transcript};

pub const NO_GAMES: &str = "the JSON object holds no game: no moves, stones or board";

/// Every game in a JSON object or string.
pub fn read(text: &str, hint: Hint) -> Vec<Result<Record, Fault>> {
    let mut search = Search { text, hint, games: Vec::new() };
    if let Err(error) = search.value(text, 0) {
        let at = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        search.games.push(Err(Fault::new(at, cause(error))));
    }
    search.games
}

struct Search<'a> {
    text: &'a str,
    hint: Hint,
    games: Vec<Result<Record, Fault>>,
}

impl Search<'_> {
    /// Only the outermost value can have bad syntax, since it is checked whole.
    fn value(&mut self, value: &str, depth: usize) -> serde_json::Result<()> {
        let mut inner = Vec::new();
        let game = match value.as_bytes().first() {
            _ if depth > MAX_JSON_DEPTH => Some(Err(too_deep())),
            Some(b'{') => {
                let Members(members) = serde_json::from_str(value)?;
                inner.extend(members.iter().map(|member| member.1));
                self.object(value, &members)
            }
            Some(b'[') => serde_json::from_str(value).map(|items| inner = items).map(|()| None)?,
            Some(b'"') => {
                let text: String = serde_json::from_str(value).unwrap_or_default();
                let is_game = position::is_one_line(&text) || transcript::is_only_a_game(&text);
                is_game.then(|| plain::one_game(&text, self.hint))
            }
            _ => None,
        };
        match game {
            Some(game) => self.games.push(game.map_err(|cause| Fault::within(self.text, value, cause))),
            None => self.search(&inner, depth + 1)?,
        }
        Ok(())
    }

    /// Where some of the `values` hold games, the others are passed over, and must hold no damaged one.
    fn search(&mut self, values: &[&RawValue], depth: usize) -> serde_json::Result<()> {
        let (start, mut barren) = (self.games.len(), Vec::new());
        for value in values {
            let before = self.games.len();
            self.value(value.get(), depth)?;
            barren.extend((self.games.len() == before).then_some((before, value.get())));
        }
        if self.games.len() > start {
            let mut found = self.games.split_off(start).into_iter();
            let mut taken = start;
            for (place, value) in barren {
                self.games.extend(found.by_ref().take(place - std::mem::replace(&mut taken, place)));
                self.games.extend(prose::check(value).err().map(|cause| Err(Fault::within(self.text, value, cause))));
            }
            self.games.extend(found);
        }
        Ok(())
    }

    fn object(&self, object: &str, members: &[Member<'_>]) -> Option<Result<Record, String>> {
        let has = |name: &str, starts: char| {
            members.iter().any(|(key, value)| key == name && value.get().starts_with(starts))
        };
        if has("position", '{')
            && let Some(game) = quest::read(members, self.hint).transpose()
        {
            return Some(game);
        }
        if has("stones", '[') || has("stones", '"') {
            return Some(parse(object).and_then(|problem| problem::read(&problem, self.hint)));
        }
        let game = egaroucid::read(members).or_else(|| self.labelled(members))?;
        Some(game.map(|mut record| {
            facts(members).add_to(&mut record);
            record
        }))
    }

    /// An object with members called `moves` or `board`, as a table's row has columns.
    fn labelled(&self, members: &[Member<'_>]) -> Option<Result<Record, String>> {
        let called =
            |fact| members.iter().filter(move |(key, _)| Fact::named(key) == Some(fact)).map(|member| member.1);
        let board = called(Fact::Board).map(scalar).find(|board| position::is_one_line(board));
        // Beside a board, a list of objects is an analysis of its moves.
        let is_line = |moves: &&RawValue| {
            let start = moves.get().chars().filter(|letter| !letter.is_whitespace()).take(2).collect::<String>();
            start.starts_with(['"', '[']) && !matches!(&*start, "[]" | "\"\"") && (board.is_none() || start != "[{")
        };
        let is_blank = |moves: &RawValue| !moves.get().contains(char::is_numeric);
        let moves = called(Fact::Moves).find(is_line).map(quest::Moves::parse).transpose();
        let text = match (board, moves) {
            (_, Err(cause)) => return Some(Err(cause)),
            (None, Ok(None)) => {
                let is_game = called(Fact::Moves).any(is_blank) && facts(members).has_names();
                return is_game.then(|| Err("the game has players, but no moves".to_owned()));
            }
            (None, Ok(Some(moves))) => moves.text(),
            (Some(board), Ok(moves)) => {
                let side = called(Fact::Side).map(scalar).next().unwrap_or_default();
                format!("{board} {side}\n{}", moves.map(|moves| moves.text()).unwrap_or_default())
            }
        };
        Some(plain::one_game(&text, facts(members).board_or(self.hint)))
    }
}

fn facts(members: &[Member<'_>]) -> Facts {
    let mut facts = Facts::default();
    for (fact, value) in members.iter().filter_map(|(key, value)| Some((Fact::named(key)?, scalar(value)))) {
        facts.set(fact, &if fact == Fact::Field(super::Field::Date) { egaroucid::date(&value) } else { value });
    }
    facts
}

type Member<'a> = (String, &'a RawValue);

/// An object's members in their order. Unlike a map, it keeps those that share a name.
struct Members<'a>(Vec<Member<'a>>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Members<'a>, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Members<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Members<'a>, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A string or a number as text, since exports write numbers in both ways. Anything else is empty.
fn scalar(value: &RawValue) -> Cow<'_, str> {
    match value.get().as_bytes().first() {
        Some(b'"') if !value.get().contains('\\') => value.get().trim_matches('"').into(),
        Some(b'"') => serde_json::from_str::<String>(value.get()).unwrap_or_default().into(),
        Some(b'-' | b'0'..=b'9') => value.get().into(),
        _ => "".into(),
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(cause)
}

/// The message may quote the input, and its place is within a part of the file.
fn cause(error: serde_json::Error) -> String {
    const LONGEST: usize = 120;
    let message = error.to_string().replace(char::is_control, " ");
    let message = message.rsplit_once(" at line").map_or(&*message, |parts| parts.0);
    format!("bad JSON: {}", &message[..(0..=LONGEST).rfind(|&end| message.is_char_boundary(end)).unwrap_or(0)])
}
