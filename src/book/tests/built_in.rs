use std::collections::HashSet;
use std::time::Duration;

use super::*;
use crate::base::{Colour, Move};
use crate::book::{BookMove, StoredTurn, choice, moves};
use crate::engine::{Engine, Goal, Search};
use crate::search::Line;

#[test]
fn the_8x8_book_is_large_and_finds_the_start_level() {
    let book = Book::built_in(&othello("")).unwrap();
    assert!(book.len() >= 100_000);
    assert!(book.lines(&othello(""))[0].score.centidiscs().abs() <= 100);
}

#[test]
fn the_8x8_book_varies_its_openings_for_under_half_a_disc_a_game() {
    let (books, random, mut lost) = (Books::default(), &mut fastrand::Rng::with_seed(4), 0);
    let play_out = |_| {
        let mut position = othello("");
        while let Some(line) =
            books.pick(&position, &Settings::default(), Limits::movetime(Duration::from_secs(1)), random)
        {
            lost += books.lines(&position, true).unwrap()[0].score.centidiscs() - line.score.centidiscs();
            position.play(line.moves[0]).unwrap();
        }
        Scope::OTHELLO.canonical(&position).key
    };
    assert!((0..200).map(play_out).collect::<HashSet<_>>().len() >= 4);
    assert!(lost / 200 / 2 < 50, "{lost}");
}

/// Follows every Black move and the book's answer for White. Each answer's score must be exact and at least `floor`,
/// and becomes the floor for the later answers. Collects in `exits` the positions where the book ends, each with its
/// floor.
fn check_white(position: &Position, exits: &mut Vec<(Position, i32)>, floor: i32) {
    if position.side() == Colour::Black || position.must_pass() {
        let children = position.legal_moves().into_iter().filter_map(|played| position.after(&[played]));
        return children.for_each(|child| check_white(&child, exits, floor));
    }
    match Books::default().pick(position, &Settings::default(), Limits::default(), &mut fastrand::Rng::with_seed(5)) {
        Some(line) => {
            let (Score::Centidiscs(score), Certainty::Exact) = (line.score, line.certainty) else { panic!("{line:?}") };
            assert!(score >= floor);
            check_white(&position.after(line.turn()).unwrap(), exits, score);
        }
        None => exits.push((*position, floor)),
    }
}

#[test]
fn the_6x6_book_keeps_whites_win_until_the_solver_takes_over() {
    let (mut engine, mut exits) = (Engine::default(), Vec::new());
    check_white(&after(GameKind::Reversi, 6, ""), &mut exits, 400);
    exits.retain(|(position, _)| position.outcome().is_none());
    assert!(!exits.is_empty() && exits.iter().all(|(position, _)| position.empties() <= 21));
    for (position, floor) in fastrand::Rng::with_seed(5).choose_multiple(exits, 5) {
        assert!(engine.think(&position, Search::new(Goal::Solve)).unwrap().lines[0].score.centidiscs() >= floor);
    }
}

#[test]
fn the_connect6_book_answers_on_every_large_size() {
    let scores = |size, moves| {
        let position = after(GameKind::Connect6, size, moves);
        Book::built_in(&position).map(|book| book.lines(&position).iter().map(|line| line.score).collect::<Vec<_>>())
    };
    assert!(scores(19, "J9 J10 K8").is_some_and(|scores| !scores.is_empty()));
    assert!(scores(15, "H7 H8 I6").is_some_and(|scores| !scores.is_empty()));
    assert_eq!(scores(15, "H7 H8 I6"), scores(26, "N13 N12 M14"));
    assert_eq!(scores(13, "G6"), None);
}

#[test]
fn the_19x19_book_wins_against_151_first_turns_and_plays_none_of_them() {
    let (books, random, start) =
        (Books::default(), &mut fastrand::Rng::with_seed(6), after(GameKind::Connect6, 19, "J9"));
    let mut pick = |position: &Position| {
        books.pick(position, &Settings { variety: 1000, ..Settings::default() }, Limits::default(), random)
    };
    let is_near =
        |played: &Move| played.point().is_some_and(|point| point.row.abs_diff(9).max(point.column.abs_diff(9)) <= 3);
    let near: Vec<Move> = start.legal_moves().into_iter().filter(is_near).collect();
    let turns = near.iter().enumerate().flat_map(|(index, &one)| near[..index].iter().map(move |&other| [one, other]));
    let is_won = |line: Line| matches!((line.score, line.certainty), (Score::WinIn(_), Certainty::Exact));
    let key = |position: &Position| Scope::CONNECT6.canonical(position).key;
    let lost = turns.filter_map(|turn| start.after(&turn)).filter(|position| pick(position).is_some_and(is_won));
    let lost: HashSet<_> = lost.map(|position| key(&position)).collect();
    assert_eq!(lost.len(), 151);
    assert!((0..100).all(|_| !lost.contains(&key(&start.after(pick(&start).unwrap().turn()).unwrap()))));
}

#[test]
fn a_proved_connect6_loss_is_left_to_the_search() {
    let value = Value { score: 3 - moves::WIN, depth: 1, is_exact: true };
    let line = BookMove { turn: StoredTurn::default(), value, is_searched: true, is_link: false }
        .line(GameKind::Connect6, &[]);
    assert_eq!(choice::vary(vec![(line, value)], Scope::CONNECT6, 0, &mut fastrand::Rng::with_seed(1)), None);
}
