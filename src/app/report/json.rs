//! A report as one JSON object.

use serde::Serialize;

use super::player::PlayerGame;
use super::statistics::{BoardStats, Mistake, OpeningStats, Performance, PhaseStats, PlayerReport};
use crate::analysis::PlayerStats;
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
}

#[derive(Serialize)]
struct PerformanceJson {
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    percent: Option<f64>,
    mean_margin: Option<f64>,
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
    }
}

fn performance(&Performance { results, stats }: &Performance) -> PerformanceJson {
    PerformanceJson {
        games: results.games,
        wins: results.wins,
        draws: results.draws,
        losses: results.losses,
        percent: results.percent().map(round_to_hundredths),
        mean_margin: results.mean_margin().map(round_to_hundredths),
        moves: moves(stats),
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
