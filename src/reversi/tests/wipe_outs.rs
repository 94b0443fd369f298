use super::{Harness, after, exact_discs, played_to};
use crate::base::{Colour, Point};
use crate::reversi::{Player, Position, greedy_move};
use crate::search::{Certainty, Level, Limits, Score, SearchContext};

/// A position from a diagram. The rows start at the top left corner, and may leave out their trailing empty cells.
fn drawn(size: usize, rows: &[&str], side: Colour) -> Position {
    let cell = |point: Point| {
        let mark = rows.get(usize::from(point.row))?.chars().nth(point.column.into())?;
        "XO".find(mark).map(|colour| Colour::BOTH[colour])
    };
    Position::from_cells(size, &Point::all(size).map(cell).collect::<Vec<_>>(), side).unwrap()
}

#[test]
fn an_opponent_that_takes_every_disc_it_can_wipes_out_no_level_from_5() {
    let mut harness = Harness::new();
    for (size, seed) in
        [8, 10, 14, 20].into_iter().flat_map(|size| (0..240 / size as u64).map(move |seed| (size, seed)))
    {
        let level = [Level::Graded(5), Level::Graded(7), Level::Max][seed as usize % 3];
        let mut position = played_to(size, size * size - 8 - seed as usize % 2, &mut fastrand::Rng::with_seed(seed));
        let engine = position.side();
        // `4 * size` plies are enough: by then the discs reach the edges, and the danger of a wipe-out has passed.
        for _ in 0..(4 * size) {
            harness.settings.level = if position.side() == engine { level } else { Level::Greedy };
            let report = harness.run(Limits::nodes(500), |player, context| player.choose(&position, context));
            position = report.best().and_then(|line| position.after(line.moves[0])).unwrap_or(position);
        }
        assert!(position.count(engine) > 0, "size {size}, seed {seed}");
    }
}

/// `quick_analyze` runs no prover, so only the evaluation keeps the engine safe.
#[test]
fn the_evaluation_alone_keeps_a_shallow_search_from_being_wiped_out() {
    let mut harness = Harness::new();
    for seed in 0..60 {
        let mut position = played_to(20, 392 - seed as usize % 2, &mut fastrand::Rng::with_seed(seed));
        let engine = position.side();
        for _ in 0..70 {
            let played = if position.side() == engine {
                let search =
                    |player: &Player, context: &mut SearchContext<'_>| player.quick_analyze(&position, 1, context);
                harness.run(Limits::depth(2), search).best().map(|line| line.moves[0])
            } else {
                greedy_move(&position)
            };
            position = played.and_then(|played| position.after(played)).unwrap_or(position);
        }
        assert!(position.count(engine) > 0, "seed {seed}");
    }
}

/// In this position most of Black's moves lose every disc, but the prover's node budget is too small to show it.
#[test]
fn a_search_escapes_a_wipe_out_that_it_cannot_prove() {
    let rows = [
        "..............",
        ".....O........",
        ".O....OOO.....",
        "..OOO.OOOO....",
        "..OOOOOOOO....",
        "..OOOOOOXOOO..",
        "..OOOOOOXOOO..",
        "..OOOOOXXO....",
        ".OOOOOOOOO....",
        ".OOOOOOOOO....",
        "..OOOO.O..O...",
        ".OO.OO........",
        "....O.........",
        "..............",
    ];
    let (mut harness, mut position) = (Harness::new(), drawn(14, &rows, Colour::Black));
    for _ in 0..30 {
        harness.settings.level = if position.side() == Colour::Black { Level::Max } else { Level::Greedy };
        let report = harness.run(Limits::nodes(5000), |player, context| player.choose(&position, context));
        position.play(report.best().expect("wiped out").moves[0]).unwrap();
    }
    assert!(position.count(Colour::Black) > 0);
}

#[test]
fn a_side_that_is_ahead_keeps_a_reserve_of_discs() {
    let mut harness = Harness::new();
    for (size, plies, seed) in (0..4).flat_map(|seed| [(14, 71, seed), (20, 61, seed)]) {
        let mut position = played_to(size, size * size - 8, &mut fastrand::Rng::with_seed(seed));
        let engine = position.side();
        for _ in 0..plies {
            harness.settings.level = if position.side() == engine { Level::Graded(7) } else { Level::Greedy };
            let report = harness.run(Limits::nodes(500), |player, context| player.choose(&position, context));
            position = report.best().and_then(|line| position.after(line.moves[0])).unwrap_or(position);
        }
        assert!(position.count(engine) >= 10, "size {size}, seed {seed}: {}", position.count(engine));
    }
}

#[test]
fn a_wipe_out_is_solved_at_once_from_both_sides() {
    for (size, moves) in [(8, "d3 c3 b3 d2 e1 d6 d7 e3"), (10, "e4 d4 c4 e3 f2 e7 e8 f4")] {
        let position = after(size, moves);
        let area = (size * size) as i32;
        assert_eq!(Harness::new().solve(&position), area);
        let (earlier, fatal) = moves.rsplit_once(' ').unwrap();
        let earlier = after(size, earlier);
        let lines = Harness::new().run(Limits::depth(1), |player, context| player.analyze(&earlier, 99, context)).lines;
        assert_eq!(lines.len(), earlier.legal_moves().len());
        let line = lines.iter().find(|line| earlier.after(line.moves[0]) == Some(position)).expect(fatal);
        assert_eq!((line.score, line.certainty), (Score::Centidiscs(-100 * area), Certainty::Exact));
    }
}

#[test]
fn a_win_by_a_wipe_out_is_exact_among_other_lines() {
    let position = after(8, "e6 f4 e3 f6 g5 d6 e7 f5");
    for count in [2, 99] {
        let report = Harness::new().run(Limits::depth(3), |player, context| player.analyze(&position, count, context));
        let [first, second, ..] = &report.lines[..] else { panic!("{report:?}") };
        assert_eq!(report.lines.len(), count.min(position.legal_moves().len()));
        assert_eq!((exact_discs(&position, first), second.certainty), (64, Certainty::Estimate));
    }
}

#[test]
fn the_line_of_a_wipe_out_reaches_the_end_for_both_sides() {
    let with_passes = ["", "....XX", "...XXX", ".O..OX", ".X.XX", ".OX.XX"];
    let wide = ["", "", "", "", ".....XXXXXX", ".....XX.O", "....XXXOXXXX", "...X..O"];
    for (mut position, plies) in [(drawn(8, &with_passes, Colour::White), 12), (drawn(12, &wide, Colour::White), 8)] {
        let exact_lines = |position: &Position, count| {
            let report =
                Harness::new().run(Limits::depth(1), |player, context| player.analyze(position, count, context));
            report.lines.into_iter().filter(|line| line.certainty == Certainty::Exact).collect::<Vec<_>>()
        };
        let longest = exact_lines(&position, usize::MAX).into_iter().max_by_key(|line| line.moves.len()).unwrap();
        assert_eq!((exact_discs(&position, &longest), longest.moves.len()), (-(position.size().pow(2) as i32), plies));
        // The prover has a smaller node budget for wins than for losses, so the winning side may see the wipe-out only
        // in the last part of the line.
        let mut won = Vec::new();
        for played in &longest.moves[..plies - 1] {
            position.play(*played).unwrap();
            won.extend(exact_lines(&position, 1).into_iter().filter(|line| exact_discs(&position, line) > 0));
        }
        assert!(won.iter().any(|line| line.moves.len() >= 3), "{won:?}");
    }
}

/// Uses 4×4 boards, where plain minimax can check every score that is reported as exact.
#[test]
fn no_wipe_out_is_invented() {
    let (mut random, mut claims) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let position = super::scattered(4, random.usize(5..10), &mut random);
        let lines =
            Harness::new().run(Limits::depth(1), |player, context| player.analyze(&position, 99, context)).lines;
        for line in lines.iter().filter(|line| line.certainty == Certainty::Exact) {
            let truth = -super::naive::Naive::of(&position).after(line.moves[0].point()).solve();
            assert_eq!(line.score, Score::Centidiscs(100 * truth), "{position:?}");
            claims += 1;
        }
    }
    assert!(claims > 20, "{claims}");
}
