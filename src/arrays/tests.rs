use super::*;
use crate::record::{self, Record};
use crate::search::random::choice;
use crate::{Colour, Engine, Game, GameKind, Goal, Level, Limits, Move, Point, Position, RuleError, Search, StopToken};

fn random_game(kind: GameKind, size: usize, seed: u64) -> Game {
    let (mut game, mut random) = (Game::new(kind, size).unwrap(), fastrand::Rng::with_seed(seed));
    while let Some(played) = choice(&mut random, game.legal_moves()) {
        game.play(played).unwrap();
    }
    game
}

fn plain_cells(position: &Position) -> Vec<i8> {
    let value = |colour| if colour == position.side() { 1 } else { -1 };
    Point::all(position.size()).map(|point| position.cell(point).map_or(0, value)).collect()
}

fn cells_of(positions: &[Position]) -> Vec<i8> {
    positions.iter().flat_map(plain_cells).collect()
}

fn scores(positions: &[Position], depth: u32, threads: usize) -> Vec<f32> {
    let cells = cells_of(positions);
    let boards = Boards::new(GameKind::Reversi, positions[0].size(), &cells).unwrap();
    let mut scores = vec![0.0; cells.len()];
    EnginePool::new(Some(threads)).score_moves(boards, depth, &mut scores, &StopToken::default()).unwrap();
    scores
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

#[test]
fn a_batch_follows_its_games_on_every_board() {
    for kind in [GameKind::Reversi, GameKind::Connect6] {
        for size in kind.sizes() {
            let (game, area) = (random_game(kind, size, 1), size * size);
            let mut batch = Batch::new(kind, size, 1).unwrap();
            let (mut cells, mut legal, mut reward, mut done) = (vec![9; area], vec![true; area + 1], [9.0], [false]);
            for (position, played) in game.positions().zip(game.moves()) {
                assert!(!done[0]);
                batch.write_cells(&mut cells).and_then(|()| batch.write_legal(&mut legal)).unwrap();
                assert_eq!(cells, plain_cells(&position), "{kind} {size}");
                let actions = position.legal_moves().into_iter().map(|played| played.action(size));
                assert!((0..=area).filter(|&action| legal[action]).eq(actions), "{kind} {size}");
                batch.step(&[played.action(size) as i64], &mut reward, &mut done).unwrap();
            }
            let last_mover = game.history().last().unwrap().colour;
            assert_eq!((reward, done), ([game.outcome().unwrap().reward(last_mover)], [true]));
            assert_eq!(batch.positions(), [*game.start()]);
        }
    }
}

#[test]
fn an_illegal_action_is_named_and_changes_no_game_on_any_thread() {
    const COUNT: usize = 40_000;
    let mut batch = Batch::new(GameKind::Reversi, 8, COUNT).unwrap();
    batch.set_threads(Some(2));
    let (mut rewards, mut done, mut actions) = (vec![0.0; COUNT], vec![false; COUNT], vec![37; COUNT]);
    for (action, cause) in [
        (0, RuleError::NoFlips),
        (27, RuleError::Occupied),
        (64, RuleError::NeedlessPass),
        (65, RuleError::OffBoard),
        (-1, RuleError::OffBoard),
        (37 + (1 << 16), RuleError::OffBoard),
    ] {
        actions[30_000..].fill(action);
        let error = batch.step(&actions, &mut rewards, &mut done).unwrap_err();
        assert_eq!(error, ArrayError::Action { index: 30_000, action, cause });
        assert!(batch.positions().iter().all(|position| position == batch.start()));
    }
    batch.step(&vec![37; COUNT], &mut rewards, &mut done).unwrap();
    assert!(batch.positions().iter().all(|position| position.side() == Colour::White));
}

#[test]
fn a_board_gives_back_its_position_with_the_side_and_the_stones_left() {
    for position in random_game(GameKind::Connect6, 9, 2)
        .positions()
        .chain(random_game(GameKind::Reversi, 8, 3).positions().take(20))
    {
        let cells = plain_cells(&position);
        assert_eq!(Boards::new(position.kind(), position.size(), &cells).unwrap().position(0, None), Ok(position));
    }
    assert!(Boards::new(GameKind::Reversi, 4, &[i8::MIN; 16]).unwrap_err().to_string().contains("-128"));
}

#[test]
fn the_scores_of_moves_are_those_of_a_new_engines_analysis() {
    for (size, depth) in [(8, 1), (8, 2), (8, 5), (6, 3), (12, 1), (12, 3)] {
        let positions: Vec<_> = random_game(GameKind::Reversi, size, 4).positions().step_by(size - 3).collect();
        let scores = scores(&positions, depth, 2);
        for (position, scores) in positions.iter().zip(scores.chunks(size * size)) {
            let mut expected = vec![f32::NAN; size * size];
            if position.outcome().is_none() && !position.must_pass() {
                let search = Search::new(Goal::Analyze(usize::MAX)).depth(depth);
                for line in Engine::default().think(position, search).unwrap().lines {
                    expected[line.moves[0].action(size)] = line.score.value() as f32;
                }
            }
            assert_eq!(bits(scores), bits(&expected), "{position} at depth {depth}");
        }
    }
}

#[test]
fn a_score_depends_on_neither_its_neighbours_nor_the_threads() {
    for (size, depth) in [(8, 1), (8, 2), (8, 4), (10, 3)] {
        let mut positions: Vec<_> = random_game(GameKind::Reversi, size, 5).positions().collect();
        let forwards = scores(&positions, depth, 1);
        positions.reverse();
        let backwards: Vec<f32> = scores(&positions, depth, 3).chunks(size * size).rev().flatten().copied().collect();
        assert_eq!(bits(&forwards), bits(&backwards), "size {size}, depth {depth}");
    }
}

#[test]
fn a_stopped_call_says_so() {
    let (cells, stop) = (plain_cells(&Position::new(GameKind::Reversi, 8).unwrap()), StopToken::default());
    stop.stop();
    let boards = Boards::new(GameKind::Reversi, 8, &cells).unwrap();
    assert_eq!(EnginePool::default().score_moves(boards, 60, &mut [0.0; 64], &stop), Err(ArrayError::Stopped));
}

#[test]
fn self_play_is_the_same_on_any_threads_and_in_any_parts() {
    for (kind, size, level) in [(GameKind::Reversi, 8, 7), (GameKind::Connect6, 9, 5)] {
        let (start, stop) = (Position::new(kind, size).unwrap(), StopToken::default());
        let play = |threads, parts: &[usize]| -> Vec<Game> {
            let engines = EnginePool::new(Some(threads));
            let mut opponent = Opponent::new(engines, Level::Graded(level), Limits::default(), 7).unwrap();
            parts.iter().flat_map(|&count| opponent.self_play(&start, count, 2, &stop).unwrap()).collect()
        };
        let games = play(1, &[5]);
        assert_eq!(games, play(3, &[2, 3]));
        assert!(games.iter().all(|game| game.outcome().is_some()) && games[0] != games[1]);
    }
}

#[test]
fn samples_have_each_move_with_its_movers_result() {
    let games = ["e6f4e3f6g5d6e7f5c5", "f5d6", "(;GM[2]RE[W+R];B[f5])"].map(|text| record::parse(text).unwrap());
    let mut samples = Samples::default();
    samples.extend(&games[..1], None).and_then(|()| samples.extend(&games[1..], None)).unwrap();
    let before_moves =
        |record: &Record| record.game().positions().take(record.game().moves().len()).collect::<Vec<_>>();
    assert_eq!(samples.cells, cells_of(&games.iter().flat_map(before_moves).collect::<Vec<_>>()));
    assert_eq!(samples.games[7..], [0, 0, 1, 1, 2]);
    assert_eq!(samples.colours[7..], [1, 0, 0, 1, 0]);
    assert_eq!(Move::from_action(samples.actions[9].into(), 8), Some(Move::Place(Point::new(5, 4))));
    assert_eq!(bits(&samples.results[7..]), bits(&[-1.0, 1.0, f32::NAN, f32::NAN, -1.0]));
    assert_eq!(bits(&samples.margins[7..]), bits(&[-64.0, 64.0, f32::NAN, f32::NAN, f32::NAN]));

    let error = samples.extend(&[games[0].clone(), record::parse("J9 K8 I8").unwrap()], None).unwrap_err();
    assert_eq!(error.to_string(), "game 4 is connect6 19, but the first is reversi 8");
    assert_eq!(samples.actions.len(), 12);
}
