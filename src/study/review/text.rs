//! A review as a table and as annotated SGF.

use crate::base::{GameKind, printable};
use crate::insight::{Mark, Review};
use crate::record::{Annotation, to_annotated_sgf};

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
            &turn.theory.map_or_else(|| review.remarks(turn).join(", "), |theory| theory.name().to_owned()),
        ])
    }));
    lines.push(String::new());
    lines.extend(review.summary());
    printable(&lines.join("\n")).into_owned() + "\n\n"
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
