//! A report for the terminal.

use super::line_tables;
use super::statistics::{BoardStats, Mistake, PlayerReport};
use super::tables::{self, StatsTable};
use crate::app::batch::columns;
use crate::base::Move;
use crate::render::text::labelled_board;

pub fn report(report: &PlayerReport<'_>) -> String {
    let paragraphs = report.boards.iter().flat_map(|stats| paragraphs(report, stats));
    paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn paragraphs(report: &PlayerReport<'_>, stats: &BoardStats<'_>) -> Vec<String> {
    let mut paragraphs = vec![format!("{}: {}\n{}", report.player, tables::title(stats), tables::legend(stats.kind))];
    paragraphs.extend(tables::filters(report));
    paragraphs.extend(tables::tables(stats).iter().chain(&line_tables::tables(stats)).map(table));
    let (recurring, costliest) = (stats.recurring(), stats.costliest());
    let heading = "Recurring mistakes (? marks the move played, ! the best one)";
    paragraphs.push(if recurring.is_empty() { "No mistake recurs." } else { heading }.to_owned());
    paragraphs.extend(recurring.iter().map(|mistake| format!("{}\n{}", describe(mistake), board(mistake))));
    paragraphs.extend((!costliest.is_empty()).then(|| "Costliest single mistakes".to_owned()));
    paragraphs.extend(costliest.iter().map(describe));
    paragraphs
}

fn table(table: &StatsTable) -> String {
    let headers =
        [table.title.as_str()].into_iter().chain(table.headers[1..].iter().copied()).map(str::to_owned).collect();
    let rows = columns::align(&[&[headers], table.rows.as_slice()].concat(), 0);
    if table.note.is_empty() { rows } else { format!("{rows}\n{}", table.note) }
}

fn describe(mistake: &Mistake<'_>) -> String {
    format!("{}\n  {}", tables::headline(mistake), tables::details(mistake).join("\n  "))
}

fn board(mistake: &Mistake<'_>) -> String {
    let (turn, notation) = (mistake.turn, mistake.turn.coordinates.on(&mistake.turn.before));
    let draw = |point, symbol: char| {
        let is_in = |moves: &[Move]| moves.iter().any(|played| played.point() == Some(point));
        String::from(if is_in(turn.best_moves()) {
            '!'
        } else if is_in(&turn.played) {
            '?'
        } else {
            symbol
        })
    };
    format!("  {}", labelled_board(&turn.before, |point| notation.labels(point), draw).replace('\n', "\n  "))
}
