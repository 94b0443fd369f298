//! Commands that judge the moves of a game.

use serde::Serialize;

use super::json::{format_each, json};
use crate::analysis::{Effort, Mark, PlayerStats, Review, Reviewer, Theory, Turn, prescribed_moves};
use crate::base::{Colour, Move, round_to_hundredths};
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::protocol::vertex::MoveFormat;
use crate::search::StopToken;
use crate::session::Session;

/// The most moves in a reply's `pv`.
const MAX_PV_LENGTH: usize = 10;

/// The last line of the reply to `review`. A review's HTML page holds the same JSON.
#[derive(Serialize)]
pub struct ReviewReply {
    /// Black's lead before the first turn.
    lead: f64,
    /// Whether `lead` is exact.
    proved: bool,
    turns: Vec<TurnReply>,
    summary: SummaryReply,
}

/// One turn of a review. protocol.md defines the keys.
#[derive(Serialize)]
struct TurnReply {
    /// The number of discs or stones played from the start up to the end of this turn.
    stones: usize,
    played: Vec<String>,
    best: Vec<String>,
    pv: Vec<String>,
    loss: String,
    mark: Option<&'static str>,
    theory: Option<&'static str>,
    notable: bool,
    turning_point: bool,
    lead: f64,
    proved: bool,
    text: String,
}

/// The reply to `review_turn`.
#[derive(Serialize)]
struct LastTurnReply {
    #[serde(flatten)]
    turn: TurnReply,
    reply: Vec<String>,
    reason: String,
}

#[derive(Serialize)]
struct SummaryReply {
    black: PlayerStats,
    white: PlayerStats,
    conclusion: String,
}

/// The line that `review` streams as soon as a turn has been judged.
#[derive(Serialize)]
struct ProgressLine {
    stones: usize,
    lead: f64,
    proved: bool,
}

impl ReviewReply {
    pub fn of(review: &Review<'_>, move_format: MoveFormat) -> ReviewReply {
        let exact = review.exact_from().map(|number| format!(" Scores are exact from move {number}."));
        let conclusion = review.turning_point_text() + &exact.unwrap_or_default();
        ReviewReply {
            lead: review.turns.first().map_or(0.0, |turn| round_to_hundredths(turn.black_lead(turn.best))),
            proved: review.turns.first().is_some_and(|turn| turn.best.is_exact),
            turns: review.turns.iter().map(|turn| TurnReply::of(review, turn, move_format)).collect(),
            summary: SummaryReply {
                black: review.stats(Colour::Black),
                white: review.stats(Colour::White),
                conclusion,
            },
        }
    }
}

impl TurnReply {
    fn of(review: &Review<'_>, turn: &Turn, move_format: MoveFormat) -> TurnReply {
        let better = turn.better.as_ref().filter(|_| !turn.loss_text().is_empty());
        let pv: &[Move] = better.map_or(&[], |line| &line.moves[..line.moves.len().min(MAX_PV_LENGTH)]);
        let turning_point = review.turning_point == Some(turn.number);
        TurnReply {
            stones: review.record.game.start().empties() - turn.after.empties(),
            played: format_each(move_format, &turn.played),
            best: format_each(move_format, better.map_or(&[], |line| line.turn())),
            pv: format_each(move_format, pv),
            loss: turn.loss_text(),
            mark: turn.mark().map(Mark::name),
            theory: turn.theory.map(Theory::name),
            notable: turn.is_error() || turning_point,
            turning_point,
            lead: round_to_hundredths(turn.black_lead(turn.score)),
            proved: turn.score.is_exact,
            text: review.describe(turn),
        }
    }
}

/// A reviewer whose searches keep to the session's limits, but for cheap solves, so that a client knows how long
/// it will wait.
fn reviewer<'a>(session: &'a mut Session, stop: &'a StopToken) -> Reviewer<'a> {
    let effort = Effort::per_search(session.options().limits());
    Reviewer { engine: session.engine_mut(), effort, stop }
}

fn require_moves(call: &Call<'_, '_>) -> Result<(), Failure> {
    let first = call.session.game().placed().next();
    first.map(drop).ok_or_else(|| Failure::new("cannot score", "no move has been played"))
}

pub fn review(call: &mut Call<'_, '_>) -> Reply {
    require_moves(call)?;
    let record = call.session.record();
    let given = call.words().first().map(|word| call::number(word, 0..=1000)).transpose()?;
    let prescribed = given.map_or_else(|| prescribed_moves(&record), |count| count as usize);
    let mut show = |turn: &Turn| {
        let stones = record.game.start().empties() - turn.after.empties();
        let lead = round_to_hundredths(turn.black_lead(turn.score));
        let progress = json(&ProgressLine { stones, lead, proved: turn.score.is_exact });
        progress.iter().for_each(|line| call.output.stream(call.request.id, line));
    };
    let turns = reviewer(call.session, &call.interrupts.stop).game(&record.game, prescribed, &mut show)?;
    json(&ReviewReply::of(&Review::new(&record, 1, turns).in_coordinates(call.coordinates()), call.move_format()))
}

pub fn review_turn(call: &mut Call<'_, '_>) -> Reply {
    require_moves(call)?;
    let record = call.session.record();
    let turn = reviewer(call.session, &call.interrupts.stop).last_turn(&record.game, prescribed_moves(&record))?;
    let turn = turn.ok_or_else(|| Failure::new("stopped", "the turn was not judged"))?;
    // A turning point can be found only in a review of the whole game.
    let review =
        Review { turning_point: None, ..Review::new(&record, 1, vec![turn.in_coordinates(call.coordinates())]) };
    let (turn, move_format) = (&review.turns[0], call.move_format());
    json(&LastTurnReply {
        turn: TurnReply::of(&review, turn, move_format),
        reply: format_each(move_format, turn.reply()),
        reason: turn.reason(),
    })
}
