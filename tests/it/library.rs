//! The library, through its public API alone.

use std::collections::HashSet;
use std::hint::black_box;
use std::thread;
use std::time::Duration;

use flipsix::analysis::{Effort, Explorer, Mark, Results, Reviewer};
use flipsix::protocol::Interpreter;
use flipsix::{
    Colour, Engine, Game, GameKind, Goal, Level, Limits, Move, Point, Position, Score, Search, SearchError, Settings,
    StopToken, record,
};

/// A random game to its end, on every size of both games.
fn random_games() -> impl Iterator<Item = Game> {
    let mut random = fastrand::Rng::with_seed(1);
    let boards = [GameKind::Reversi, GameKind::Connect6].map(|kind| kind.sizes().map(move |size| (kind, size)));
    boards.into_iter().flatten().map(move |(kind, size)| {
        let mut game = Game::new(kind, size).unwrap();
        while let Some(played) = random.choice(game.legal_moves()) {
            game.play(played).unwrap();
        }
        game
    })
}

fn played(kind: GameKind, size: usize, moves: &str) -> Game {
    let mut game = Game::new(kind, size).unwrap();
    game.play_text(moves).unwrap();
    game
}

#[test]
fn cells_and_bitboards_agree_with_the_board() {
    for position in random_games().flat_map(|game| game.positions().step_by(3).collect::<Vec<_>>()) {
        let size = position.size();
        let point = |index: usize| Point::new((index % size) as u8, (index / size) as u8);
        let cells: Vec<_> = (0..size * size).map(|index| position.cell(point(index))).collect();
        assert_eq!(position.cells(), cells);
        let black = position.bitboard(Colour::Black);
        let is_set = |index: usize| black.words()[index / 64] >> (index % 64) & 1 == 1;
        assert!(cells.iter().enumerate().all(|(index, &cell)| is_set(index) == (cell == Some(Colour::Black))));
        let legal = position.legal_moves().into_iter().filter_map(Move::point);
        assert!(position.legal_bitboard().indices().map(point).eq(legal), "{position}");
    }
}

#[test]
fn undo_gives_back_every_earlier_game() {
    for mut game in random_games() {
        let moves: Vec<Move> = game.moves().collect();
        for length in (0..moves.len()).rev() {
            assert_eq!(game.undo(), Some(moves[length]));
            let mut replayed = Game::from_position(*game.start());
            replayed.play_all(&moves[..length]).unwrap();
            assert_eq!(game, replayed);
        }
    }
}

#[test]
fn transposed_positions_are_one_key() {
    let orders = ["f5 d6 c3 d3 c4", "f5 d6 c4 d3 c3", "f5 d6 c3 d3"];
    let keys: HashSet<Position> = orders.map(|moves| *played(GameKind::Reversi, 8, moves).position()).into();
    assert_eq!(keys.len(), 2);
}

/// A Connect6 problem whose counts of stones do not tell that its mover is in mid-turn.
fn mid_turn() -> Position {
    let problem = Position::parse(GameKind::Connect6, &format!("XXXO{} O", "-".repeat(32))).unwrap();
    problem.after(&[Move::Place(Point::new(5, 5))]).unwrap()
}

#[test]
fn a_game_that_starts_in_mid_turn_is_never_taken_for_another() {
    let mut game = Game::from_position(mid_turn());
    game.play_text("A1 B2 C3").unwrap();
    let (record, mut explorer) = (record::Record::new(game.clone()), Explorer::default());
    explorer.add(&record).unwrap();
    assert_eq!(*explorer.game(0).unwrap().game(), game);
    let same_cells = Position::parse(GameKind::Connect6, &mid_turn().to_string()).unwrap();
    assert_eq!([mid_turn(), same_cells].map(|position| explorer.explore(&position).results.games), [1, 0]);
    assert_eq!(*record::parse(&record.to_text(record::Format::Sgf).unwrap().0).unwrap().game(), game);
    assert!(record.to_text(record::Format::Transcript).unwrap_err().to_string().contains("only SGF"));
}

#[test]
fn a_reviews_movetime_holds_beside_its_time_for_the_game() {
    let mut effort = Effort::default();
    // With the game's time alone, the review would not end within a test's lifetime.
    (effort.game_time, effort.limits) =
        (Some(Duration::from_secs(1 << 30)), Limits::movetime(Duration::from_millis(5)));
    let (engine, stop, record) = (&mut Engine::default(), &StopToken::default(), record::parse("f5 d6 c3").unwrap());
    assert_eq!(Reviewer { engine, effort, stop }.review(&record).unwrap().turns.len(), 3);
}

#[test]
fn the_largest_results_still_have_a_score() {
    let mut results = Results::default();
    (results.wins, results.losses) = (u32::MAX, u32::MAX);
    assert_eq!(results.percent(), Some(50.0));
}

#[test]
fn a_position_survives_serde() {
    let positions = random_games().flat_map(|game| game.positions().collect::<Vec<_>>()).chain([mid_turn()]);
    for position in positions {
        assert_eq!(serde_json::from_str::<Position>(&serde_json::to_string(&position).unwrap()).unwrap(), position);
    }
}

#[test]
fn a_stored_position_opens_and_a_damaged_one_names_its_fault() {
    let stored = include_str!("../stored/position-1.json");
    assert_eq!(serde_json::from_str::<Position>(stored).unwrap(), *played(GameKind::Reversi, 4, "b1").position());
    for (good, bad, cause) in [
        (r#""version":1"#, r#""version":2"#, "version 2"),
        ("reversi", "chess", "expected reversi or connect6"),
        ("-X--", "-X-", "15 cells"),
        (r#""moves_left":1"#, r#""moves_left":2"#, "cannot have 2 moves left"),
    ] {
        let error = serde_json::from_str::<Position>(&stored.replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_static_evaluation_is_near_the_truth_and_for_the_side_to_move() {
    let mut engine = Engine::default();
    let mut centidiscs = |position: Position| match engine.evaluate(&position) {
        Ok(Score::Centidiscs(score)) => score,
        other => panic!("{other:?}"),
    };
    let (mut error, mut magnitude) = (0, 0);
    let game = random_games().find(|game| game.size() == 8).unwrap();
    for ending in game.positions().filter(|position| (1..=14).contains(&position.empties())) {
        let solved = Engine::default().think(&ending, Search::new(Goal::Solve)).unwrap().lines[0].score;
        let Score::Centidiscs(exact) = solved else { panic!("{solved:?}") };
        (error, magnitude) = (error + (centidiscs(ending) - exact).abs(), magnitude + exact.abs());
    }
    assert!(error < magnitude / 2, "{error} of {magnitude}");
    let must_pass = *played(GameKind::Reversi, 8, "d3 c3 b3 b2 f5 a3 a1 c1").position();
    assert_eq!(centidiscs(must_pass), -centidiscs(must_pass.after(&[Move::Pass]).unwrap()));

    // White has wasted two stones in the corners, so Black is ahead. `sign` is 1 where Black is to move.
    for (moves, sign) in [("J9 A0 S18", 1), ("J9 A0 S18 K10", 1), ("J9 A0 S18 K10 K9", -1)] {
        let score = engine.evaluate(played(GameKind::Connect6, 19, moves).position());
        assert!(matches!(score, Ok(Score::Points(points)) if points * sign > 100), "{moves}: {score:?}");
    }
}

#[test]
fn every_position_has_an_evaluation_and_a_policy_until_the_end() {
    let mut engine = Engine::default();
    for position in random_games().flat_map(|game| game.positions().collect::<Vec<_>>()) {
        if let Some(outcome) = position.outcome() {
            assert_eq!(engine.evaluate(&position), Err(SearchError::GameOver(outcome)));
            continue;
        }
        assert!(engine.evaluate(&position).is_ok(), "{position}");
        if position.kind() == GameKind::Connect6 {
            let policy = engine.policy(&position).unwrap();
            assert_eq!(policy.len(), position.empties());
            assert!(policy.iter().all(|&(point, _)| position.cell(point).is_none()));
            assert!((policy.iter().map(|&(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-9, "{position}");
        }
    }
}

#[test]
fn a_review_by_the_library_equals_the_protocols() {
    let record = record::parse("f5 f6 e6 f4 g7 c6").unwrap();
    let mut limits = Limits::default();
    limits.depth = Some(5);
    let (engine, stop) = (&mut Engine::default(), &StopToken::default());
    let review = Reviewer { engine, effort: Effort::per_search(limits), stop }.review(&record).unwrap();
    let marks: Vec<_> = review.turns.iter().map(|turn| turn.mark().map(Mark::name)).collect();
    assert!(marks[4].is_some());

    let mut interpreter = Interpreter::new();
    interpreter.ask("newgame reversi 8\nset movetime 0\nset depth 5\nplay f5 f6 e6 f4 g7 c6");
    let reply: serde_json::Value =
        serde_json::from_str(interpreter.ask("review").trim().lines().last().unwrap()).unwrap();
    assert_eq!(reply["turns"].as_array().unwrap().iter().map(|turn| turn["mark"].as_str()).collect::<Vec<_>>(), marks);
}

#[test]
fn the_engine_and_its_requests_can_move_to_another_thread() {
    fn sent<T: Send + 'static>(value: T) -> T {
        thread::spawn(|| value).join().unwrap()
    }
    let (sender, depths) = std::sync::mpsc::channel();
    let search = Search::new(Goal::Analyze(1)).depth(2);
    let search = sent(search.progress(move |report| sender.send(report.lines[0].depth).unwrap()));
    sent(Engine::default()).think(&Position::new(GameKind::Reversi, 8).unwrap(), search).unwrap();
    assert!(depths.iter().eq([1, 2]));
    assert_eq!(sent(Interpreter::new()).ask("name"), "= flipsix\n\n");
    assert!(sent(Explorer::default()).is_empty());
}

/// If this fails, it does so by a stack overflow, which aborts the whole test run.
#[test]
fn a_small_stack_is_enough_for_deep_searches() {
    const STACK_BYTES: usize = 128 << 10;
    let work = || {
        let mut engine = Engine::default();
        let wide = random_games().find(|game| game.size() == 20).unwrap();
        let ending = wide.positions().find(|position| position.empties() == 14).unwrap();
        assert_eq!(engine.think(&ending, Search::new(Goal::Solve)).unwrap().lines[0].certainty.to_string(), "exact");
        // Searches that end within a test are shallow, so the callback stands in for the frames of a deep one.
        let search = Search::new(Goal::Analyze(1)).depth(6).progress(|_| _ = black_box(&mut [0_u8; 8 * STACK_BYTES]));
        assert!(engine.think(wide.start(), search).is_ok());
        assert!(engine.perft(&ending, 5, &StopToken::default()).unwrap().is_some());

        let won = played(GameKind::Connect6, 26, "J9 A0 A18 K9 L9 S0 S18 J10 J11 A9 S9");
        let (_, proof) = engine.prove(&won, Search::new(Goal::Solve).nodes(100_000)).unwrap();
        assert!(proof.unwrap().unwrap().game().moves().len() > won.moves().len());
        assert!(!engine.ranking(won.position()).iter().any(|ranked| ranked.turn.is_empty()));

        let reply = Interpreter::new().ask("newgame reversi 20\nset nodes 20000\ngenmove\nnewgame connect6\ngenmove");
        assert!(!reply.contains('?'), "{reply}");
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
}

#[test]
fn every_level_varies_its_opening_with_either_colour_against_a_fixed_opponent() {
    for (kind, plies) in [(GameKind::Reversi, 10), (GameKind::Connect6, 5)] {
        for (level, colour) in [9, 10].into_iter().flat_map(|level| [(level, Colour::Black), (level, Colour::White)]) {
            let mut settings = Settings::default();
            (settings.level, settings.book) = (Level::Graded(level), false);
            let opening = |seed| {
                let (mut game, mut engine) = (Game::new(kind, kind.default_size()).unwrap(), Engine::new(settings));
                engine.seed(seed);
                while game.moves().len() < plies {
                    let goal = if game.turn() == Some(colour) { Goal::Choose } else { Goal::Analyze(1) };
                    let report = engine.think(game.position(), Search::new(goal).depth(2)).unwrap();
                    game.play_all(report.lines[0].turn()).unwrap();
                }
                game.to_string()
            };
            let openings: HashSet<_> = (0..20).map(opening).collect();
            assert!(openings.len() >= 3, "{kind}, level {level} as {colour}: {openings:?}");
        }
    }
}

#[test]
fn play_text_takes_what_the_command_play_takes() {
    for text in ["f5 d6", "f5d6", "5f,6d", "black f5 d6", "B F5-D6", "white f5", "black", "f5 a1", "f5d"] {
        let (mut game, mut engine) = (Game::new(GameKind::Reversi, 8).unwrap(), Interpreter::new());
        engine.ask("newgame reversi 8");
        assert_eq!(game.play_text(text).is_ok(), engine.ask(&format!("play {text}")).starts_with('='), "{text}");
        assert_eq!(engine.ask("history").trim_matches(['=', ' ', '\n']), game.to_string(), "{text}");
    }
}
