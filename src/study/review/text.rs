//! A review as a table, as JSON Lines and as annotated SGF.

use serde_json::{Value, json};

use crate::base::{Colour, GameKind};
use crate::insight::{Evaluation, Mark, Review, Turn};
use crate::record::{Annotation, Field, to_annotated_sgf};
use crate::search::Score;

/// The longest better line that is shown, in discs or stones.
pub const LINE_LENGTH: usize = 12;

pub fn table(review: &Review<'_>) -> String {
    let (moves, scores) = if review.kind() == GameKind::Reversi { (6, 6) } else { (7, 11) };
    let row = |[number, side, played, score, best, best_score, loss, remarks]: [&str; 8]| {
        let row = format!(
            "{number:>4}  {side:<5}  {played:<moves$} {score:>scores$}  {best:<moves$} {best_score:>scores$}  {loss:>5}  {remarks}"
        );
        row.trim_end().to_owned()
    };
    let mut lines = vec![review.title(), review.facts().join(", "), String::new()];
    lines.push(row(["Move", "Side", "Played", "Score", "Best", "Score", "Loss", ""]));
    lines.extend(review.turns.iter().map(|turn| {
        row([
            &turn.number.to_string(),
            turn.colour.title(),
            &turn.name(&turn.played),
            &turn.score.to_string(),
            &turn.name(turn.best_moves()),
            &turn.best.to_string(),
            &turn.loss_text(),
            &review.remarks(turn).join(", "),
        ])
    }));
    lines.push(String::new());
    lines.extend(review.summary());
    lines.join("\n") + "\n\n"
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

pub fn json_lines(review: &Review<'_>) -> String {
    review
        .turns
        .iter()
        .map(|turn| turn_json(review, turn))
        .chain([game_json(review)])
        .map(|line| format!("{line}\n"))
        .collect()
}

fn turn_json(review: &Review<'_>, turn: &Turn) -> Value {
    let number =
        |value: Evaluation| rounded(value.lead() + if review.kind() == GameKind::Connect6 { 50.0 } else { 0.0 });
    let forced = |value: Evaluation| match value.score {
        Score::WinIn(turns) => Some(i64::from(turns)),
        Score::LossIn(turns) => Some(-i64::from(turns)),
        Score::Centidiscs(_) | Score::Points(_) => None,
    };
    json!({
        "type": "move",
        "game": review.number,
        "number": turn.number,
        "colour": turn.colour.to_string(),
        "move": turn.name(&turn.played),
        "score": number(turn.score),
        "best": turn.name(turn.best_moves()),
        "best_score": number(turn.best),
        "loss": rounded(turn.loss()),
        "exact": turn.is_exact(),
        "win_in": forced(turn.score),
        "best_win_in": forced(turn.best),
        "line": turn.better.as_ref().map(|line| turn.name(&line.moves)),
        "mark": turn.mark().map(Mark::name),
        "missed_win": turn.missed_win(),
        "allowed_win": turn.allowed_win(),
        "turning_point": review.turning_point == Some(turn.number),
    })
}

fn game_json(review: &Review<'_>) -> Value {
    let side = |colour| {
        let tally = review.tally(colour);
        json!({
            "name": review.record.info.get(Field::player(colour)),
            "loss": rounded(tally.loss),
            "moves": tally.moves,
            "best_moves": tally.best_moves,
            "inaccuracies": tally.inaccuracies,
            "mistakes": tally.mistakes,
            "blunders": tally.blunders,
        })
    };
    json!({
        "type": "game",
        "version": 1,
        "game": review.number,
        "rules": review.kind().to_string(),
        "size": review.record.game.size(),
        "black": side(Colour::Black),
        "white": side(Colour::White),
        "result": review.record.verdict().map(|verdict| verdict.to_string()),
        "turning_point": review.turning_point,
        "exact_from": review.exact_from(),
    })
}

pub fn sgf(review: &Review<'_>) -> String {
    let mut record = review.record.clone();
    record.add_comment(0, &review.summary().join("\n"));
    let mut annotations = Vec::new();
    for turn in &review.turns {
        record.add_comment(turn.plies.end, &review.describe(turn));
        let properties = match turn.mark() {
            Some(Mark::Inaccuracy) => "DO[]",
            Some(Mark::Mistake) => "BM[1]",
            Some(Mark::Blunder) => "BM[2]",
            None => "",
        };
        if let Some(line) = turn.better.as_ref().filter(|_| !review.remarks(turn).is_empty()) {
            let variation = line.moves.iter().copied().take(LINE_LENGTH).collect();
            annotations.push(Annotation { ply: turn.plies.start, properties, variation });
        }
    }
    to_annotated_sgf(&record, &annotations) + "\n"
}
