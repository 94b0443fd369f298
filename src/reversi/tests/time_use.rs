use std::time::Duration;

use super::{Harness, after, played_to};
use crate::reversi::{Player, Position};
use crate::search::{Limits, Report, SearchContext, StopToken, TimeBudget, TimeManager};
use crate::system::Clock;

const TIME: Duration = Duration::from_millis(300);

fn timed(limits: Limits, work: impl FnOnce(&Player, &mut SearchContext<'_>) -> Report) -> Report {
    let time_manager = &TimeManager::new(limits, StopToken::default(), &Clock::stepping(Duration::from_millis(1)));
    let mut harness = Harness::new();
    harness.run(limits, |player, SearchContext { settings, table, workers, random, progress, .. }| {
        work(player, &mut SearchContext { settings, table, workers, time_manager, random, progress })
    })
}

fn time_of_move(position: Position, limits: Limits) -> Duration {
    timed(limits, |player, context| player.choose(&position, context)).elapsed
}

/// A midgame position in which the best move leads by at least ten discs.
fn easy_position() -> Position {
    let has_lead = |position: &Position| {
        let lines = Harness::new().run(Limits::depth(12), |player, context| player.analyze(position, 2, context)).lines;
        lines.len() == 2 && lines[0].score.centidiscs() - lines[1].score.centidiscs() >= 1000
    };
    (0..).map(|seed| played_to(8, 44, &mut fastrand::Rng::with_seed(seed))).find(has_lead).unwrap()
}

#[test]
fn an_easy_move_takes_part_of_its_time_and_a_close_one_all() {
    assert!((TIME / 2..TIME).contains(&time_of_move(easy_position(), Limits::movetime(TIME))));
    // After f5 d6, several moves are about equally good, so none is an easy move.
    assert!(time_of_move(after(8, "f5 d6"), Limits::movetime(TIME)) >= TIME);
}

#[test]
fn an_easy_move_takes_less_when_saved_time_stays_on_the_clock() {
    let time = Some(TimeBudget { target: TIME, maximum: 3 * TIME });
    assert!(time_of_move(easy_position(), Limits { time, ..Limits::default() }) < TIME / 3);
}

#[test]
fn an_opening_move_takes_half_of_a_movetime_on_every_size() {
    for size in (6..=20).step_by(2) {
        let start = Position::new(size).unwrap();
        let position = start.after(start.legal_moves()[0]).unwrap();
        assert!(time_of_move(position, Limits::movetime(TIME)) >= TIME / 2, "{size}");
    }
}

#[test]
fn an_analysis_or_a_search_with_another_limit_is_not_cut_short() {
    let (position, limits) = (easy_position(), Limits::movetime(TIME));
    assert!(timed(limits, |player, context| player.analyze(&position, 1, context)).elapsed >= TIME);
    for limits in [Limits { depth: Some(40), ..limits }, Limits { nodes: Some(u64::MAX), ..limits }] {
        assert!(time_of_move(position, limits) >= TIME);
    }
}
