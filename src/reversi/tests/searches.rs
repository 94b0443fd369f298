use super::naive::Naive;
use super::{Harness, after, exact_discs, played_to, scattered};
use crate::base::{Colour, GameKind};
use crate::reversi::{Position, Tuning};
use crate::search::{Certainty, Limits, ScoreWindow, TranspositionTable};
use crate::simd::CpuPath;

#[test]
fn every_move_of_an_endgame_gets_its_minimax_score_on_every_size() {
    let mut random = fastrand::Rng::with_seed(3);
    for size in GameKind::Reversi.sizes() {
        let mut harness = Harness::new();
        for round in 0..(800 / (size * size)).max(4) {
            let empties = random.usize(1..=if size <= 8 { 8 } else { 6 });
            let position = if round % 2 == 0 {
                scattered(size, empties, &mut random)
            } else {
                played_to(size, empties, &mut random)
            };
            if position.outcome().is_some() {
                continue;
            }
            let naive = Naive::of(&position);
            let report = harness.run(Limits::default(), |player, context| player.analyze(&position, 99, context));
            assert_eq!(report.lines.len(), position.legal_moves().len());
            for line in &report.lines {
                assert_eq!(exact_discs(&position, line), -naive.after(line.moves[0].point()).solve(), "{position:?}");
            }
        }
    }
}

#[test]
fn a_deep_solve_is_the_best_of_its_moves_with_any_threads_and_after_other_searches() {
    let mut random = fastrand::Rng::with_seed(4);
    for (size, empties) in [(6, 19), (8, 17), (8, 18), (10, 15), (14, 13), (20, 12)] {
        let position = played_to(size, empties, &mut random);
        let mut fresh = Harness::new();
        let children = position.legal_moves().into_iter().filter_map(|played| position.after(played));
        let expected = children.map(|child| -fresh.solve(&child)).max().unwrap();
        let mut used = Harness::new();
        used.settings.threads = 3;
        used.run(Limits::nodes(100_000), |player, context| player.analyze(&position, 3, context));
        assert_eq!(used.solve(&position), expected, "{position:?}");
    }
}

#[test]
fn the_caches_of_a_thread_shorten_its_next_search_but_never_serve_another_size() {
    let nodes = |harness: &mut Harness, position: &Position| {
        harness.table = TranspositionTable::new(2).unwrap();
        harness.run(Limits::default(), |player, context| player.solve(position, context)).nodes
    };
    let random = &mut fastrand::Rng::with_seed(7);
    let (position, smaller, mut harness) = (played_to(6, 16, random), played_to(4, 10, random), Harness::new());
    let cold = nodes(&mut harness, &position);
    assert!(nodes(&mut harness, &position) < cold);
    nodes(&mut harness, &smaller);
    assert_eq!(nodes(&mut harness, &position), cold);
}

#[test]
fn a_solved_line_reaches_the_end_though_the_table_has_lost_it() {
    for threads in [1, 3] {
        let position = played_to(8, 20, &mut fastrand::Rng::with_seed(7));
        let mut cramped = Harness { table: TranspositionTable::new(1).unwrap(), ..Harness::new() };
        cramped.table.shrink(256);
        cramped.settings.threads = threads;
        assert_eq!(cramped.solve(&position), Harness::new().solve(&position));
    }
}

#[test]
fn a_window_gives_the_score_or_a_true_bound_with_fewer_nodes() {
    let (mut random, mut nodes) = (fastrand::Rng::with_seed(9), [0; 2]);
    for round in 0..40 {
        let position = played_to([6, 8, 10][round % 3], 1 + round % 15, &mut random);
        if position.outcome().is_some() {
            continue;
        }
        let solved = Harness::new().run(Limits::default(), |player, context| player.solve(&position, context));
        let exact = solved.lines[0].score.centidiscs();
        for (alpha, beta) in
            [(-100, 100), (0, 1), (exact - 150, exact + 100), (exact, exact + 200), (exact - 100, exact)]
        {
            let window = Some(ScoreWindow { alpha, beta });
            let report = Harness::new()
                .run(Limits::default(), |player, context| player.search_in_window(&position, window, true, context));
            let found = report.lines[0].score.centidiscs();
            match exact {
                _ if exact <= alpha => assert!((exact..=alpha).contains(&found), "{position:?} {window:?}"),
                _ if exact >= beta => assert!((beta..=exact).contains(&found), "{position:?} {window:?}"),
                _ => assert_eq!(100 * exact_discs(&position, &report.lines[0]), exact),
            }
            nodes = if alpha == -100 { [nodes[0] + report.nodes, nodes[1] + solved.nodes] } else { nodes };
        }
    }
    assert!(2 * nodes[0] < nodes[1], "{nodes:?}");
}

#[test]
fn perfect_play_on_4x4_loses_by_ten() {
    assert_eq!(Harness::new().solve(&Position::new(4).unwrap()), -10);
}

/// The expected sums of nodes and scores check that every SIMD back end searches the same tree, even on a CPU that can
/// run only one. They must be updated whenever the search or the weights change, like the signature of `flipsix bench`.
#[test]
fn all_kernels_search_the_same_tree() {
    let mut random = fastrand::Rng::with_seed(5);
    let positions: Vec<_> = (GameKind::Reversi.sizes().skip(1))
        .flat_map(|size| [size * size / 2, 16].map(|empties| played_to(size, empties, &mut random)))
        .collect();
    let mut portable = None;
    for cpu in CpuPath::available() {
        let search = |position| {
            let mut harness = Harness::new();
            harness.settings.cpu = cpu;
            let report = harness.run(Limits::nodes(20_000), |player, context| player.analyze(position, 2, context));
            (report.lines, report.nodes)
        };
        let results: Vec<_> = positions.iter().map(search).collect();
        let nodes: u64 = results.iter().map(|(_, nodes)| nodes).sum();
        let centidiscs: i32 = results.iter().flat_map(|(lines, _)| lines).map(|line| line.score.centidiscs()).sum();
        assert_eq!((nodes, centidiscs), (324_267, -21_773), "{cpu}");
        assert_eq!(&results, portable.get_or_insert_with(|| results.clone()), "{cpu}");
    }
}

#[test]
fn an_unfinished_solve_is_not_called_exact() {
    let position = played_to(8, 24, &mut fastrand::Rng::with_seed(6));
    for nodes in [1, 1000, 50_000] {
        let report = Harness::new().run(Limits::nodes(nodes), |player, context| player.solve(&position, context));
        assert_ne!(report.lines[0].certainty, Certainty::Exact);
        assert!(position.legal_moves().contains(&report.lines[0].moves[0]));
    }
}

#[test]
fn a_game_that_must_end_early_is_solved_however_many_cells_are_empty() {
    for size in GameKind::Reversi.sizes().skip(1) {
        let mut cells = vec![None; size * size];
        (cells[0], cells[1], cells[3]) = (Some(Colour::Black), Some(Colour::White), Some(Colour::White));
        let position = Position::from_cells(size, &cells, Colour::Black).unwrap();
        assert_eq!(Harness::new().solve(&position), Naive::of(&position).solve());
    }
}

#[test]
fn every_estimate_has_a_line_after_searches_that_were_cut_short() {
    let (mut harness, game) = (Harness::new(), "f5 d6 c3 d3 c4 f4 e6 f6 g4 f3 e3 e2");
    for plies in 1..=12 {
        let position = after(8, &game[..3 * plies - 1]);
        for nodes in [5_000, 20_000] {
            let report = harness.run(Limits::nodes(nodes), |player, context| player.analyze(&position, 99, context));
            assert!(report.lines.iter().all(|line| line.moves.len() > 1), "{report:?}");
        }
    }
}

#[test]
fn a_search_ends_at_the_limits_of_the_tuners_ranges() {
    let tuning = Tuning { solver_gap: 10, endgame_probcut_start: 6, endgame_probcut_growth: 20, ..Tuning::for_size(8) };
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..10 {
        let position = played_to(8, 18, &mut random);
        let [plain, tuned] = [None, Some(tuning)].map(|tuning| {
            let mut harness = Harness::new();
            harness.player.tuning = tuning;
            let report = harness.run(Limits::depth(18), |player, context| player.analyze(&position, 1, context));
            report.best().map(|line| line.score)
        });
        assert_eq!(plain, tuned);
    }
}
