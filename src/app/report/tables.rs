//! The tables and sentences that the text and the page share.

use super::player::Appearance;
use super::season::{Mistake, Performance, Season};
use crate::analysis::Tally;
use crate::base::{Colour, GameKind, printable};
use crate::record::Field;

/// How many of the games with a recurring mistake are named.
const MOST_GAMES: usize = 5;
const NOTHING: &str = "-";

/// The first column names the row, and the others are numbers.
pub struct Table {
    pub title: String,
    pub heads: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

pub fn title(season: &Season<'_>) -> String {
    let games = season.all.results.games;
    format!(
        "{} {size}×{size}, {games} game{}",
        season.kind.title(),
        if games == 1 { "" } else { "s" },
        size = season.size
    )
}

pub fn legend(kind: GameKind) -> String {
    format!("A loss is how far a move falls short of the best one, in {}.", Tally::unit(kind))
}

pub fn tables(season: &Season<'_>) -> Vec<Table> {
    let colours = Colour::BOTH.map(|colour| (colour.title(), &season.colours[colour.index()]));
    let mut tables =
        vec![results(season, "Results".to_owned(), colours.into_iter().chain([("All", &season.all)])), phases(season)];
    for colour in Colour::BOTH {
        let openings = season.openings().into_iter().filter(|opening| opening.colour == colour);
        let rows = openings.map(|opening| (opening.name.as_str(), &opening.performance));
        tables.push(results(season, format!("Openings as {}", colour.title()), rows));
    }
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn results<'a>(season: &Season<'_>, title: String, rows: impl Iterator<Item = (&'a str, &'a Performance)>) -> Table {
    let has_margin = season.kind == GameKind::Reversi;
    let row = |(name, Performance { results, tally }): (&str, &Performance)| {
        let mut row = vec![name.to_owned()];
        row.extend([results.games, results.wins, results.draws, results.losses].map(|count| count.to_string()));
        row.push(results.percent().map_or(NOTHING.to_owned(), |percent| format!("{percent:.0}%")));
        row.extend(
            has_margin.then(|| results.mean_margin().map_or(NOTHING.to_owned(), |margin| format!("{margin:+.1}"))),
        );
        row.push(loss_a_move(tally));
        row
    };
    let heads = ["", "Games", "Won", "Drawn", "Lost", "Score"].into_iter().chain(has_margin.then_some("Discs"));
    let rows = rows.filter(|(_, performance)| performance.results.games > 0);
    Table { title, heads: heads.chain(["Loss a move"]).collect(), rows: rows.map(row).collect() }
}

fn phases(season: &Season<'_>) -> Table {
    let rows = season.phases.iter().filter(|phase| phase.tally.moves > 0).map(|phase| {
        let (tally, span) = (&phase.tally, phase.last.map_or("+".to_owned(), |last| format!("-{last}")));
        let mut row =
            vec![format!("{} ({}{span})", phase.name, phase.first), tally.moves.to_string(), loss_a_move(tally)];
        row.push(format!("{:.0}%", 100.0 * tally.best_moves as f64 / tally.moves as f64));
        row.extend([tally.inaccuracies, tally.mistakes, tally.blunders].map(|count| count.to_string()));
        row
    });
    let heads = vec!["", "Moves", "Loss a move", "Best", "Inaccuracies", "Mistakes", "Blunders"];
    Table { title: "Loss by phase".to_owned(), heads, rows: rows.collect() }
}

fn loss_a_move(tally: &Tally) -> String {
    tally.mean_loss().map_or(NOTHING.to_owned(), |loss| format!("{loss:.2}"))
}

/// `Move 7: Black played g2 (-9.5) instead of c5 (+1.0).`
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

/// What it cost, how the position arose, and a line for each game.
pub fn details(mistake: &Mistake<'_>) -> Vec<String> {
    let (loss, unit) = (mistake.mean_loss, Tally::unit(mistake.turn.before.kind()));
    let mut lines = vec![match mistake.games.len() {
        1 => format!("It lost {loss:.1} {unit}."),
        times => format!("Played {times} times out of {}, losing {loss:.1} {unit} on average.", mistake.reached),
    }];
    lines.extend(
        (mistake.games.len() > 1 && mistake.turn.plies.start > 0).then(|| format!("After {}.", mistake.path())),
    );
    lines.extend(mistake.games.iter().take(MOST_GAMES).map(|game| reference(game)));
    lines.extend((mistake.games.len() > MOST_GAMES).then(|| format!("and {} more", mistake.games.len() - MOST_GAMES)));
    lines
}

fn reference(game: &Appearance) -> String {
    let mut parts = vec![game.source.file.clone(), format!("game {}", game.source.number)];
    parts.extend(game.opponent().map(|name| format!("against {name}")));
    parts.extend(game.record.info.get(Field::Date).map(str::to_owned));
    printable(&parts.join(", ")).into_owned()
}
