use std::collections::BTreeMap;

use super::*;
use crate::analysis::GameFilter;
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::Game;
use crate::record::{self, Field, Hint, Reader, cell_name};

fn explorer(text: &str) -> Explorer {
    let mut explorer = Explorer::default();
    Reader::new("games", text.as_bytes(), Hint::default()).for_each(|record| explorer.add(&record.unwrap()).unwrap());
    explorer
}

fn after(moves: &str) -> Position {
    *record::parse(moves).unwrap().game.position()
}

/// Each turn with its number of games.
fn turns(explorer: &Explorer, position: &Position) -> Vec<String> {
    let describe = |each: &Continuation<'_>| {
        let names: Vec<String> = each.turn.iter().map(|&played| cell_name(position.kind(), played)).collect();
        format!("{} {}", names.join(","), each.results.games)
    };
    explorer.explore(position).continuations.iter().map(describe).collect()
}

const CLUB: &str = "(;GM[2]PB[Ann]PW[Bob]RE[B+10];B[c4];W[e3];B[f6])
    (;GM[2]PB[Cy]PW[Bob]RE[W+4];B[f5];W[d6];B[c5])
    (;GM[2]PB[Bob]PW[Ann]RE[0]DT[2020-05-01];B[e6];W[f4];B[c3])
    (;GM[2]PB[Ann];B[f5];W[f6])";

#[test]
fn moves_have_counts_results_and_players_in_the_orientation_asked_for() {
    let explorer = explorer(CLUB);
    assert_eq!(turns(&explorer, &after("f5")), ["d6 3", "f6 1"]);
    assert_eq!(turns(&explorer, &after("d3c5")), ["f6 2", "d6 1"]);
    let found = explorer.explore(&after("f5"));
    let (results, [most, least]) = (found.continuations[0].results, &found.continuations[..]) else { panic!() };
    assert_eq!((results.wins, results.draws, results.losses), (1, 1, 1));
    assert_eq!((results.percent(), results.mean_margin()), (Some(50.0), Some(-2.0)));
    assert_eq!((&most.players[..], &most.games[..]), (&[("Bob", 2), ("Ann", 1)][..], &[2, 1, 0][..]));
    assert_eq!((least.results.percent(), least.players.len(), found.results.games), (None, 0, 4));
}

fn player(name: &str) -> GameFilter {
    let mut filter = GameFilter::default();
    filter.set("player", name).unwrap();
    filter
}

#[test]
fn one_players_games_can_be_picked() {
    let explorer = explorer(CLUB);
    let games = |name| explorer.explore_filtered(&after("f5"), &player(name)).games;
    assert_eq!([games("ANN "), games("cy"), games("2020")], [vec![3, 2, 0], vec![1], vec![]]);
}

#[test]
fn a_players_results_are_their_own_whoever_is_to_move() {
    let explorer = explorer(CLUB);
    for moves in ["f5", "f5d6"] {
        let found = explorer.explore_filtered(&after(moves), &player("ann"));
        assert_eq!((found.results.wins, found.results.losses, found.results.mean_margin()), (1, 0, Some(5.0)));
        assert!(found.continuations.iter().all(|each| each.results.losses == 0));
        assert_eq!(found.players, [("Ann", found.results.games)]);
    }
}

#[test]
fn mirror_moves_are_counted_as_one() {
    let (explorer, start) = (explorer(CLUB), Position::new(GameKind::Reversi, 8).unwrap());
    assert_eq!(turns(&explorer, &start), ["f5 4"]);
    assert_eq!(explorer.explore(&start).continuations[0].mirrors.len(), 3);
    assert_eq!(explorer.explore(&Position::new(GameKind::Reversi, 6).unwrap()).results.games, 0);
}

#[test]
fn a_connect6_turn_is_the_same_in_either_order() {
    let explorer = explorer("J9 J10 K12 A0 B0\nJ9 K12 J10 B0 A0\nJ9 J10 J8\n");
    assert_eq!(turns(&explorer, &after("J9")), ["J10,K12 2", "J8,J10 1"]);
    assert_eq!(turns(&explorer, &after("J9 J10")), ["K12 2", "J8 1"]);
    assert_eq!(turns(&explorer, &after("J9 K12 J10")), ["A0,B0 2"]);
}

#[test]
fn a_game_comes_back_as_it_was_or_turned_to_a_position() {
    let explorer = explorer(CLUB);
    let game = explorer.game(2).unwrap();
    assert_eq!((game.game.position(), game.info.get(Field::Date)), (&after("e6f4c3"), Some("2020-05-01")));
    assert_eq!(explorer.game_through(2, &after("f5d6")).unwrap().game, record::parse("f5d6c3").unwrap().game);
    assert_eq!((explorer.game(4), explorer.game_through(3, &after("f5d6"))), (None, None));
}

#[test]
fn truncating_leaves_what_the_first_games_alone_would() {
    let (mut cut, first) = (explorer(CLUB), explorer(CLUB.lines().next().unwrap()));
    cut.truncate(1);
    assert_eq!((cut.len(), cut.games.bytes(), cut.game(0)), (1, first.games.bytes(), first.game(0)));
    assert_eq!(turns(&cut, &after("f5")), ["d6 1"]);
    cut.add(&record::parse("(;GM[2]PB[Di]PW[Cy];B[f5];W[f4])").unwrap()).unwrap();
    assert_eq!(cut.explore_filtered(&after("f5"), &player("cy")).games, [1]);
    assert_eq!(cut.game(1).unwrap().info.get(Field::White), Some("Cy"));
}

/// A canonical form that needs no hashing: the least of the cell lists of the position's eight symmetric images.
fn picture(position: &Position) -> Vec<Option<usize>> {
    let cell = |point: Point, symmetry| position.cell(point.transformed(symmetry, position.size())).map(Colour::index);
    (0..8).map(|symmetry| Point::all(position.size()).map(|point| cell(point, symmetry)).collect()).min().unwrap()
}

#[test]
fn the_index_agrees_with_replaying_every_game() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut explorer, mut games) = (Explorer::default(), Vec::new());
    for _ in 0..300 {
        let mut game = Game::new(GameKind::Reversi, 4).unwrap();
        while let Some(played) = random.choice(game.legal_moves()) {
            game.play(played).unwrap();
        }
        explorer.add(&Record::new(game.clone())).unwrap();
        games.push(game.positions().collect::<Vec<_>>());
    }
    let mut expected: BTreeMap<_, BTreeMap<_, u32>> = BTreeMap::new();
    let key = |position: &Position| (picture(position), position.side().index());
    for pair in games.iter().flat_map(|positions| positions.windows(2)) {
        *expected.entry(key(&pair[0])).or_default().entry(picture(&pair[1])).or_default() += 1;
    }
    let mut passes = 0;
    for position in games.iter().flatten().filter(|position| position.outcome().is_none()) {
        let mut found = BTreeMap::new();
        for each in explorer.explore(position).continuations {
            passes += usize::from(each.turn == [Move::Pass]);
            *found.entry(picture(&position.after(&each.turn).unwrap())).or_default() += each.results.games;
        }
        if position.must_pass() {
            // The explorer may find more games: it also counts those that reached the position after the pass without
            // passing.
            assert!(found.values().sum::<u32>() >= expected[&key(position)].values().sum());
        } else {
            assert_eq!(found, expected[&key(position)]);
        }
    }
    assert!(passes > 0);
}
