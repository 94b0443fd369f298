//! The `hint` command, which writes moves and scores as `flipsix review` does.

use crate::analysis::Evaluation;
use crate::base::GameKind;
use crate::notation::Notation;
use crate::search::Line;

/// The most Connect6 turns that `hint N` may list. A position has thousands, and each extra MultiPV line costs depth.
const MAX_TURNS: usize = 20;

/// How many lines `hint`, `hint 3` or `hint all` asks for.
pub fn count(kind: GameKind, text: &str) -> Result<usize, String> {
    match (kind, text.parse()) {
        _ if text.is_empty() => Ok(1),
        (GameKind::Reversi, _) if text.eq_ignore_ascii_case("all") => Ok(usize::MAX),
        (GameKind::Reversi, Ok(count @ 1..)) | (GameKind::Connect6, Ok(count @ 1..=MAX_TURNS)) => Ok(count),
        (GameKind::Reversi, _) => Err("Ask for a number of moves, as in hint 3, or for hint all.".to_owned()),
        (GameKind::Connect6, _) => Err(format!("Ask for 1 to {MAX_TURNS} turns, as in hint 3.")),
    }
}

pub fn advice(notation: Notation, lines: &[Line]) -> String {
    let sentence = |(index, line): (usize, &Line)| {
        let turn = notation.names(line.turn(), " ");
        format!("{} {turn} (score {}).", if index == 0 { "Try" } else { "Or" }, Evaluation::of(line))
    };
    lines.iter().enumerate().map(sentence).collect::<Vec<_>>().join("\n")
}
