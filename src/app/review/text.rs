//! A review as a table.

use crate::analysis::Review;
use crate::base::{GameKind, printable};

pub fn table(review: &Review<'_>) -> String {
    let (moves, scores) = if review.kind() == GameKind::Reversi { (6, 6) } else { (7, 11) };
    let row = |[number, side, played, score, best, best_score, loss, remarks]: [&str; 8]| {
        let row = format!(
            "{number:>4}  {side:<5}  {played:<moves$} {score:>scores$}  \
             {best:<moves$} {best_score:>scores$}  {loss:>5}  {remarks}"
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
