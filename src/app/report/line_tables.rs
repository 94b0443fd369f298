//! The tables of a report's opening trees, of where the player leaves theory, and of the lines that go wrong.

use std::cmp::Reverse;

use super::lines::{self, OpeningLine, spell};
use super::statistics::BoardStats;
use super::tables::{NO_VALUE, StatsTable, score};
use super::theory::Departure;
use crate::analysis::opening_name;
use crate::base::{Colour, GameKind};
use crate::game::Game;
use crate::notation::Coordinates;

/// The most rows of a tree. The JSON has them all.
const MAX_TREE_ROWS: usize = 30;
/// The most departures from theory that are listed for each colour.
const MAX_DEPARTURES: usize = 8;
const LINE_HEADERS: [&str; 5] = ["", "Games", "Score", "Opening loss", "First error"];

pub fn tables(stats: &BoardStats<'_>) -> Vec<StatsTable> {
    let trees = Colour::BOTH.map(|colour| lines::tree(&stats.game_openings[colour.index()]));
    let mut tables = Vec::from(Colour::BOTH.map(|colour| tree(stats, colour, &trees[colour.index()])));
    tables.extend(Colour::BOTH.map(|colour| trouble(stats, colour, &trees[colour.index()])));
    tables.extend(Colour::BOTH.map(|colour| departures(stats, colour)));
    tables.push(theory(stats));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// As in a transcript, and then the opening's name.
fn label(game: &Game, coordinates: Coordinates, skipped: usize, name: Option<&str>) -> String {
    let moves = spell(game, coordinates, skipped, if game.kind() == GameKind::Reversi { "" } else { " " });
    name.map_or(moves.clone(), |name| format!("{moves} {name}"))
}

fn line_row(name: String, line: &OpeningLine) -> Vec<String> {
    let first_error = line.first_error.map_or(NO_VALUE.to_owned(), |number| number.to_string());
    let loss = format!("{:.1}", line.loss_per_game());
    vec![name, line.results.games.to_string(), score(&line.results), loss, first_error]
}

fn tree(stats: &BoardStats<'_>, colour: Colour, tree: &[OpeningLine]) -> StatsTable {
    // A line has at least the games of its branches, so a threshold on games leaves a tree.
    let mut counts: Vec<u32> = tree.iter().map(|line| line.results.games).collect();
    counts.sort_by_key(|&count| Reverse(count));
    let least = counts.get(MAX_TREE_ROWS).map_or(2, |count| count + 1);
    let shown = tree.iter().filter(|line| line.results.games >= least || line.depth == 0);
    let row = |line: &OpeningLine| {
        let (indent, moves) =
            (" ".repeat(line.depth), label(&line.path, line.coordinates, line.inherited, line.new_name));
        line_row(format!("{indent}{}. {moves}", line.number), line)
    };
    let last = stats.phases[0].last.unwrap_or_default();
    let note = format!(
        "Lines of {least} or more games. The opening loss is what the player loses in a game's first {last} moves.\n\
         The first error is the median number of the first move that is an inaccuracy or worse."
    );
    let (title, rows) = (format!("Opening tree as {}", colour.title()), shown.map(row).collect());
    StatsTable { title, headers: LINE_HEADERS.to_vec(), rows, note }
}

fn trouble(stats: &BoardStats<'_>, colour: Colour, tree: &[OpeningLine]) -> StatsTable {
    let lines = lines::trouble(tree, &stats.game_openings[colour.index()]);
    StatsTable {
        title: format!("Lines that go wrong as {}", colour.title()),
        headers: LINE_HEADERS.to_vec(),
        rows: lines
            .into_iter()
            .map(|line| line_row(label(&line.path, line.coordinates, 0, line.name()), line))
            .collect(),
        note: String::new(),
    }
}

fn departures(stats: &BoardStats<'_>, colour: Colour) -> StatsTable {
    let row = |departure: &Departure<'_>| {
        let (before, turn) = (departure.game_before(), &departure.turn);
        vec![
            if before.history().is_empty() {
                "The start".to_owned()
            } else {
                label(&before, turn.coordinates, 0, opening_name(&before))
            },
            turn.number.to_string(),
            turn.name(&turn.played),
            turn.name(&departure.book),
            departure.results.games.to_string(),
            score(&departure.results),
            format!("{:.1}", departure.mean_loss()),
        ]
    };
    StatsTable {
        title: format!("Leaving theory as {}", colour.title()),
        headers: vec!["", "Move", "Played", "Book", "Games", "Score", "Loss"],
        rows: stats.theory[colour.index()].departures().into_iter().take(MAX_DEPARTURES).map(row).collect(),
        note: String::new(),
    }
}

fn theory(stats: &BoardStats<'_>) -> StatsTable {
    let row = |colour: Colour| {
        let theory = &stats.theory[colour.index()];
        let counts = [theory.by_player, theory.by_opponent, theory.book_ended].map(|count| count.to_string());
        let first = [format!("As {}", colour.title()), format!("{:.1}", theory.mean_number()?)];
        Some(first.into_iter().chain(counts).collect())
    };
    StatsTable {
        title: "Who leaves theory".to_owned(),
        headers: vec!["", "Mean move", "Player", "Opponent", "Book ends"],
        rows: Colour::BOTH.into_iter().filter_map(row).collect(),
        note: String::new(),
    }
}
