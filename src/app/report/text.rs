//! A report for the terminal.

use super::season::{Mistake, Report, Season};
use super::tables::{self, Table};
use crate::app::batch::columns;
use crate::base::Move;
use crate::render::text::{label, labelled_board};

pub fn report(report: &Report<'_>) -> String {
    let paragraphs = report.seasons.iter().flat_map(|season| paragraphs(&report.player, season));
    paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn paragraphs(player: &str, season: &Season<'_>) -> Vec<String> {
    let mut paragraphs = vec![format!("{player}: {}\n{}", tables::title(season), tables::legend(season.kind))];
    paragraphs.extend(tables::tables(season).iter().map(table));
    let (recurring, costliest) = (season.recurring(), season.costliest());
    let heading = "Recurring mistakes (? marks the move played, ! the best one)";
    paragraphs.push(if recurring.is_empty() { "No mistake recurs." } else { heading }.to_owned());
    paragraphs.extend(recurring.iter().map(|mistake| format!("{}\n{}", describe(mistake), board(mistake))));
    paragraphs.extend((!costliest.is_empty()).then(|| "Costliest single mistakes".to_owned()));
    paragraphs.extend(costliest.iter().map(describe));
    paragraphs
}

fn table(table: &Table) -> String {
    let heads = [table.title.as_str()].into_iter().chain(table.heads[1..].iter().copied()).map(str::to_owned).collect();
    columns::align(&[&[heads], table.rows.as_slice()].concat(), 0)
}

fn describe(mistake: &Mistake<'_>) -> String {
    format!("{}\n  {}", tables::headline(mistake), tables::details(mistake).join("\n  "))
}

fn board(mistake: &Mistake<'_>) -> String {
    let (turn, kind) = (mistake.turn, mistake.turn.before.kind());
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
    format!("  {}", labelled_board(&turn.before, |point| label(kind, point), draw).replace('\n', "\n  "))
}
