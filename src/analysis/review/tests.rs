use super::*;
use crate::engine::Engine;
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
