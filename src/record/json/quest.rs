//! Othello Quest's games.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::moves::JsonMoves;
use super::value::{JsonMember, parse, scalar};
use crate::base::{Colour, Move};
use crate::notation::split_moves;
use crate::record::error::quote;
use crate::record::move_list::{MoveList, ParsedMove};
use crate::record::syntax::reversi_move;
use crate::record::{Ending, Field, Hint, Loss, Record, Verdict, attributes};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct QuestPosition<'a> {
    #[serde(borrow)]
    moves: Option<&'a RawValue>,
    /// The moves of the preset opening, which come before `moves`.
    #[serde(alias = "startpos", alias = "start_pos")]
    start_pos: Option<&'a RawValue>,
    size: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct QuestPlayer<'a> {
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    /// The player's rating.
    old_r: Option<&'a RawValue>,
}

/// Reads an object's `members` as an Othello Quest game. Returns `None` if its `position` has no `moves`.
pub fn read(members: &[JsonMember<'_>], hint: Hint) -> Result<Option<Record>, String> {
    let member = |name: &str| members.iter().find(|member| member.0 == name).map(|member| member.1);
    let position: QuestPosition<'_> = parse(member("position").map_or("{}", RawValue::get))?;
    let Some(moves) = position.moves.map(JsonMoves::parse).transpose()? else { return Ok(None) };
    let opening = position.start_pos.map(JsonMoves::parse).transpose()?.unwrap_or_default();
    let mut move_list = MoveList::default();
    let mut prescribed = 0;
    for (word, is_preset) in opening.words().map(|word| (word, true)).chain(moves.words().map(|word| (word, false))) {
        let mut add = |played: Move| {
            prescribed += usize::from(is_preset && played != Move::Pass);
            move_list.moves.push(ParsedMove { colour: None, played, span: 0..0 });
        };
        let not_a_move = || format!("{} is not a move", quote(word));
        match reversi_move(word) {
            Some(played) => add(played),
            None => split_moves(word)
                .into_iter()
                .try_for_each(|word| reversi_move(word).map(&mut add))
                .ok_or_else(not_a_move)?,
        }
    }
    let size = position.size.and_then(|size| attributes::size(&scalar(size))).or(hint.size);
    let mut record = move_list.replay_reversi(Hint { size, ..hint }, "").map_err(|error| error.cause)?;
    record.prescribed = prescribed;
    let players: Vec<QuestPlayer<'_>> =
        member("players").and_then(|players| parse(players.get()).ok()).unwrap_or_default();
    for ((player, colour), rating) in players.iter().zip(Colour::BOTH).zip([Field::BlackRating, Field::WhiteRating]) {
        record.info.set(Field::player(colour), &player.name.or(player.id).map(scalar).unwrap_or_default());
        let points = player.old_r.and_then(|points| scalar(points).parse::<f64>().ok());
        record.info.set(rating, &points.map(|points| format!("{points:.0}")).unwrap_or_default());
    }
    record.info.set(Field::Date, &member("created").map(scalar).unwrap_or_default());
    record.info.set(Field::Site, "Othello Quest");
    record.dropped.add_if(moves.0.iter().any(|entry| entry.time.is_some()), Loss::MoveTimes);
    let ending = moves.0.last().and_then(|entry| entry.status.as_ref()?.strip_prefix("LOSE:")).map(|how| match how {
        "RESIGN" => Ending::Resignation,
        "TIMEUP" => Ending::Time,
        _ => Ending::Forfeit,
    });
    record.info.verdict = record.game.turn().zip(ending).map(|(loser, ending)| Verdict::lost_by(loser, ending));
    Ok(Some(record))
}
