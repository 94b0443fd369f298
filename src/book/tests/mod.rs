mod built_in;
mod formats;

use super::moves::{Value, WIN};
use super::*;
use crate::base::{GameKind, Move};
use crate::game::{Game, Position};
use crate::search::{Certainty, Limits, Score, Settings};

fn after(kind: GameKind, size: usize, moves: &str) -> Position {
    let mut game = Game::new(kind, size).unwrap();
    game.play_text(moves).unwrap();
    *game.position()
}

fn othello(moves: &str) -> Position {
    after(GameKind::Reversi, 8, moves)
}

/// Gives `position` searched turns, each with its score.
fn put(book: &mut Book, position: &Position, depth: u8, turns: &[(&str, i32)]) {
    let canonical = book.scope.canonical(position);
    let listed = |&(turn, score): &(&str, i32)| {
        let turn: Vec<_> = turn.split(' ').map(|name| Move::parse(position.kind(), name).unwrap()).collect();
        let value = Value { score, depth, is_exact: score.abs() > WIN / 2 };
        BookMove { turn: canonical.store(&turn), value, is_searched: true, is_link: false }
    };
    book.set(canonical.key, &turns.iter().map(listed).collect::<Vec<_>>()).unwrap();
}

fn book_of(depth: u8, positions: &[(&str, &[(&str, i32)])]) -> Book {
    let mut book = Book::empty(Scope::OTHELLO);
    positions.iter().for_each(|(moves, turns)| put(&mut book, &othello(moves), depth, turns));
    book.back_up().unwrap();
    book
}

/// The book's turns with their scores, as in `6d+1 6f-2`.
fn listing(book: &Book, position: &Position) -> String {
    let describe = |line: crate::search::Line| {
        let turn: Vec<_> = line.turn().iter().map(|played| played.display(position.kind()).to_string()).collect();
        format!("{}{}", turn.join(","), line.score)
    };
    book.lines(position).into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn scores_are_backed_up_in_any_orientation() {
    let book = book_of(8, &[("", &[("f5", 0)]), ("f5", &[("d6", 100), ("f6", 50)]), ("f5 d6", &[("c3", 300)])]);
    assert_eq!(listing(&book, &othello("d3")), "3c+0.50 5c-3");
    assert_eq!(listing(&book, &othello("")), "3d-0.50 4c-0.50 5f-0.50 6e-0.50");
}

#[test]
fn a_transposition_is_linked() {
    let book = book_of(8, &[("f5 d6 c3 d3 c4", &[("f4", 100)]), ("f5 d6 c4 d3", &[("c5", -300)])]);
    assert_eq!(listing(&book, &othello("f5 d6 c4 d3")), "3c-1 5c-3");
}

#[test]
fn a_score_keeps_its_sign_over_a_forced_pass() {
    let before = "d3 c3 b3 b2 f5 a3 a1";
    let book = book_of(8, &[(before, &[("c1", 0)]), (&format!("{before} c1 pass"), &[("e3", 700)])]);
    assert_eq!(listing(&book, &othello(before)), "1c+7");
}

#[test]
fn a_merge_keeps_the_deeper_search_and_the_lines_of_both_in_either_order() {
    let deep = book_of(20, &[("f5", &[("d6", 0)])]);
    let shallow = book_of(2, &[("f5", &[("f4", 900)]), ("f5 f6", &[("e6", 100)]), ("f5 d6", &[("c3", 500)])]);
    for (one, other) in [(&deep, &shallow), (&shallow, &deep)] {
        let mut merged = one.clone();
        merged.merge(other).unwrap();
        assert_eq!((merged.len(), listing(&merged, &othello("f5"))), (3, "6d+0 6f-1".to_owned()));
    }
    let error = deep.clone().merge(&Book::new(GameKind::Reversi, 6).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "it is a book for Reversi on 6x6, not Reversi on 8x8");
}

#[test]
fn a_connect6_win_is_backed_up_but_a_loss_needs_a_search_of_the_other_turns() {
    let at = |moves| after(GameKind::Connect6, 12, moves);
    let mut book = Book::new(GameKind::Connect6, 12).unwrap();
    book.add_root(&at("")).unwrap();
    put(&mut book, &at(""), 3, &[("F5", 0)]);
    put(&mut book, &at("F5"), 3, &[("A0 A1", 0)]);
    put(&mut book, &at("F5 A0 A1"), 3, &[("F6 F7", WIN - 4)]);
    book.back_up().unwrap();
    let lost = &book.lines(&at("F5"))[0];
    assert_eq!((lost.score, lost.certainty), (Score::LossIn(4), Certainty::Exact));
    assert!(
        book.lines(&at(""))
            .iter()
            .all(|line| matches!(line.score, Score::Points(1..)) && line.certainty == Certainty::Estimate)
    );
    // On an even size the four middle cells are mirror images.
    assert_eq!(book.lines(&at("")).len(), 4);
    assert_eq!(listing(&book, &at("G6 L11 L10")), "G4,G5win4");
}

#[test]
fn a_merge_keeps_a_connect6_link_that_has_its_own_score() {
    let at = |moves| after(GameKind::Connect6, 9, moves);
    let [mut linked, mut deeper] = [(); 2].map(|()| Book::new(GameKind::Connect6, 9).unwrap());
    linked.add_root(&at("A0")).unwrap();
    put(&mut linked, &at("A0"), 6, &[("B1 C2", 5)]);
    put(&mut linked, &at("A0 B1 C2"), 1, &[("D3 E4", 90)]);
    put(&mut deeper, &at("A0"), 7, &[("E4 F5", 9)]);
    linked.back_up().and_then(|()| deeper.back_up()).unwrap();
    deeper.merge(&linked).unwrap();
    assert_eq!(listing(&deeper, &at("A0")), "E4,F5+9 B1,C2+5");
}

#[test]
fn pruning_keeps_the_scores_of_what_it_cuts() {
    let book = book_of(
        8,
        &[
            ("", &[("f5", 0)]),
            ("f5", &[("d6", 0)]),
            ("f5 d6", &[("c3", -100)]),
            ("f5 f6", &[("e6", 200)]),
            ("f5 f6 e6", &[("f4", -200)]),
        ],
    );
    let pruned = |from: Option<&str>, plies, margin| book.pruned(from.map(othello).as_ref(), &Extent { plies, margin });
    let sizes = [
        pruned(None, Some(1), None),
        pruned(None, None, Some(2.9)),
        pruned(None, None, Some(3.0)),
        pruned(Some("d3 c3"), None, None),
    ];
    assert_eq!(listing(sizes[0].as_ref().unwrap(), &othello("f5")), "6d+1 6f-2");
    assert_eq!(sizes.map(|book| book.unwrap().len()), [2, 3, 5, 2]);
    assert!(pruned(Some("f5 f4"), None, None).is_err());
}

#[test]
fn variety_bounds_what_a_move_gives_away_and_the_users_book_lies_on_top() {
    let mut books = Books::default();
    books.push(book_of(1, &[("f5", &[("f4", 100), ("f6", 50), ("d6", -1)])]), None);
    let random = &mut fastrand::Rng::with_seed(1);
    let mut played = |variety| {
        let settings = Settings { variety, ..Settings::default() };
        let picks = (0..50).map(|_| books.pick(&othello("f5"), &settings, Limits::default(), random).unwrap().moves);
        picks.collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!([0, 49, 50, 100, 101].map(&mut played), [1, 1, 2, 2, 3]);
    assert!(!books.lines(&othello("f5 d6"), true).unwrap().is_empty());
    assert!(books.lines(&othello("f5 d6"), false).unwrap().is_empty());
}

#[test]
fn a_longer_search_needs_a_longer_line_in_the_book() {
    let book = book_of(20, &[("f5", &[("d6", 0)]), ("f5 d6", &[("c3", 0)]), ("f5 d6 c3", &[("d3", 0)])]);
    let beats = |moves, limits| choice::beats_search(&book, &othello(moves), limits, 1);
    assert!(
        beats("f5", Limits::depth(24)) && beats("f5 d6 c3", Limits::depth(20)) && beats("f5 d6 c3", Limits::nodes(9))
    );
    assert!(
        !beats("f5", Limits::depth(25)) && !beats("f5 d6", Limits::depth(24)) && !beats("f5", Limits::nodes(1 << 20))
    );
}
