//! The command that draws a problem from a game of Connect6.

use serde::Serialize;

use super::json::{format_each, json};
use crate::analysis::Evaluation;
use crate::analysis::forced_wins::{DEFAULT_PROBLEM_TURNS, PROBLEM_TURNS, WinFinder};
use crate::base::{Colour, GameKind};
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::search::Line;

/// protocol.md defines the keys.
#[derive(Serialize)]
struct ProblemReply {
    stones: usize,
    played: Vec<String>,
    kept: Option<bool>,
    wins: Vec<WinReply>,
    more: bool,
}

#[derive(Serialize)]
struct WinReply {
    turn: Vec<String>,
    turns: Option<i64>,
    pv: Vec<String>,
}

pub fn problem(call: &mut Call<'_, '_>) -> Reply {
    let (max_turns, side) = match *call.words() {
        [turns, side] => (call::number(turns, PROBLEM_TURNS)?, Some(call::colour(side)?)),
        [word] if Colour::from_name(word).is_none() => (call::number(word, PROBLEM_TURNS)?, None),
        _ => (DEFAULT_PROBLEM_TURNS, call.words().first().and_then(|word| Colour::from_name(word))),
    };
    let (game, limits, move_format) =
        (call.session.game().clone(), call.session.options().limits(), call.move_format());
    if game.kind() != GameKind::Connect6 {
        return Err(Failure::new("not available", "only a game of Connect6 has such problems"));
    }
    let mut finder = WinFinder { engine: call.session.engine_mut(), limits, stop: &call.interrupts.stop };
    let win = |line: &Line| WinReply {
        turn: format_each(move_format, line.turn()),
        turns: Evaluation::of(line).win_in(),
        pv: format_each(move_format, &line.moves),
    };
    json(&finder.problem(&game, max_turns, side)?.map(|(turn, wins)| ProblemReply {
        stones: turn.placed,
        played: format_each(move_format, &turn.played),
        kept: turn.played_wins,
        wins: wins.lines.iter().map(win).collect(),
        more: wins.has_more,
    }))
}
