//! Commands that judge the moves of a game.

use serde::Serialize;

use super::{hundredths, json, spelt};
use crate::analysis::{Effort, Mark, Review, Reviewer, Tally, Theory, Turn, prescribed_moves};
use crate::base::{Colour, Move};
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::protocol::vertex::Spelling;
use crate::search::StopToken;
use crate::session::Session;

/// How much of a better line is given.
const LINE_LENGTH: usize = 10;

/// A review as the front end takes it.
#[derive(Serialize)]
pub struct Findings {
    /// Black's, at the start.
    lead: f64,
    turns: Vec<Judgement>,
    summary: Summary,
}

#[derive(Serialize)]
struct Judgement {
    /// How many discs or stones have been played after the turn.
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
    text: String,
}

#[derive(Serialize)]
struct Summary {
    black: Tally,
    white: Tally,
    conclusion: String,
}

#[derive(Serialize)]
struct Progress {
    stones: usize,
    lead: f64,
}

impl Findings {
    pub fn of(review: &Review<'_>, spelling: Spelling) -> Findings {
        let exact = review.exact_from().map(|number| format!(" Scores are exact from move {number}."));
        let conclusion = review.turning_point_text() + &exact.unwrap_or_default();
        Findings {
            lead: review.turns.first().map_or(0.0, |turn| hundredths(turn.black_lead(turn.best))),
            turns: review.turns.iter().map(|turn| Judgement::of(review, turn, spelling)).collect(),
            summary: Summary { black: review.tally(Colour::Black), white: review.tally(Colour::White), conclusion },
        }
    }
}

impl Judgement {
    fn of(review: &Review<'_>, turn: &Turn, spelling: Spelling) -> Judgement {
        let better = turn.better.as_ref().filter(|_| !turn.loss_text().is_empty());
        let pv: &[Move] = better.map_or(&[], |line| &line.moves[..line.moves.len().min(LINE_LENGTH)]);
        let turning_point = review.turning_point == Some(turn.number);
        Judgement {
            stones: review.record.game.start().empties() - turn.after.empties(),
            played: spelt(spelling, &turn.played),
            best: spelt(spelling, better.map_or(&[], |line| line.turn())),
            pv: spelt(spelling, pv),
            loss: turn.loss_text(),
            mark: turn.mark().map(Mark::name),
            theory: turn.theory.map(Theory::name),
            notable: turn.mark().is_some() || turn.missed_win() || turn.allowed_win() || turning_point,
            turning_point,
            lead: hundredths(turn.black_lead(turn.score)),
            text: review.describe(turn),
        }
    }
}

/// Every search is held to the options' limits, so that a client knows how long it will wait.
fn reviewer<'a>(session: &'a mut Session, stop: &'a StopToken) -> Reviewer<'a> {
    let effort = Effort { limits: session.options().limits(), game_time: None, exact_empties: 0 };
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
        let progress = json(&Progress { stones, lead: hundredths(turn.black_lead(turn.score)) });
        progress.iter().for_each(|line| call.output.stream(call.request.id, line));
    };
    let turns = reviewer(call.session, &call.interrupts.stop).game(&record.game, prescribed, &mut show)?;
    json(&Findings::of(&Review::new(&record, 1, turns), call.spelling()))
}

pub fn review_turn(call: &mut Call<'_, '_>) -> Reply {
    require_moves(call)?;
    let record = call.session.record();
    let turn = reviewer(call.session, &call.interrupts.stop).last_turn(&record.game, prescribed_moves(&record))?;
    let turn = turn.ok_or_else(|| Failure::new("stopped", "the turn was not judged"))?;
    // One turn cannot tell where a game turned.
    let review = Review { turning_point: None, ..Review::new(&record, 1, vec![turn]) };
    json(&Judgement::of(&review, &review.turns[0], call.spelling()))
}
