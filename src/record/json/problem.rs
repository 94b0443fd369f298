//! Connect6 problems: `{"size":19,"stones":["J9","K8"],"turns":3}`.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::quest::Moves;
use super::scalar;
use crate::base::GameKind;
use crate::notation::{parse_move, split_moves};
use crate::record::error::quote;
use crate::record::script::{self, Script, Step};
use crate::record::{Expected, Hint, Record, facts};

#[derive(Deserialize)]
pub struct Problem<'a> {
    #[serde(borrow)]
    stones: &'a RawValue,
    #[serde(alias = "Size", alias = "SIZE", alias = "boardsize", alias = "boardSize", alias = "board_size")]
    size: Option<&'a RawValue>,
    /// Says that the side to move wins.
    turns: Option<&'a RawValue>,
}

pub fn read(problem: &Problem<'_>, hint: Hint) -> Result<Record, String> {
    let kind = GameKind::Connect6;
    let size = |written| facts::size(&scalar(written)).ok_or_else(|| format!("{} is not a size", quote(written.get())));
    let size = problem.size.map(size).transpose()?.or(hint.size).unwrap_or(kind.default_size());
    let start = script::start(kind, size, 0).map_err(|fault| fault.cause)?;
    let step = |word: &str| {
        let played =
            parse_move(kind, size, &word.to_ascii_uppercase()).map_err(|error| format!("{} {error}", quote(word)))?;
        Ok(Step { colour: None, played, span: 0..0 })
    };
    let steps = Moves::parse(problem.stones)?.words().flat_map(split_moves).map(step).collect::<Result<_, String>>()?;
    let expected = problem.turns.is_some_and(|turns| scalar(turns).parse::<f64>().is_ok()).then_some(Expected::Win);
    Ok(Record { expected, ..Script::new(steps).replay(start, "").map_err(|fault| fault.cause)? })
}
