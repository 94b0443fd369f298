//! Records in JSON. An object's format is recognised by its members, and an object that is no game is searched for
//! nested games.

mod egaroucid;
mod moves;
mod quest;
mod stone_list;
mod value;

pub use value::NO_GAMES;

use serde_json::value::RawValue;

use super::attributes::{Attribute, Attributes};
use super::error::ParseError;
use super::split::{MAX_JSON_DEPTH, too_deep};
use super::{Hint, Record, plain, position, prose, transcript};
use moves::JsonMoves;
use value::{JsonMember, JsonMembers, cause, parse, scalar};

/// Every game in a JSON object or string.
pub fn read(text: &str, hint: Hint) -> Vec<Result<Record, ParseError>> {
    let mut search = GameFinder { text, hint, games: Vec::new() };
    if let Err(error) = search.value(text, 0) {
        let at = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        search.games.push(Err(ParseError::new(at, cause(error))));
    }
    search.games
}

struct GameFinder<'a> {
    text: &'a str,
    hint: Hint,
    games: Vec<Result<Record, ParseError>>,
}

impl GameFinder<'_> {
    /// Adds the games in one JSON value. Only the outermost value can fail, since parsing it checks all the syntax.
    fn value(&mut self, value: &str, depth: usize) -> serde_json::Result<()> {
        let mut inner = Vec::new();
        let game = match value.as_bytes().first() {
            _ if depth > MAX_JSON_DEPTH => Some(Err(too_deep())),
            Some(b'{') => {
                let JsonMembers(members) = serde_json::from_str(value)?;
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
            Some(game) => self.games.push(game.map_err(|cause| ParseError::within(self.text, value, cause))),
            None => self.search(&inner, depth + 1)?,
        }
        Ok(())
    }

    /// Adds the games in `values`. If there is at least one, the values that gave no game are checked for a mistyped
    /// one, and any errors are inserted among the games in the file's order.
    fn search(&mut self, values: &[&RawValue], depth: usize) -> serde_json::Result<()> {
        let (start, mut without_games) = (self.games.len(), Vec::new());
        for value in values {
            let before = self.games.len();
            self.value(value.get(), depth)?;
            without_games.extend((self.games.len() == before).then_some((before, value.get())));
        }
        if self.games.len() > start {
            let mut found = self.games.split_off(start).into_iter();
            let mut taken = start;
            for (place, value) in without_games {
                self.games.extend(found.by_ref().take(place - std::mem::replace(&mut taken, place)));
                self.games
                    .extend(prose::check(value).err().map(|cause| Err(ParseError::within(self.text, value, cause))));
            }
            self.games.extend(found);
        }
        Ok(())
    }

    /// Reads an object as a game, or returns `None` if it is in no known format.
    fn object(&self, object: &str, members: &[JsonMember<'_>]) -> Option<Result<Record, String>> {
        let has = |name: &str, starts: char| {
            members.iter().any(|(key, value)| key == name && value.get().starts_with(starts))
        };
        if has("position", '{')
            && let Some(game) = quest::read(members, self.hint).transpose()
        {
            return Some(game);
        }
        if has("stones", '[') || has("stones", '"') {
            return Some(parse(object).and_then(|list| stone_list::read(&list, self.hint)));
        }
        let game = egaroucid::read(members).or_else(|| self.object_as_row(members))?;
        Some(game.map(|mut record| {
            attributes(members).add_to(&mut record);
            record
        }))
    }

    /// Reads an object with a member such as `moves` or `board`, treating its members like a table's columns.
    fn object_as_row(&self, members: &[JsonMember<'_>]) -> Option<Result<Record, String>> {
        let called = |attribute| {
            members.iter().filter(move |(key, _)| Attribute::named(key) == Some(attribute)).map(|member| member.1)
        };
        let board = called(Attribute::Board).map(scalar).find(|board| position::is_one_line(board));
        // Ignore an array of objects if there is also a board: it is an analysis of the legal moves, not a game.
        let is_line = |moves: &&RawValue| {
            let start = moves.get().chars().filter(|letter| !letter.is_whitespace()).take(2).collect::<String>();
            start.starts_with(['"', '[']) && !matches!(&*start, "[]" | "\"\"") && (board.is_none() || start != "[{")
        };
        let is_blank = |moves: &RawValue| !moves.get().contains(char::is_numeric);
        let moves = called(Attribute::Moves).find(is_line).map(JsonMoves::parse).transpose();
        let text = match (board, moves) {
            (_, Err(cause)) => return Some(Err(cause)),
            (None, Ok(None)) => {
                let is_game = called(Attribute::Moves).any(is_blank) && attributes(members).has_names();
                return is_game.then(|| Err("the game has players, but no moves".to_owned()));
            }
            (None, Ok(Some(moves))) => moves.text(),
            (Some(board), Ok(moves)) => {
                let side = called(Attribute::Side).map(scalar).next().unwrap_or_default();
                format!("{board} {side}\n{}", moves.map(|moves| moves.text()).unwrap_or_default())
            }
        };
        Some(plain::one_game(&text, attributes(members).board_or(self.hint)))
    }
}

fn attributes(members: &[JsonMember<'_>]) -> Attributes {
    let mut attributes = Attributes::default();
    for (attribute, value) in members.iter().filter_map(|(key, value)| Some((Attribute::named(key)?, scalar(value)))) {
        attributes.set(
            attribute,
            &if attribute == Attribute::Field(super::Field::Date) { egaroucid::date(&value) } else { value },
        );
    }
    attributes
}
