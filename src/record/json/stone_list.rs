//! Connect6 problems: `{"size":19,"stones":["J9","K8"],"turns":3}`.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::moves::JsonMoves;
use super::value::scalar;
use crate::base::GameKind;
use crate::notation::{parse_move, split_moves};
use crate::record::error::quote;
use crate::record::move_list::{self, MoveList, ParsedMove};
use crate::record::{ExpectedAnswer, Hint, Record, attributes};

#[derive(Deserialize)]
pub struct StoneList<'a> {
    #[serde(borrow)]
    stones: &'a RawValue,
    #[serde(alias = "Size", alias = "SIZE", alias = "boardsize", alias = "boardSize", alias = "board_size")]
    size: Option<&'a RawValue>,
    /// Any number here means that the side to move has a forced win.
    turns: Option<&'a RawValue>,
}

pub fn read(list: &StoneList<'_>, hint: Hint) -> Result<Record, String> {
    let kind = GameKind::Connect6;
    let size =
        |written| attributes::size(&scalar(written)).ok_or_else(|| format!("{} is not a size", quote(written.get())));
    let size = list.size.map(size).transpose()?.or(hint.size).unwrap_or(kind.default_size());
    let start = move_list::start(kind, size, 0).map_err(|error| error.cause)?;
    let parsed = |word: &str| {
        let played =
            parse_move(kind, size, &word.to_ascii_uppercase()).map_err(|error| format!("{} {error}", quote(word)))?;
        Ok(ParsedMove { colour: None, played, span: 0..0 })
    };
    let moves =
        JsonMoves::parse(list.stones)?.words().flat_map(split_moves).map(parsed).collect::<Result<_, String>>()?;
    let expected = list.turns.is_some_and(|turns| scalar(turns).parse::<f64>().is_ok()).then_some(ExpectedAnswer::Win);
    Ok(Record { expected, ..MoveList::new(moves).replay(start, "").map_err(|error| error.cause)? })
}
