//! Commands that fill the explorer, and ask it what was played in a position.

use std::path::Path;

use serde::Serialize;

use super::filter::FilterWords;
use super::json::{format_each, json};
use super::summary::GameSummary;
use crate::analysis::{Continuation, Results};
use crate::base::round_to_hundredths;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::protocol::library::databases::{self, Addition, Databases};
use crate::record::Hint;

/// How many players `explore` lists for each move.
const MAX_PLAYERS: usize = 5;
/// How many games `explore` lists.
const MAX_GAMES: usize = 20;

#[derive(Serialize)]
struct DatabaseReply {
    added: usize,
    broken: usize,
    total: usize,
    /// Whether all the files were there already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    duplicate: bool,
    /// What is wrong with the first broken game.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// What was left out of the good games, and what the reader guessed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl DatabaseReply {
    fn new(addition: Addition, databases: &Databases) -> DatabaseReply {
        let Addition { games: added, omissions, duplicates, .. } = addition;
        // Where all the files are duplicates, `duplicate` says so.
        let notes = omissions.notes().chain(duplicates.into_iter().filter(|_| added > 0)).collect();
        let (broken, total) = (omissions.broken.count, databases.explorer().len());
        DatabaseReply { added, broken, total, duplicate: added == 0, error: omissions.broken.first, notes }
    }
}

pub fn database(call: &mut Call<'_, '_>) -> Reply {
    let library = &mut *call.library;
    let addition = if call.request.words.is_empty() {
        let addition = library.databases.add(library.uploads.readers(Hint::default())?)?;
        library.uploads.clear();
        addition
    } else {
        let name = call.request.joined(call.request.words.len());
        let path = Path::new(name);
        // A pipe or a device could block for ever.
        if path == Path::new("-") || path.exists() && !path.is_file() {
            return Err(Failure::cannot_load(format!("{name}: this is not a regular file")));
        }
        library.databases.add([(name, databases::open(path)?)])?
    };
    json(&DatabaseReply::new(addition, &library.databases))
}

pub fn database_collection(call: &mut Call<'_, '_>) -> Reply {
    let addition = call.library.collection.add_to(&mut call.library.databases)?;
    json(&DatabaseReply::new(addition, &call.library.databases))
}

#[derive(Serialize)]
struct FileSummary<'a> {
    name: &'a str,
    games: usize,
}

#[derive(Serialize)]
struct DatabasesReply<'a> {
    files: Vec<FileSummary<'a>>,
    collection: bool,
}

pub fn databases(call: &mut Call<'_, '_>) -> Reply {
    let databases = &call.library.databases;
    let files = databases.files().iter().map(|file| FileSummary { name: &file.name, games: file.fingerprint.games });
    json(&DatabasesReply { files: files.collect(), collection: call.library.collection.is_among(databases) })
}

pub fn clear_database(call: &mut Call<'_, '_>) -> Reply {
    call.library.databases = Databases::default();
    Ok(String::new())
}

#[derive(Serialize)]
struct ResultTotals {
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    margin: Option<f64>,
}

impl From<Results> for ResultTotals {
    fn from(results: Results) -> ResultTotals {
        let Results { games, wins, draws, losses, .. } = results;
        ResultTotals { games, wins, draws, losses, margin: results.mean_margin().map(round_to_hundredths) }
    }
}

#[derive(Serialize)]
struct ExploredMove<'a> {
    turn: Vec<String>,
    mirrors: Vec<Vec<String>>,
    #[serde(flatten)]
    totals: ResultTotals,
    players: &'a [(&'a str, u32)],
}

#[derive(Serialize)]
struct ExploreReply<'a> {
    total: usize,
    #[serde(flatten)]
    totals: ResultTotals,
    moves: Vec<ExploredMove<'a>>,
    latest: Vec<GameSummary>,
    /// Whose the results are: `player` or `mover`.
    results_for: &'static str,
    /// The names that count as the player.
    players: &'a [(&'a str, u32)],
}

pub fn explore(call: &mut Call<'_, '_>) -> Reply {
    let (explorer, position) = (call.library.databases.explorer(), call.session.position());
    explorer.check_memory_to_explore(position)?;
    let FilterWords { mut filter, rest, unknown_key } = FilterWords::parse(call.words())?;
    unknown_key.map_or(Ok(()), Err)?;
    if rest.iter().any(|word| !word.trim().is_empty()) {
        filter.set("player", &rest.join(" "))?;
    }
    let found = explorer.explore_filtered(position, &filter);
    let moves = found.continuations.iter().map(|Continuation { turn, mirrors, results, players, .. }| ExploredMove {
        turn: format_each(call.move_format(), turn),
        mirrors: mirrors.iter().map(|mirror| format_each(call.move_format(), mirror)).collect(),
        totals: (*results).into(),
        players: &players[..players.len().min(MAX_PLAYERS)],
    });
    let entry = |&index: &usize| Some(GameSummary::new(index + 1, Ok(&explorer.game(index)?)));
    let latest = found.games.iter().take(MAX_GAMES).filter_map(entry).collect();
    json(&ExploreReply {
        total: explorer.len(),
        totals: found.results.into(),
        moves: moves.collect(),
        latest,
        results_for: if filter.has_side() { "player" } else { "mover" },
        players: &found.players[..found.players.len().min(MAX_PLAYERS)],
    })
}

pub fn explore_pick(call: &mut Call<'_, '_>) -> Reply {
    let (number, explorer) = (call::number(call.words()[0], 1..=u32::MAX)? as usize, call.library.databases.explorer());
    let position = *call.session.position();
    let record = explorer.game_through(number - 1, &position);
    let missing = || Failure::cannot_load(format!("no game {number} of the explorer has this position"));
    call.session.open(record.ok_or_else(missing)?, usize::MAX);
    Ok(String::new())
}
