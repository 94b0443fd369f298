//! Commands for the named openings.

use serde::Serialize;

use super::json::json;
use crate::analysis::{Opening, opening_name};
use crate::base::Move;
use crate::protocol::call::{Call, Reply};
use crate::protocol::failure::Failure;

pub fn opening(call: &mut Call<'_, '_>) -> Reply {
    if !call.words().is_empty() {
        let opening = Opening::find(&call.words().join(" ")).map_err(|error| Failure::new("invalid value", error))?;
        call.new_game(opening.game().kind(), opening.game().size())?;
        call.session.set_game(opening.game().clone());
    }
    Ok(opening_name(call.session.game()).unwrap_or_default().to_owned())
}

#[derive(Serialize)]
struct OpeningEntry {
    name: &'static str,
    moves: String,
}

pub fn openings(call: &mut Call<'_, '_>) -> Reply {
    let board = (call.session.game().kind(), call.session.game().size());
    let entry = |opening: &Opening| {
        let moves: Vec<Move> = opening.game().moves().collect();
        OpeningEntry { name: opening.name(), moves: call.move_format().format_all(&moves, " ") }
    };
    let here = Opening::all().iter().filter(|opening| (opening.game().kind(), opening.game().size()) == board);
    json(&here.map(entry).collect::<Vec<_>>())
}
