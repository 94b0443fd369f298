//! A report as one JSON object.

use std::collections::BTreeMap;

use serde::Serialize;

use super::lines::{self, OpeningLine, spell};
use super::player::PlayerGame;
use super::statistics::{BoardStats, Mistake, OpeningStats, Performance, PhaseStats, PlayerReport};
use super::theory::{Departure, TheoryStats};
use crate::analysis::{PlayerStats, Results, opening_name};
use crate::base::{Colour, round_to_hundredths};
use crate::notation::format_setup;
use crate::record::Field;

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct ReportJson<'a> {
    version: u32,
    player: &'a str,
    games: u32,
    boards: Vec<BoardJson<'a>>,
    filters: BTreeMap<&'static str, &'a str>,
}

#[derive(Serialize)]
struct BoardJson<'a> {
    rules: String,
    size: usize,
    all: PerformanceJson,
    black: PerformanceJson,
    white: PerformanceJson,
    openings: Vec<OpeningJson<'a>>,
    phases: Vec<PhaseJson>,
    recurring: Vec<MistakeJson<'a>>,
    costliest: Vec<MistakeJson<'a>>,
    tree: Vec<LineJson>,
    trouble: Vec<LineJson>,
    theory: Vec<TheoryJson>,
    departures: Vec<DepartureJson>,
}

#[derive(Serialize)]
struct ResultsJson {
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    percent: Option<f64>,
    mean_margin: Option<f64>,
}

#[derive(Serialize)]
struct LineJson {
    colour: String,
    depth: usize,
    number: usize,
    moves: String,
    path: String,
    name: Option<&'static str>,
    #[serde(flatten)]
    results: ResultsJson,
    opening_loss: f64,
    first_error: Option<usize>,
}

#[derive(Serialize)]
struct TheoryJson {
    colour: String,
    mean_number: f64,
    by_player: u32,
    by_opponent: u32,
    book_ended: u32,
}

#[derive(Serialize)]
struct DepartureJson {
    colour: String,
    path: String,
    name: Option<&'static str>,
    number: usize,
    #[serde(rename = "move")]
    played: String,
    book: String,
    #[serde(flatten)]
    results: ResultsJson,
    mean_loss: f64,
}

#[derive(Serialize)]
struct PerformanceJson {
    #[serde(flatten)]
    results: ResultsJson,
    #[serde(flatten)]
    moves: MovesJson,
}

#[derive(Serialize)]
struct MovesJson {
    mean_loss: Option<f64>,
    #[serde(flatten)]
    stats: PlayerStats,
}

#[derive(Serialize)]
struct OpeningJson<'a> {
    name: &'a str,
    colour: String,
    #[serde(flatten)]
    performance: PerformanceJson,
}

#[derive(Serialize)]
struct PhaseJson {
    name: String,
    first: usize,
    last: Option<usize>,
    #[serde(flatten)]
    moves: MovesJson,
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    board: String,
    path: String,
    number: usize,
    colour: String,
    #[serde(rename = "move")]
    played: String,
    best: String,
    mark: &'static str,
    mean_loss: f64,
    times: usize,
    reached: usize,
    games: Vec<GameJson<'a>>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    file: &'a str,
    game: usize,
    opponent: Option<&'a str>,
    date: Option<&'a str>,
}

impl<'a> ReportJson<'a> {
    pub fn new(report: &'a PlayerReport<'_>) -> ReportJson<'a> {
        ReportJson {
            version: VERSION,
            player: &report.player,
            games: report.boards.iter().map(|stats| stats.all.results.games).sum(),
            boards: report.boards.iter().map(board).collect(),
            filters: report.filters.iter().copied().collect(),
        }
    }
}

fn board<'a>(stats: &'a BoardStats<'_>) -> BoardJson<'a> {
    let [black, white] = Colour::BOTH.map(|colour| performance(&stats.colours[colour.index()]));
    let opening = |opening: &'a OpeningStats| OpeningJson {
        name: &opening.name,
        colour: opening.colour.to_string(),
        performance: performance(&opening.performance),
    };
    let phase = |phase: &PhaseStats| PhaseJson {
        name: phase.name.to_lowercase(),
        first: phase.first,
        last: phase.last,
        moves: moves(phase.stats),
    };
    let (mut tree, mut trouble) = (Vec::new(), Vec::new());
    for (colour, games) in Colour::BOTH.into_iter().zip(&stats.game_openings) {
        let lines = lines::tree(games);
        tree.extend(lines.iter().map(|each| line(colour, each)));
        trouble.extend(lines::trouble(&lines, games).into_iter().map(|each| line(colour, each)));
    }
    BoardJson {
        rules: stats.kind.to_string(),
        size: stats.size,
        all: performance(&stats.all),
        black,
        white,
        openings: stats.openings().into_iter().map(opening).collect(),
        phases: stats.phases.iter().map(phase).collect(),
        recurring: stats.recurring().iter().map(mistake).collect(),
        costliest: stats.costliest().iter().map(mistake).collect(),
        tree,
        trouble,
        theory: Colour::BOTH.into_iter().filter_map(|colour| theory(colour, &stats.theory[colour.index()])).collect(),
        departures: stats.theory.iter().flat_map(TheoryStats::departures).map(departure).collect(),
    }
}

fn line(colour: Colour, line: &OpeningLine) -> LineJson {
    LineJson {
        colour: colour.to_string(),
        depth: line.depth,
        number: line.number,
        moves: spell(&line.path, line.coordinates, line.inherited, " "),
        path: spell(&line.path, line.coordinates, 0, " "),
        name: line.name(),
        results: results(line.results),
        opening_loss: round_to_hundredths(line.loss_per_game()),
        first_error: line.first_error,
    }
}

fn theory(colour: Colour, theory: &TheoryStats<'_>) -> Option<TheoryJson> {
    let TheoryStats { by_player, by_opponent, book_ended, .. } = *theory;
    let mean_number = round_to_hundredths(theory.mean_number()?);
    Some(TheoryJson { colour: colour.to_string(), mean_number, by_player, by_opponent, book_ended })
}

fn departure(departure: &Departure<'_>) -> DepartureJson {
    let (before, turn) = (departure.game_before(), &departure.turn);
    DepartureJson {
        colour: turn.colour.to_string(),
        path: spell(&before, turn.coordinates, 0, " "),
        name: opening_name(&before),
        number: turn.number,
        played: turn.name(&turn.played),
        book: turn.name(&departure.book),
        results: results(departure.results),
        mean_loss: round_to_hundredths(departure.mean_loss()),
    }
}

fn performance(performance: &Performance) -> PerformanceJson {
    PerformanceJson { results: results(performance.results), moves: moves(performance.stats) }
}

fn results(results: Results) -> ResultsJson {
    ResultsJson {
        games: results.games,
        wins: results.wins,
        draws: results.draws,
        losses: results.losses,
        percent: results.percent().map(round_to_hundredths),
        mean_margin: results.mean_margin().map(round_to_hundredths),
    }
}

fn moves(stats: PlayerStats) -> MovesJson {
    MovesJson {
        mean_loss: stats.mean_loss().map(round_to_hundredths),
        stats: PlayerStats { loss: round_to_hundredths(stats.loss), ..stats },
    }
}

fn mistake<'a>(mistake: &Mistake<'a>) -> MistakeJson<'a> {
    let game = |game: &&'a PlayerGame| GameJson {
        file: &game.source.file,
        game: game.source.number,
        opponent: game.opponent(),
        date: game.record.info.get(Field::Date),
    };
    let turn = mistake.turn;
    MistakeJson {
        board: format_setup(&turn.before),
        path: mistake.path(),
        number: turn.number,
        colour: turn.colour.to_string(),
        played: turn.name(&turn.played),
        best: turn.name(turn.best_moves()),
        mark: mistake.mark.name(),
        mean_loss: round_to_hundredths(mistake.mean_loss),
        times: mistake.games.len(),
        reached: mistake.reached,
        games: mistake.games.iter().map(game).collect(),
    }
}
