use super::searches::Bench;
use super::{after, played_to};
use crate::base::Colour;
use crate::reversi::Position;
use crate::search::{Certainty, Level, Limits, Score};

#[test]
fn an_opponent_that_takes_every_disc_it_can_wipes_out_no_level_from_5() {
    let mut bench = Bench::new();
    for (size, seed) in
        [8, 10, 14, 20].into_iter().flat_map(|size| (0..240 / size as u64).map(move |seed| (size, seed)))
    {
        let level = [Level::Graded(5), Level::Graded(7), Level::Max][seed as usize % 3];
        let mut position = played_to(size, size * size - 8 - seed as usize % 2, &mut fastrand::Rng::with_seed(seed));
        let engine = position.side();
        // The danger has passed once the discs reach the edges.
        for _ in 0..(4 * size) {
            bench.settings.level = if position.side() == engine { level } else { Level::Greedy };
            let report = bench.run(Limits::nodes(500), |player, context| player.choose(&position, context));
            position = report.best().and_then(|line| position.after(line.moves[0])).unwrap_or(position);
        }
        assert!(position.count(engine) > 0, "size {size}, seed {seed}");
    }
}

/// Most moves here lose every disc, and no hunt has the nodes to prove it.
#[test]
fn a_side_that_is_well_ahead_shuns_a_wipe_out_that_it_cannot_prove() {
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
    let cell = |mark| Colour::BOTH.into_iter().zip(['X', 'O']).find(|side| side.1 == mark).map(|side| side.0);
    let cells: Vec<_> = rows.concat().chars().map(cell).collect();
    for level in [Level::Graded(7), Level::Max] {
        let (mut bench, mut position) = (Bench::new(), Position::from_cells(14, &cells, Colour::Black).unwrap());
        for _ in 0..30 {
            bench.settings.level = if position.side() == Colour::Black { level } else { Level::Greedy };
            let report = bench.run(Limits::nodes(2000), |player, context| player.choose(&position, context));
            position.play(report.best().expect("wiped out").moves[0]).unwrap();
        }
    }
}

#[test]
fn a_side_that_is_ahead_does_not_live_on_a_few_discs() {
    let mut bench = Bench::new();
    for (size, plies, seed) in (0..4).flat_map(|seed| [(14, 71, seed), (20, 61, seed)]) {
        let mut position = played_to(size, size * size - 8, &mut fastrand::Rng::with_seed(seed));
        let engine = position.side();
        for _ in 0..plies {
            bench.settings.level = if position.side() == engine { Level::Graded(7) } else { Level::Greedy };
            let report = bench.run(Limits::nodes(500), |player, context| player.choose(&position, context));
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
        assert_eq!(Bench::new().solve(&position), area);
        let (earlier, fatal) = moves.rsplit_once(' ').unwrap();
        let earlier = after(size, earlier);
        let lines = Bench::new().run(Limits::depth(1), |player, context| player.analyze(&earlier, 99, context)).lines;
        assert_eq!(lines.len(), earlier.legal_moves().len());
        let line = lines.iter().find(|line| earlier.after(line.moves[0]) == Some(position)).expect(fatal);
        assert_eq!((line.score, line.certainty), (Score::Centidiscs(-100 * area), Certainty::Exact));
    }
}

/// On 4×4 the full search can check every claim.
#[test]
fn no_wipe_out_is_invented() {
    let (mut random, mut claims) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let position = super::scattered(4, random.usize(5..10), &mut random);
        let lines = Bench::new().run(Limits::depth(1), |player, context| player.analyze(&position, 99, context)).lines;
        for line in lines.iter().filter(|line| line.certainty == Certainty::Exact) {
            let truth = -super::naive::Naive::of(&position).after(line.moves[0].point()).solve();
            assert_eq!(line.score, Score::Centidiscs(100 * truth), "{position:?}");
            claims += 1;
        }
    }
    assert!(claims > 20, "{claims}");
}
