//! Tests of time management, on a fake clock that advances by `STEP` each time that it is read.

use std::time::Duration;

use super::{Options, SearchHooks, Session};
use crate::base::{Colour, GameKind};
use crate::engine::{Engine, Overtime, TimeControl};
use crate::game::Game;
use crate::search::StopToken;
use crate::system::Clock;

const STEP: Duration = Duration::from_millis(2);

fn session(game: Game, mut options: Options) -> Session {
    options.settings.book = false;
    let mut engine = Engine::new(options.settings);
    engine.clock = Clock::stepping(STEP);
    Session::new(game, engine, options)
}

/// Options that keep a search from ending early on an obvious move. Any node limit has that effect.
fn without_early_stop() -> Options {
    Options { nodes: u64::MAX, ..Options::default() }
}

fn time_of_a_move(session: &mut Session) -> Duration {
    let stopwatch = session.engine.clock.start();
    session.generate(None, 2, SearchHooks { stop: &StopToken::default(), progress: &mut |_| {} }).unwrap();
    stopwatch.elapsed()
}

#[test]
fn a_movetime_is_used_and_overrun_by_no_more_than_a_few_polls() {
    let movetime = Duration::from_millis(300);
    for (kind, size, moves) in
        [(GameKind::Reversi, 8, "f5 d6"), (GameKind::Reversi, 20, ""), (GameKind::Connect6, 19, "J9")]
    {
        let mut game = Game::new(kind, size).unwrap();
        game.play_text(moves).unwrap();
        let spent = time_of_a_move(&mut session(game, Options { movetime: Some(movetime), ..without_early_stop() }));
        assert!((movetime..movetime + 10 * STEP).contains(&spent), "{kind} {size}: {spent:?}");
    }
}

#[test]
fn overtime_is_mostly_used_and_never_overrun() {
    let period = Duration::from_secs(2);
    let options = Options { margin: Duration::from_millis(200), ..without_early_stop() };
    let mut session = session(Game::new(GameKind::Reversi, 8).unwrap(), options);
    session.set_time_control(Some(TimeControl { main: Duration::ZERO, overtime: Some(Overtime { period, moves: 1 }) }));
    for _ in 0..3 {
        let spent = time_of_a_move(&mut session);
        assert!((period * 3 / 5..period).contains(&spent), "{spent:?}");
    }
}

#[test]
fn lag_does_not_add_up_to_a_loss_on_time() {
    let (main, lag) = (Duration::from_secs(20), Duration::from_millis(10));
    let mut session = session(Game::new(GameKind::Reversi, 20).unwrap(), Options::default());
    session.set_time_control(Some(TimeControl { main, overtime: None }));
    let (mut spent, mut random) = (Duration::ZERO, fastrand::Rng::with_seed(1));
    while let Some(side) = session.game().turn() {
        if side == Colour::Black {
            spent += time_of_a_move(&mut session) + lag;
        } else {
            session.play(None, &[random.choice(session.game().legal_moves()).unwrap()]).unwrap();
        }
    }
    assert!((main / 4..main).contains(&spent), "{spent:?}");
}
