//! Records in JSON: Othello Quest's games, and Connect6 problems given as a list of stones.

use serde_json::Value;

use super::error::{Fault, quote};
use super::info::Ending;
use super::script::{self, Script, Step};
use super::syntax::{cell, reversi_move};
use super::{Expected, Field, Hint, Loss, Record, Verdict};
use crate::base::{Colour, GameKind, Move};
use crate::notation::parse_move;

/// Every game in one JSON object: it may be a game, or wrap some.
pub fn read(text: &str, hint: Hint) -> Vec<Result<Record, Fault>> {
    let mut games = Vec::new();
    match serde_json::from_str(text) {
        Ok(value) => collect(&value, hint, &mut games),
        Err(error) => {
            let at = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let cause = error.to_string();
            games
                .push(Err(Fault::new(at, format!("bad JSON: {}", cause.split(" at line").next().unwrap_or_default()))));
        }
    }
    if games.is_empty() {
        games.push(Err(Fault::new(0, "the JSON object has neither position.moves nor stones")));
    }
    games
}

/// The parser's limit of 128 levels bounds this recursion.
fn collect(value: &Value, hint: Hint, games: &mut Vec<Result<Record, Fault>>) {
    match (value["position"]["moves"].as_array(), value["stones"].as_array(), value) {
        (Some(moves), ..) => games.push(quest_game(value, moves, hint)),
        (_, Some(stones), _) => games.push(connect6_problem(value, stones, hint)),
        (.., Value::Array(items)) => items.iter().for_each(|item| collect(item, hint, games)),
        (.., Value::Object(members)) => members.values().for_each(|member| collect(member, hint, games)),
        _ => {}
    }
}

fn step(played: Option<Move>, written: &Value) -> Result<Step, Fault> {
    let refuse = || Fault::new(0, format!("{} is not a move", quote(written.as_str().unwrap_or(&written.to_string()))));
    Ok(Step { colour: None, played: played.ok_or_else(refuse)?, span: 0..0 })
}

fn quest_game(game: &Value, moves: &[Value], hint: Hint) -> Result<Record, Fault> {
    let mut script = Script::new(opening(&game["position"]["startPos"])?);
    // A resignation is an entry without a move.
    for written in moves.iter().map(|entry| &entry["m"]).filter(|written| !written.is_null()) {
        script.steps.push(step(written.as_str().and_then(reversi_move), written)?);
    }
    let mut record = script.replay_reversi(hint, "")?;
    for (colour, rating) in Colour::BOTH.into_iter().zip([Field::BlackRating, Field::WhiteRating]) {
        let player = &game["players"][colour.index()];
        record.info.set(Field::player(colour), player["name"].as_str().or(player["id"].as_str()).unwrap_or_default());
        let points = player["oldR"].as_f64().or_else(|| player["oldR"].as_str()?.parse().ok());
        record.info.set(rating, &points.map(|points| format!("{points:.0}")).unwrap_or_default());
    }
    record.info.set(Field::Date, game["created"].as_str().unwrap_or_default());
    record.info.set(Field::Site, "Othello Quest");
    record.dropped.add_if(moves.iter().any(|entry| !entry["t"].is_null()), Loss::MoveTimes);
    let ending = match moves.last().and_then(|entry| entry["s"].as_str()?.strip_prefix("LOSE:")) {
        Some("RESIGN") => Some(Ending::Resignation),
        Some("TIMEUP") => Some(Ending::Time),
        _ => None,
    };
    record.info.verdict = record.game.turn().zip(ending).map(|(loser, ending)| Verdict::lost_by(loser, ending));
    Ok(record)
}

/// The preset opening: a transcript, or a list of moves.
fn opening(preset: &Value) -> Result<Vec<Step>, Fault> {
    if let Some(items) = preset.as_array() {
        let moves = items.iter().map(|item| item.get("m").unwrap_or(item));
        return moves.map(|written| step(written.as_str().and_then(reversi_move), written)).collect();
    }
    let (mut rest, mut steps) = (preset.as_str().unwrap_or_default(), Vec::new());
    loop {
        rest = rest.trim_start_matches([' ', ',', '-']);
        if rest.is_empty() {
            return Ok(steps);
        }
        let (after, point) =
            cell(rest).map_err(|_| Fault::new(0, format!("startPos has {}, not a move", quote(rest))))?;
        steps.push(Step { colour: None, played: Move::Place(point), span: 0..0 });
        rest = after;
    }
}

/// `{"size":19,"stones":["J9","K8"],"turns":3}`, where `turns` says that the side to move wins.
fn connect6_problem(problem: &Value, stones: &[Value], hint: Hint) -> Result<Record, Fault> {
    let kind = GameKind::Connect6;
    let size = problem["size"].as_u64().map(|size| usize::try_from(size).unwrap_or(usize::MAX));
    let start = script::start(kind, size.or(hint.size).unwrap_or(kind.default_size()), 0)?;
    let stone = |written: &Value| parse_move(kind, start.size(), &written.as_str()?.to_ascii_uppercase()).ok();
    let steps = stones.iter().map(|written| step(stone(written), written)).collect::<Result<_, _>>()?;
    let expected = problem["turns"].is_u64().then_some(Expected::Win);
    Ok(Record { expected, ..Script::new(steps).replay(start, "")? })
}
