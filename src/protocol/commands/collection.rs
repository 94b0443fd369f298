//! Commands that upload files, read their games, list them and pick one.

use std::sync::Arc;

use data_encoding::BASE64;
use serde::Serialize;

use super::filter::FilterWords;
use super::json::json;
use super::summary::{Details, GameSummary};
use crate::base::GameKind;
use crate::notation::Coordinates;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::{Failure, echo};
use crate::protocol::library::GameCollection;
use crate::record::{Hint, Record};
use crate::session::Session;
use crate::system::memory::NoMemory;

/// The most games in one reply.
const PAGE_SIZE: usize = 50;

/// Reads `[GAME] [SIZE] [COORDINATES]`, in any order.
fn parse_hint(words: &[&str]) -> Result<Hint, Failure> {
    let mut hint = Hint::default();
    for word in words {
        match (GameKind::from_name(word), Coordinates::parse(word)) {
            (Some(kind), _) => hint.kind = Some(kind),
            (_, Ok(coordinates)) => hint.coordinates = coordinates,
            _ => hint.size = Some(call::number(word, 4..=26)? as usize),
        }
    }
    let checked = hint.kind.zip(hint.size).map_or(Ok(()), |(kind, size)| kind.check_size(size));
    checked.map(|()| hint).map_err(|error| Failure::new("unacceptable size", error))
}

/// Loads the first readable game of the uploaded files. Their games become the collection that `games` and `pick` use
/// only if there are two or more, so that pasting one position does not close an open file.
pub fn open(call: &mut Call<'_, '_>) -> Reply {
    let uploads = &call.library.uploads;
    let read = GameCollection::read(uploads.names(), uploads.readers(parse_hint(call.words())?)?)?;
    let (count, broken) = (read.games.len(), read.games.iter().filter(|game| game.is_err()).count());
    read.games.iter().flatten().take(1).try_for_each(|first| load_game(call.session, first))?;
    if count > 1 {
        call.library.collection = Arc::new(read);
    }
    call.library.uploads.clear();
    Ok(format!("games={count} broken={broken}"))
}

#[derive(Serialize)]
struct GameListPage<'a> {
    name: &'a str,
    total: usize,
    found: usize,
    games: Vec<GameSummary>,
}

pub fn games(call: &mut Call<'_, '_>) -> Reply {
    let first = call.words().first().map_or(Ok(1), |word| call::number(word, 1..=u32::MAX))? as usize;
    let GameCollection { name, games, .. } = &*call.library.collection;
    let words = call.words().get(1..).unwrap_or_default();
    let FilterWords { mut filter, rest, .. } = FilterWords::parse(words)?;
    filter.check()?;
    filter.narrow(games.iter().flatten().flat_map(Record::player_names));
    let wanted: Vec<String> = rest.iter().map(|word| word.to_lowercase()).collect();
    let is_wanted = |record: &Record| {
        let text = Details::of(record).texts().join("\n").to_lowercase();
        wanted.iter().all(|word| text.contains(word)) && filter.matches(record)
    };
    let found: Vec<_> =
        (1..).zip(games).filter(|(_, game)| words.is_empty() || game.as_ref().is_ok_and(is_wanted)).collect();
    let page =
        found.iter().skip(first - 1).take(PAGE_SIZE).map(|&(number, game)| GameSummary::new(number, game.as_ref()));
    json(&GameListPage { name, total: games.len(), found: found.len(), games: page.collect() })
}

pub fn pick(call: &mut Call<'_, '_>) -> Reply {
    let (number, games) = (call::number(call.words()[0], 1..=u32::MAX)?, &call.library.collection.games);
    let missing = || Failure::cannot_load(format!("there is no game {number}; the collection has {}", games.len()));
    let record = games.get(number as usize - 1).ok_or_else(missing)?.as_ref().map_err(Failure::cannot_load)?;
    load_game(call.session, record)?;
    Ok(String::new())
}

fn load_game(session: &mut Session, record: &Record) -> Result<(), NoMemory> {
    record.check_memory_for_tree().map(|()| session.open(record.clone(), usize::MAX))
}

pub fn upload(call: &mut Call<'_, '_>) -> Reply {
    match *call.words() {
        [name, text] => {
            let bytes = BASE64.decode(text.as_bytes());
            let bytes = bytes.map_err(|error| Failure::syntax(format!("{} is not Base64: {error}", echo(text))))?;
            call.library.uploads.append(name, bytes)?;
        }
        [_] => return Err(Failure::syntax("expected the file's content after its name")),
        _ => call.library.uploads.clear(),
    }
    Ok(String::new())
}
