//! Commands that read uploaded games, list them and pick one.

use std::sync::Arc;

use serde::Serialize;

use super::json;
use super::library::{Collection, Details, Entry};
use super::upload::cannot_load;
use crate::base::GameKind;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::record::{Hint, Record};
use crate::session::Session;
use crate::system::memory::NoRoom;

/// The most games in one reply.
const PAGE: usize = 50;

fn hint(words: &[&str]) -> Result<Hint, Failure> {
    let mut hint = Hint::default();
    for word in words {
        match GameKind::from_name(word) {
            Some(kind) => hint.kind = Some(kind),
            None => hint.size = Some(call::number(word, 4..=26)? as usize),
        }
    }
    let checked = hint.kind.zip(hint.size).map_or(Ok(()), |(kind, size)| kind.check_size(size));
    checked.map(|()| hint).map_err(|error| Failure::new("unacceptable size", error))
}

/// One game leaves the collection alone, so that a pasted position does not close a file.
pub fn open(call: &mut Call<'_, '_>) -> Reply {
    let uploads = &call.library.uploads;
    let read = Collection::read(uploads.names(), uploads.readers(hint(call.words())?)?.flat_map(|(_, games)| games))?;
    let (count, bad) = (read.games.len(), read.games.iter().filter(|game| game.is_err()).count());
    read.games.iter().flatten().take(1).try_for_each(|first| take(call.session, first))?;
    if count > 1 {
        call.library.collection = Arc::new(read);
    }
    call.library.uploads.clear();
    Ok(format!("games={count} broken={bad}"))
}

#[derive(Serialize)]
struct Page<'a> {
    name: &'a str,
    total: usize,
    found: usize,
    games: Vec<Entry>,
}

pub fn games(call: &mut Call<'_, '_>) -> Reply {
    let first = call.words().first().map_or(Ok(1), |word| call::number(word, 1..=u32::MAX))? as usize;
    let wanted: Vec<String> = call.words().iter().skip(1).map(|word| word.to_lowercase()).collect();
    let is_wanted = |record: &Record| {
        let text = Details::of(record).texts().join("\n").to_lowercase();
        wanted.iter().all(|word| text.contains(word))
    };
    let Collection { name, games } = &*call.library.collection;
    let found: Vec<_> =
        (1..).zip(games).filter(|(_, game)| wanted.is_empty() || game.as_ref().is_ok_and(is_wanted)).collect();
    let page = found.iter().skip(first - 1).take(PAGE).map(|&(number, game)| Entry::new(number, game.as_ref()));
    json(&Page { name, total: games.len(), found: found.len(), games: page.collect() })
}

pub fn pick(call: &mut Call<'_, '_>) -> Reply {
    let (number, games) = (call::number(call.words()[0], 1..=u32::MAX)?, &call.library.collection.games);
    let missing = || cannot_load(format!("there is no game {number}; the collection has {}", games.len()));
    let record = games.get(number as usize - 1).ok_or_else(missing)?.as_ref().map_err(cannot_load)?;
    take(call.session, record)?;
    Ok(String::new())
}

fn take(session: &mut Session, record: &Record) -> Result<(), NoRoom> {
    record.check_room_for_tree().map(|()| session.open(record.clone(), usize::MAX))
}
