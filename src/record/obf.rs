//! OBF: one position per line, with the scores of its moves. The boards themselves are parsed in `position`.

use super::error::quote;
use super::syntax::reversi_move;
use super::{ExpectedAnswer, Format, Loss, Losses, Record, cell_name};
use crate::base::{GameKind, Move};
use crate::game::Position;
use crate::notation::format_setup;

/// A position whose `%` comment starts with this word is Connect6. The board alone may not show it, since the two games
/// share some sizes.
pub const CONNECT6: &str = "connect6";

/// Parses a move and its score, such as `G8:+18`, and checks that a move other than a pass is legal in `position`.
pub fn scored_move(text: &str, position: &Position) -> Result<(Move, i32), String> {
    let parsed = text
        .split_once(':')
        .filter(|_| position.kind() == GameKind::Reversi)
        .and_then(|(name, score)| Some((name.trim(), reversi_move(name.trim())?, score.trim().parse::<i16>().ok()?)));
    let (name, played, score) =
        parsed.ok_or_else(|| format!("{} is not a Reversi move and its score, such as G8:+18", quote(text)))?;
    match { *position }.play(played) {
        Err(error) if played != Move::Pass => Err(format!("{name} {error}")),
        _ => Ok((played, score.into())),
    }
}

pub fn write(record: &Record, out: &mut String) -> Losses {
    let (game, plies) = (&record.game, record.game.history().len());
    let mut losses = record.info.losses(Format::Obf, |_| false);
    losses.add_if(plies > 0, Loss::Moves);
    losses.add_if(record.info.verdict.is_some(), Loss::Result);
    losses.add_if(record.comments.keys().any(|&after| after != plies), Loss::Comments);
    out.extend([&format_setup(game.position()), ";"]);
    match &record.expected {
        Some(ExpectedAnswer::Scores(scores)) => out.extend(scores.iter().map(|&(played, score)| {
            let name = if played == Move::Pass { "PA".to_owned() } else { cell_name(game.kind(), played) };
            format!(" {}:{score:+};", name.to_ascii_uppercase())
        })),
        Some(ExpectedAnswer::Win) => losses.add(Loss::Expected),
        None => {}
    }
    let name = (game.kind() == GameKind::Connect6).then_some(CONNECT6);
    let comment: Vec<&str> =
        name.into_iter().chain(record.comments.get(&plies).into_iter().flat_map(|text| text.lines())).collect();
    if !comment.is_empty() {
        out.extend([" % ", &comment.join(" ")]);
    }
    out.push('\n');
    losses
}
