//! Formats a search's report as GoGui's graphics commands, which draw on its board during and after a search.

use super::vertex::{Flavour, MoveFormat};
use crate::base::Move;
use crate::game::Position;
use crate::search::{Report, Score};

/// A score as text that fits a cell. GoGui clips a label to its cell, where `-151` fits but `+151` would read `+15`, so
/// a lead of 100 discs or more has no plus sign.
fn label(score: Score) -> String {
    match score {
        Score::Centidiscs(value @ 9_950..) => format!("{:.0}", f64::from(value) / 100.0),
        Score::Centidiscs(value) if value.abs() > 990 => format!("{:+.0}", f64::from(value) / 100.0),
        Score::Centidiscs(value) if value % 100 != 0 => format!("{:+.1}", f64::from(value) / 100.0),
        Score::Points(value) if value.abs() > 999 => format!("{}k", value / 1000),
        Score::Points(value) => value.to_string(),
        Score::WinIn(turns) => format!("W{turns}"),
        Score::LossIn(turns) => format!("L{turns}"),
        Score::Centidiscs(_) => score.to_string(),
    }
}

/// The best turn and its score, for GoGui's status bar.
pub fn caption(move_format: MoveFormat, report: &Report) -> String {
    report.best().map_or("TEXT".to_owned(), |best| {
        let (turn, score, depth) = (move_format.format_all(best.turn(), " "), best.score, best.depth);
        format!("TEXT {turn} {score} ({}), depth {depth}, {} nodes", best.certainty, report.nodes)
    })
}

/// Labels each cell with the score of the best turn that takes it.
pub fn score_marks(position: &Position, report: &Report) -> String {
    let move_format = MoveFormat::new(Flavour::Gogui, position);
    let (mut marks, mut labelled) = (String::new(), Vec::new());
    for line in &report.lines {
        for &played in line.turn() {
            if played != Move::Pass && !labelled.contains(&played) {
                labelled.push(played);
                marks += &format!("LABEL {} {}\n", move_format.format(played), label(line.score));
            }
        }
    }
    marks + &caption(move_format, report)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_fits_on_a_cell() {
        for score in (-40_000..=40_000).flat_map(|value| [Score::Centidiscs(value), Score::Points(value)]) {
            let label = label(score);
            let room = if label.starts_with('+') && !label.contains('.') { 3 } else { 4 };
            assert!(label.len() <= room, "{score:?}: {label}");
        }
        let scores = [Score::Centidiscs(-117), Score::Centidiscs(1180), Score::Points(999), Score::Points(-2400)];
        assert_eq!(scores.map(label), ["-1.2", "+12", "999", "-2k"]);
    }
}
