use std::time::Duration;

use super::*;
use crate::base::{GameKind, Move};
use crate::engine::Engine;
use crate::game::Game;
use crate::record;
use crate::search::{Limits, StopToken};

fn reviewer<'a>(engine: &'a mut Engine, stop: &'a StopToken) -> Reviewer<'a> {
    Reviewer { engine, effort: Effort::per_search(Limits::depth(6)), stop }
}

fn last_turn(moves: &str, prescribed: usize) -> Turn {
    let game = record::parse(moves).unwrap().game;
    reviewer(&mut Engine::default(), &StopToken::default()).last_turn(&game, prescribed).unwrap().unwrap()
}

#[test]
fn a_sound_book_move_loses_nothing_and_an_unsound_one_is_marked() {
    for diagonal in ["f5f6", "c4c3"] {
        let turn = last_turn(diagonal, 0);
        assert_eq!((turn.number, turn.theory, turn.loss()), (2, Some(Theory::Book), 0.0));
    }
    let parallel = last_turn("f5f4", 0);
    assert!(parallel.theory.is_none() && parallel.mark().is_some(), "{parallel:?}");
}

#[test]
fn a_prescribed_move_loses_nothing() {
    let [prescribed, chosen] = [5, 4].map(|moves| last_turn("f5f6e6f4g7", moves));
    assert_eq!((prescribed.theory, prescribed.loss()), (Some(Theory::Prescribed), 0.0));
    assert!(chosen.mark().is_some() && chosen.score == prescribed.score);
}

#[test]
fn a_stopped_review_gives_only_the_turns_that_it_finished() {
    let (game, stop) = (record::parse("f5d6c3d3c4").unwrap().game, StopToken::default());
    let stop_at_the_fourth = &mut |turn: &Turn| {
        if turn.number == 4 {
            stop.stop();
        }
    };
    let turns = reviewer(&mut Engine::default(), &stop).game(&game, 0, stop_at_the_fourth).unwrap();
    assert_eq!(turns.iter().map(|turn| turn.number).collect::<Vec<_>>(), [4, 5]);
}

fn random_game(size: usize, seed: u64) -> Game {
    let (mut game, mut random) = (Game::new(GameKind::Reversi, size).unwrap(), fastrand::Rng::with_seed(seed));
    while let Some(played) = random.choice(game.legal_moves()) {
        game.play(played).unwrap();
    }
    game
}

#[test]
fn a_cold_engine_with_no_time_still_solves_the_ending() {
    for size in [6, 8, 10] {
        let (game, effort) = (random_game(size, 1), Effort::per_search(Limits::movetime(Duration::ZERO)));
        let mut reviewer = Reviewer { engine: &mut Engine::default(), effort, stop: &StopToken::default() };
        let turns = reviewer.game(&game, 0, &mut |_| {}).unwrap();
        assert_eq!(turns.iter().filter(|turn| turn.before.empties() <= 14 && turn.is_exact()).count(), 14, "{size}");
    }
}

#[test]
fn a_reason_names_what_the_reply_does() {
    let turn = last_turn("e6f4e3f6g5d6e7f5", 0);
    assert_eq!(turn.name(turn.reply()), "c5");
    assert_eq!(turn.reason(), "It lets Black wipe out every disc at once.");
    assert_eq!(last_turn("f5d6", 0).reason(), "");
}

#[test]
fn there_is_no_reply_after_the_end_before_a_pass_or_within_a_turn() {
    for moves in ["e6f4e3f6g5d6e7f5c5", "d3c3b3b2f5a3a1c1", "d3 c3 b3 b2 f5 a3 a1 c1 pass", "J9 K10"] {
        let mut reviewer = Reviewer {
            effort: Effort::per_search(Limits::depth(2)),
            engine: &mut Engine::default(),
            stop: &StopToken::default(),
        };
        let turn = reviewer.last_turn(&record::parse(moves).unwrap().game, 0).unwrap().unwrap();
        assert_eq!(turn.reply(), [], "{moves}");
    }
}

/// Random play on 6×6 makes every kind of error, and its endings are solved.
#[test]
fn reversi_reasons_are_true_and_keep_the_best_move_back() {
    let (mut engine, stop, mut reasons) = (Engine::default(), StopToken::default(), String::new());
    for mut game in (0..40).map(|seed| random_game(6, seed)) {
        while let Some(turn) = reviewer(&mut engine, &stop).last_turn(&game, 0).unwrap() {
            let (reason, replied) = (turn.reason(), turn.after.after(turn.reply()).unwrap());
            let moves = |position: &crate::Position| position.legal_moves().into_iter().filter_map(Move::point).count();
            let says = |text: &str| reason.contains(text);
            let check = |text: &str, is_true: bool| assert!(!says(text) || is_true, "{game}: {reason}");
            assert_eq!(reason.is_empty(), !turn.is_error());
            assert!(!says(&turn.name(turn.best_moves())), "{game}: {reason}");
            check("take the corner", says(&format!("corner {}", turn.name(turn.reply()))));
            check("force a pass", replied.must_pass());
            check("at once", replied.count(turn.colour) == 0);
            check("X-square", ["b2", "e2", "b5", "e5"].contains(&turn.name(&turn.played).as_str()));
            check("after the reply", says(&format!("{} {} move", turn.colour.title(), moves(&replied))));
            check("moves, where", says(&format!("{} {} moves", turn.after.side().title(), moves(&turn.after))));
            check("a won game", turn.best.is_forced_win() && !turn.score.is_forced_win());
            check("a lost one", turn.score.is_forced_loss() && !turn.best.is_forced_loss());
            reasons += &reason;
            game.truncate(turn.plies.start);
        }
    }
    let kinds = "take the corner|of best play|force a pass|X-square|after the reply|moves, where|a won game|loses";
    assert_eq!(kinds.split('|').find(|kind| !reasons.contains(kind)), None);
}

#[test]
fn connect6_reasons_tell_of_threats_and_forced_wins() {
    let judged = |moves: &str| {
        let effort = Effort::per_search(Limits::nodes(20_000));
        let mut reviewer = Reviewer { engine: &mut Engine::default(), effort, stop: &StopToken::default() };
        reviewer.last_turn(&record::parse(moves).unwrap().game, 0).unwrap().unwrap()
    };
    let ignored = judged("J9 K9 K10 J10 J11 J8 I10 J12 K11 G0 I0");
    assert_eq!(ignored.reason(), "It fails to block Black's threat to make six with J13 J14.");
    assert!(ignored.after.after(ignored.reply()).unwrap().outcome().is_some());
    let missed = judged("J9 K9 K10 J10 J11 J8 I10 J12 K11 G0 I0 S16 Q18");
    assert!(missed.reason().starts_with("It misses a chance to make six at once"), "{}", missed.reason());
    let allowed = judged("J9 G12 H13 J7 L7 H9 I10").reason();
    assert!(allowed.contains(" allows Black a forced win in "), "{allowed}");
}
