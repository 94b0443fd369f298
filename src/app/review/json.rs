//! A review as JSON Lines: an object for each move, then one for the game.

use serde::Serialize;

use crate::analysis::{Mark, PlayerStats, Review, Theory, Turn, opening_name};
use crate::app::batch::form::json_line;
use crate::base::{Colour, round_to_hundredths};
use crate::notation::format_setup;
use crate::record::Field;

const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename = "move")]
struct MoveRow<'a> {
    game: usize,
    number: usize,
    colour: String,
    player: Option<&'a str>,
    board: String,
    #[serde(rename = "move")]
    played: String,
    score: f64,
    best: String,
    best_score: f64,
    loss: f64,
    exact: bool,
    win_in: Option<i64>,
    best_win_in: Option<i64>,
    line: Option<String>,
    mark: Option<&'static str>,
    theory: Option<&'static str>,
    missed_win: bool,
    allowed_win: bool,
    turning_point: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "game")]
struct GameRow<'a> {
    version: u32,
    game: usize,
    rules: String,
    size: usize,
    black: PlayerTotals<'a>,
    white: PlayerTotals<'a>,
    result: Option<String>,
    opening: Option<&'static str>,
    turning_point: Option<usize>,
    exact_from: Option<usize>,
}

#[derive(Serialize)]
struct PlayerTotals<'a> {
    name: Option<&'a str>,
    #[serde(flatten)]
    stats: PlayerStats,
}

pub fn lines(review: &Review<'_>) -> anyhow::Result<String> {
    review.turns.iter().map(|turn| json_line(&move_row(review, turn))).chain([json_line(&game_row(review))]).collect()
}

fn move_row<'a>(review: &Review<'a>, turn: &Turn) -> MoveRow<'a> {
    MoveRow {
        game: review.number,
        number: turn.number,
        colour: turn.colour.to_string(),
        player: review.record.info.get(Field::player(turn.colour)),
        board: format_setup(&turn.before),
        played: turn.name(&turn.played),
        score: round_to_hundredths(turn.score.number()),
        best: turn.name(turn.best_moves()),
        best_score: round_to_hundredths(turn.best.number()),
        loss: round_to_hundredths(turn.loss()),
        exact: turn.is_exact(),
        win_in: turn.score.win_in(),
        best_win_in: turn.best.win_in(),
        line: turn.better.as_ref().map(|line| turn.name(&line.moves)),
        mark: turn.mark().map(Mark::name),
        theory: turn.theory.map(Theory::name),
        missed_win: turn.missed_win(),
        allowed_win: turn.allowed_win(),
        turning_point: review.turning_point == Some(turn.number),
    }
}

fn game_row<'a>(review: &Review<'a>) -> GameRow<'a> {
    let [black, white] = Colour::BOTH.map(|colour| {
        let stats = review.stats(colour);
        PlayerTotals {
            name: review.record.info.get(Field::player(colour)),
            stats: PlayerStats { loss: round_to_hundredths(stats.loss), ..stats },
        }
    });
    GameRow {
        version: VERSION,
        game: review.number,
        rules: review.kind().to_string(),
        size: review.record.game.size(),
        black,
        white,
        result: review.record.verdict().map(|verdict| verdict.to_string()),
        opening: opening_name(&review.record.game),
        turning_point: review.turning_point,
        exact_from: review.exact_from(),
    }
}
