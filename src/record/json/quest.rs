//! Othello Quest's games.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Member, parse, scalar};
use crate::base::{Colour, Move};
use crate::notation::split_moves;
use crate::record::error::quote;
use crate::record::script::{Script, Step};
use crate::record::syntax::reversi_move;
use crate::record::{Ending, Field, Hint, Loss, Record, Verdict, facts};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Position<'a> {
    #[serde(borrow)]
    moves: Option<&'a RawValue>,
    /// The preset opening.
    #[serde(alias = "startpos", alias = "start_pos")]
    start_pos: Option<&'a RawValue>,
    size: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Player<'a> {
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    old_r: Option<&'a RawValue>,
}

/// A move, or the end of the game.
#[derive(Default, Deserialize)]
#[serde(expecting = "a move such as {\"m\":\"f5\"}")]
struct Entry {
    #[serde(rename = "m", alias = "M", alias = "move")]
    played: Option<String>,
    #[serde(rename = "s")]
    status: Option<String>,
    #[serde(rename = "t")]
    time: Option<IgnoredAny>,
}

/// A list of entries, a list of words, or a transcript.
#[derive(Default)]
pub struct Moves(Vec<Entry>);

impl Moves {
    pub fn parse(written: &RawValue) -> Result<Moves, String> {
        let words: Vec<Cow<'_, str>> = match written.get().strip_prefix('[').map(str::trim_start) {
            Some(items) if items.starts_with('{') => {
                let entries: Vec<Entry> = parse(written.get())?;
                let is_known = entries.iter().any(|entry| entry.played.is_some() || entry.status.is_some());
                return if is_known {
                    Ok(Moves(entries))
                } else {
                    Err("no entry of the moves has an \"m\"".to_owned())
                };
            }
            Some(_) => parse(written.get())?,
            None => vec![parse(written.get())?],
        };
        Ok(Moves(words.into_iter().map(|word| Entry { played: Some(word.into()), ..Entry::default() }).collect()))
    }

    /// Each of these may be several moves.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|entry| entry.played.as_deref()).map(str::trim).filter(|word| !word.is_empty())
    }

    pub fn text(&self) -> String {
        self.words().collect::<Vec<_>>().join(" ")
    }
}

/// `None` if its `position` has no moves.
pub fn read(members: &[Member<'_>], hint: Hint) -> Result<Option<Record>, String> {
    let member = |name: &str| members.iter().find(|member| member.0 == name).map(|member| member.1);
    let position: Position<'_> = parse(member("position").map_or("{}", RawValue::get))?;
    let Some(moves) = position.moves.map(Moves::parse).transpose()? else { return Ok(None) };
    let opening = position.start_pos.map(Moves::parse).transpose()?.unwrap_or_default();
    let mut script = Script::default();
    let mut prescribed = 0;
    for (word, is_preset) in opening.words().map(|word| (word, true)).chain(moves.words().map(|word| (word, false))) {
        let mut add = |played: Move| {
            prescribed += usize::from(is_preset && played != Move::Pass);
            script.steps.push(Step { colour: None, played, span: 0..0 });
        };
        let refusal = || format!("{} is not a move", quote(word));
        match reversi_move(word) {
            Some(played) => add(played),
            None => split_moves(word)
                .into_iter()
                .try_for_each(|word| reversi_move(word).map(&mut add))
                .ok_or_else(refusal)?,
        }
    }
    let size = position.size.and_then(|size| facts::size(&scalar(size))).or(hint.size);
    let mut record = script.replay_reversi(Hint { size, ..hint }, "").map_err(|fault| fault.cause)?;
    record.prescribed = prescribed;
    let players: Vec<Player<'_>> = member("players").and_then(|players| parse(players.get()).ok()).unwrap_or_default();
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
