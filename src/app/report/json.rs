//! A report as one JSON object.

use serde::Serialize;

use super::player::Appearance;
use super::season::{self, Report, Season};
use crate::analysis::Tally;
use crate::app::batch::form::rounded;
use crate::base::Colour;
use crate::notation::format_board;
use crate::record::Field;

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Document<'a> {
    version: u32,
    player: &'a str,
    games: u32,
    boards: Vec<Board<'a>>,
}

#[derive(Serialize)]
struct Board<'a> {
    rules: String,
    size: usize,
    all: Performance,
    black: Performance,
    white: Performance,
    openings: Vec<Opening<'a>>,
    phases: Vec<Phase>,
    recurring: Vec<Mistake<'a>>,
    costliest: Vec<Mistake<'a>>,
}

#[derive(Serialize)]
struct Performance {
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
    percent: Option<f64>,
    mean_margin: Option<f64>,
    #[serde(flatten)]
    moves: Moves,
}

#[derive(Serialize)]
struct Moves {
    mean_loss: Option<f64>,
    #[serde(flatten)]
    tally: Tally,
}

#[derive(Serialize)]
struct Opening<'a> {
    name: &'a str,
    colour: String,
    #[serde(flatten)]
    performance: Performance,
}

#[derive(Serialize)]
struct Phase {
    name: String,
    first: usize,
    last: Option<usize>,
    #[serde(flatten)]
    moves: Moves,
}

#[derive(Serialize)]
struct Mistake<'a> {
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
    games: Vec<Game<'a>>,
}

#[derive(Serialize)]
struct Game<'a> {
    file: &'a str,
    game: usize,
    opponent: Option<&'a str>,
    date: Option<&'a str>,
}

impl<'a> Document<'a> {
    pub fn new(report: &'a Report<'_>) -> Document<'a> {
        Document {
            version: VERSION,
            player: &report.player,
            games: report.seasons.iter().map(|season| season.all.results.games).sum(),
            boards: report.seasons.iter().map(board).collect(),
        }
    }
}

fn board<'a>(season: &'a Season<'_>) -> Board<'a> {
    let [black, white] = Colour::BOTH.map(|colour| performance(&season.colours[colour.index()]));
    let opening = |opening: &'a season::Opening| Opening {
        name: &opening.name,
        colour: opening.colour.to_string(),
        performance: performance(&opening.performance),
    };
    let phase = |phase: &season::Phase| Phase {
        name: phase.name.to_lowercase(),
        first: phase.first,
        last: phase.last,
        moves: moves(phase.tally),
    };
    Board {
        rules: season.kind.to_string(),
        size: season.size,
        all: performance(&season.all),
        black,
        white,
        openings: season.openings().into_iter().map(opening).collect(),
        phases: season.phases.iter().map(phase).collect(),
        recurring: season.recurring().iter().map(mistake).collect(),
        costliest: season.costliest().iter().map(mistake).collect(),
    }
}

fn performance(&season::Performance { results, tally }: &season::Performance) -> Performance {
    Performance {
        games: results.games,
        wins: results.wins,
        draws: results.draws,
        losses: results.losses,
        percent: results.percent().map(rounded),
        mean_margin: results.mean_margin().map(rounded),
        moves: moves(tally),
    }
}

fn moves(tally: Tally) -> Moves {
    Moves { mean_loss: tally.mean_loss().map(rounded), tally: Tally { loss: rounded(tally.loss), ..tally } }
}

fn mistake<'a>(mistake: &season::Mistake<'a>) -> Mistake<'a> {
    let game = |game: &&'a Appearance| Game {
        file: &game.source.file,
        game: game.source.number,
        opponent: game.opponent(),
        date: game.record.info.get(Field::Date),
    };
    let turn = mistake.turn;
    Mistake {
        board: format_board(&turn.before),
        path: mistake.path(),
        number: turn.number,
        colour: turn.colour.to_string(),
        played: turn.name(&turn.played),
        best: turn.name(turn.best_moves()),
        mark: mistake.mark.name(),
        mean_loss: rounded(mistake.mean_loss),
        times: mistake.games.len(),
        reached: mistake.reached,
        games: mistake.games.iter().map(game).collect(),
    }
}
