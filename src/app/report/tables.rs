//! The tables and sentences that a report's text and HTML forms share.

use super::player::PlayerGame;
use super::statistics::{BoardStats, Mistake, Performance, PlayerReport};
use crate::analysis::{PlayerStats, Results};
use crate::base::{Colour, GameKind, printable};
use crate::record::Field;

/// The most games that are listed under a recurring mistake.
const MAX_GAMES: usize = 5;
/// Fills a cell that has no value.
pub const NO_VALUE: &str = "-";

/// Formatted statistics. The first column holds the rows' names, which leading spaces may indent, and the other
/// columns hold numbers or moves.
pub struct StatsTable {
    pub title: String,
    pub headers: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// Shown under the table, unless it is empty.
    pub note: String,
}

/// Says which filters picked the games, if any did.
pub fn filters(report: &PlayerReport<'_>) -> Option<String> {
    let filters: Vec<String> = report.filters.iter().map(|(key, value)| format!("{key} {value}")).collect();
    (!filters.is_empty()).then(|| printable(&format!("Only games with {}.", filters.join(", "))).into_owned())
}

/// The share of the points.
pub fn score(results: &Results) -> String {
    results.percent().map_or(NO_VALUE.to_owned(), |percent| format!("{percent:.0}%"))
}

pub fn title(stats: &BoardStats<'_>) -> String {
    let games = stats.all.results.games;
    format!(
        "{} {size}×{size}, {games} game{}",
        stats.kind.title(),
        if games == 1 { "" } else { "s" },
        size = stats.size
    )
}

pub fn legend(kind: GameKind) -> String {
    format!("A loss is how far a move falls short of the best one, in {}.", PlayerStats::unit(kind))
}

pub fn tables(stats: &BoardStats<'_>) -> Vec<StatsTable> {
    let colours = Colour::BOTH.map(|colour| (colour.title(), &stats.colours[colour.index()]));
    let mut tables =
        vec![results(stats, "Results".to_owned(), colours.into_iter().chain([("All", &stats.all)])), phases(stats)];
    for colour in Colour::BOTH {
        let openings = stats.openings().into_iter().filter(|opening| opening.colour == colour);
        let rows = openings.map(|opening| (opening.name.as_str(), &opening.performance));
        tables.push(results(stats, format!("Openings as {}", colour.title()), rows));
    }
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn results<'a>(
    stats: &BoardStats<'_>,
    title: String,
    rows: impl Iterator<Item = (&'a str, &'a Performance)>,
) -> StatsTable {
    let has_margin = stats.kind == GameKind::Reversi;
    let row = |(name, Performance { results, stats }): (&str, &Performance)| {
        let mut row = vec![name.to_owned()];
        row.extend([results.games, results.wins, results.draws, results.losses].map(|count| count.to_string()));
        row.push(score(results));
        row.extend(
            has_margin.then(|| results.mean_margin().map_or(NO_VALUE.to_owned(), |margin| format!("{margin:+.1}"))),
        );
        row.push(loss_per_move(stats));
        row
    };
    let headers = ["", "Games", "Won", "Drawn", "Lost", "Score"].into_iter().chain(has_margin.then_some("Discs"));
    let rows = rows.filter(|(_, performance)| performance.results.games > 0);
    StatsTable {
        title,
        headers: headers.chain(["Loss a move"]).collect(),
        rows: rows.map(row).collect(),
        note: String::new(),
    }
}

fn phases(stats: &BoardStats<'_>) -> StatsTable {
    let rows = stats.phases.iter().filter(|phase| phase.stats.moves > 0).map(|phase| {
        let (stats, span) = (&phase.stats, phase.last.map_or("+".to_owned(), |last| format!("-{last}")));
        let mut row =
            vec![format!("{} ({}{span})", phase.name, phase.first), stats.moves.to_string(), loss_per_move(stats)];
        row.push(format!("{:.0}%", 100.0 * stats.best_moves as f64 / stats.moves as f64));
        row.extend([stats.inaccuracies, stats.mistakes, stats.blunders].map(|count| count.to_string()));
        row
    });
    let headers = vec!["", "Moves", "Loss a move", "Best", "Inaccuracies", "Mistakes", "Blunders"];
    StatsTable { title: "Loss by phase".to_owned(), headers, rows: rows.collect(), note: String::new() }
}

fn loss_per_move(stats: &PlayerStats) -> String {
    stats.mean_loss().map_or(NO_VALUE.to_owned(), |loss| format!("{loss:.2}"))
}

/// A mistake's first line, such as `Move 7: Black played g2 (-9.5) instead of c5 (+1.0).`
pub fn headline(mistake: &Mistake<'_>) -> String {
    let turn = mistake.turn;
    let (played, best) = (turn.name(&turn.played), turn.name(turn.best_moves()));
    format!(
        "Move {}: {} played {played} ({}) instead of {best} ({}).",
        turn.number,
        turn.colour.title(),
        turn.score,
        turn.best
    )
}

/// The lines under a mistake's headline: its loss, the moves that led to it, and the games in which it was made.
pub fn details(mistake: &Mistake<'_>) -> Vec<String> {
    let (loss, unit) = (mistake.mean_loss, PlayerStats::unit(mistake.turn.before.kind()));
    let mut lines = vec![match mistake.games.len() {
        1 => format!("It lost {loss:.1} {unit}."),
        times => format!("Played {times} times out of {}, losing {loss:.1} {unit} on average.", mistake.reached),
    }];
    lines.extend(
        (mistake.games.len() > 1 && mistake.turn.plies.start > 0).then(|| format!("After {}.", mistake.path())),
    );
    lines.extend(mistake.games.iter().take(MAX_GAMES).map(|game| reference(game)));
    lines.extend((mistake.games.len() > MAX_GAMES).then(|| format!("and {} more", mistake.games.len() - MAX_GAMES)));
    lines
}

fn reference(game: &PlayerGame) -> String {
    let mut parts = vec![game.source.file.clone(), format!("game {}", game.source.number)];
    parts.extend(game.opponent().map(|name| format!("against {name}")));
    parts.extend(game.record.info.get(Field::Date).map(str::to_owned));
    printable(&parts.join(", ")).into_owned()
}
