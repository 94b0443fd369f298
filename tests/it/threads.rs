//! The search threads and their caches, which outlast a search.

use std::panic::{RefUnwindSafe, UnwindSafe};

use flipsix::{Engine, Game, GameKind, Goal, Line, Position, Search, SearchError, Settings};

/// A position after random play.
fn with_empties(size: usize, empties: usize) -> Position {
    let (mut game, mut random) = (Game::new(GameKind::Reversi, size).unwrap(), fastrand::Rng::with_seed(2));
    while game.position().empties() > empties {
        game.play(random.choice(game.legal_moves()).unwrap()).unwrap();
    }
    *game.position()
}

fn analysis(engine: &mut Engine, position: &Position, depth: u32) -> (Vec<Line>, u64) {
    let report = engine.think(position, Search::new(Goal::Analyze(2)).depth(depth)).unwrap();
    (report.lines, report.nodes)
}

fn configure(engine: &mut Engine, change: impl FnOnce(&mut Settings)) {
    let mut settings = engine.settings();
    change(&mut settings);
    engine.configure(settings).unwrap();
}

#[test]
fn nothing_of_earlier_searches_outlasts_the_transposition_table() {
    let ways_to_clear: [fn(&mut Engine); 4] = [
        Engine::clear,
        |engine| configure(engine, |settings| settings.hash_mib += 1),
        |engine| engine.load_data(&include_bytes!("../../src/reversi/data/6x6.weights")[..]).unwrap(),
        |engine| _ = analysis(engine, &with_empties(6, 20), 3),
    ];
    for (position, depth) in [(with_empties(8, 40), 7), (with_empties(8, 15), 15), (with_empties(16, 200), 4)] {
        for (index, clear) in ways_to_clear.iter().enumerate() {
            let mut engine = Engine::default();
            analysis(&mut engine, &position, depth);
            clear(&mut engine);
            let expected = analysis(&mut Engine::new(engine.settings()), &position, depth);
            assert_eq!(analysis(&mut engine, &position, depth), expected, "way {index}");
        }
    }
}

#[test]
fn a_shallow_search_runs_on_one_thread() {
    let (position, mut engine) = (with_empties(8, 40), Engine::default());
    configure(&mut engine, |settings| settings.threads = 4);
    assert_eq!(analysis(&mut engine, &position, 4), analysis(&mut Engine::default(), &position, 4));
}

#[test]
fn the_threads_search_again_after_a_panic() {
    fn unwind_safe<T: Sync + UnwindSafe + RefUnwindSafe>(value: T) -> T {
        value
    }
    let (position, mut engine) = (with_empties(8, 18), unwind_safe(Engine::default()));
    configure(&mut engine, |settings| settings.threads = 3);
    let failing = Search::new(Goal::Analyze(1)).progress(|report| assert!(report.lines[0].depth < 6));
    assert_eq!(engine.think(&position, failing).unwrap_err(), SearchError::Internal);
    let solve = |engine: &mut Engine| engine.think(&position, Search::new(Goal::Solve)).unwrap().lines[0].score;
    assert_eq!(solve(&mut engine), solve(&mut Engine::default()));
}
