//! Checks the board, the network and the proofs against naive, exhaustive implementations.

mod fixtures;
mod naive;
mod proof_files;
mod proofs;

use super::board::Board;
use super::cell::{Cell, CellSet};
use super::eval::Evaluator;
use super::eval::layer_bucket::LAYER_BUCKETS;
use super::eval::pattern::{FAMILIES, PATTERNS};
use super::eval::weights::{Dimensions, Weights};
use super::mcts::TurnStats;
use super::{Position, Tuning, draw};
use crate::base::datafile::Frame;
use crate::base::{Colour, Outcome, Point};
use crate::search::{Level, Score};
use crate::simd::CpuPath;
use fixtures::{TestEngine, indices, played, scattered};
use naive::NaiveBoard;

#[test]
fn threats_and_blocks_match_the_naive_ones_on_every_size() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut seen = [0; 4];
    for size in (6..=26).chain((7..12).cycle().take(150)) {
        let position = scattered(size, random.usize(size * size / 5..size * size), 1, &mut random);
        let (board, naive) = (Board::new(&position), NaiveBoard::new(&position));
        for side in Colour::BOTH {
            let mut found: Vec<_> = board.threats(side).map(|gaps| indices(gaps, size)).collect();
            let mut wanted: Vec<_> = naive.threats(side, 2).map(|gaps| [gaps[0], gaps[gaps.len() - 1]]).collect();
            found.sort_unstable();
            wanted.sort_unstable();
            assert_eq!(found, wanted);
            seen[board.threat_count(side)] += 1;
            let Some(blocks) = board.blocks(side) else { continue };
            let mut listed = naive.turns(2);
            listed.retain(|turn| {
                blocks.singles.iter().any(|cell| turn.contains(&cell.point().index(size)))
                    || blocks.pairs.iter().any(|&pair| indices(pair, size) == *turn)
            });
            assert_eq!(listed, naive.defences(side.opponent(), 2));
        }
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn the_network_gives_the_same_after_any_detour_on_any_cpu_and_under_symmetry() {
    let mut random = fastrand::Rng::with_seed(2);
    for size in 6..=26 {
        let position = scattered(size, 2 * size, 3, &mut random);
        let view = |evaluator: &mut Evaluator<'_>, board: &Board, side| {
            let costs =
                evaluator.rank(board, side, 2, &CellSet::ALL, 8).items.iter().map(|item| item.0).collect::<Vec<_>>();
            (evaluator.value(board, side), costs)
        };
        let mut board = Board::new(&Position::new(size).unwrap());
        let mut evaluator = Evaluator::new(Weights::built_in(), CpuPath::detect());
        for (point, side) in Point::all(size).filter_map(|point| Some((point, position.cell(point)?))) {
            let detour = random.choice(board.empty().iter().collect::<Vec<Cell>>()).unwrap();
            board.place(detour, side.opponent());
            evaluator.value(&board, side);
            board.undo();
            board.place(point.into(), side);
        }
        let symmetry = size as u8 % 8;
        let image: Vec<_> = Point::all(size)
            .map(|point| position.cell(point.transformed(symmetry, size)).map(Colour::opponent))
            .collect();
        let image = Board::new(&Position::from_cells(size, &image, Colour::White).unwrap());
        let mut fresh = Evaluator::new(Weights::built_in(), CpuPath::Portable);
        assert_eq!(view(&mut evaluator, &board, Colour::Black), view(&mut fresh, &image, Colour::White), "size {size}");
    }
}

/// The expected values were computed by the version of flipsix that wrote each weights file.
#[test]
fn stored_weights_of_every_version_score_as_they_did() {
    for (version, expected) in
        [(1, [-17, -17, -20, -19]), (2, [-26, -26, -30, -30]), (3, [-27, -31, -34, -32]), (4, [8, 12, 23, 26])]
    {
        let file =
            std::fs::File::open(format!("{}/tests/stored/connect6-{version}.weights", env!("CARGO_MANIFEST_DIR")));
        let weights = Weights::read(Frame::read_single(file.unwrap()).unwrap()).unwrap();
        let values =
            ["E4 H6 B8", "E4 H6 B8 E1 B6", "E4 H6 B8 E1 B6 F1 G5", "E4 H6 B8 E1 B6 F1 G5 D5 A8"].map(|stones| {
                let position = played(9, stones);
                Evaluator::new(&weights, CpuPath::detect()).evaluate(&Board::new(&position), position.side())
            });
        assert_eq!(values.map(|value| value.points), expected, "version {version}");
        assert_eq!(values.iter().any(|value| value.log_error != 0), version >= 4, "version {version}");
    }
}

#[test]
fn the_widest_networks_and_those_with_padded_vectors_run() {
    for (width, hidden, line) in [(128, 512, 128), (112, 496, 112), (16, 16, 16)] {
        let dimensions = Dimensions { width, hidden, line };
        let (channels, stack) =
            (dimensions.channels(), |inputs: usize, outputs| LAYER_BUCKETS * (inputs + 1) * outputs);
        let cells = (2 * PATTERNS + 1) * channels;
        let lines = 2 * stack(channels, line) + 2 * FAMILIES * (channels + line);
        let heads = hidden + 1 + stack(hidden, channels + line) + dimensions.error_numbers();
        let count = cells + lines + stack(dimensions.pools(), hidden) + stack(hidden, hidden) + heads;
        let file = dimensions.encode(std::iter::repeat_n(9, count)).unwrap();
        let weights = Weights::read(Frame::read_single(&file[..]).unwrap()).unwrap();
        let board = Board::new(&played(9, "E4 H6 H7 E5 D4"));
        let [fastest, portable] = [CpuPath::detect(), CpuPath::Portable].map(|cpu| {
            let mut evaluator = Evaluator::new(&weights, cpu);
            (evaluator.value(&board, Colour::White), evaluator.rank(&board, Colour::White, 2, board.empty(), 3).items)
        });
        assert_eq!((fastest.1.len(), fastest), (3, portable));
    }
}

#[test]
fn wild_weights_cause_no_panic_and_a_wrong_length_is_refused() {
    let (dimensions, mut payload) = Weights::split(Frame::read_single(&*Weights::BUILT_IN.bytes()).unwrap()).unwrap();
    let encode = |payload: &[i16]| dimensions.encode(payload.iter().copied());
    assert!(encode(&payload[1..]).is_err() && encode(&[&payload[..], &[0]].concat()).is_err());
    let (mut engine, mut random, row) = (TestEngine::new(), fastrand::Rng::with_seed(3), dimensions.channels());
    payload.fill_with(|| random.i16(..));
    // Zero the thresholds, since a file with a negative one would not load.
    payload[2 * PATTERNS * row..][..row].fill(0);
    let file = encode(&payload).unwrap();
    engine.player.load(Frame::read_single(&file[..]).unwrap()).unwrap();
    for (size, level) in [(9, Level::Max), (26, Level::Max), (19, Level::Graded(1))] {
        engine.settings.level = level;
        let mut position = scattered(size, 3 * size, 4, &mut random);
        let report = engine.ask(2000, |player, context| player.choose(&position, context));
        report.lines[0].turn().iter().for_each(|&stone| position.play(stone).unwrap());
    }
}

#[test]
fn every_line_is_legal_on_any_board_however_early_the_search_stops() {
    let (mut engine, mut random) = (TestEngine::new(), fastrand::Rng::with_seed(4));
    for round in 0..420 {
        let size = if round < 84 { 6 + round % 21 } else { 6 + round % 5 };
        let stones = [random.usize(..size), random.usize(..size * size), size * size - random.usize(1..6)][round % 3];
        let cells = NaiveBoard::new(&scattered(size, stones, random.usize(1..=4), &mut random)).cells;
        let position = Position::from_cells(size, &cells, Colour::BOTH[random.usize(..2)]).unwrap();
        engine.settings.level =
            [Level::Random, Level::Greedy, Level::Graded(random.u8(1..=10)), Level::Max][random.usize(..4)];
        engine.settings.threads = 1 + usize::from(round % 7 == 0);
        let nodes = [1, 200, 1500][random.usize(..3)];
        let reports = [
            engine.ask(nodes, |player, context| player.choose(&position, context)),
            engine.ask(nodes, |player, context| player.analyze(&position, 4, context)),
            engine.ask(nodes, |player, context| player.solve(&position, context).0),
        ];
        for report in reports {
            assert!(!report.lines.is_empty());
            for (rank, line) in report.lines.iter().enumerate() {
                let mut after = position;
                line.turn().iter().for_each(|&stone| after.play(stone).unwrap());
                assert!(
                    after.outcome().is_some()
                        || (after.side() != position.side() && line.turn_length == position.stones_left())
                );
                line.moves[line.turn_length..].iter().for_each(|&stone| after.play(stone).unwrap());
                match line.score {
                    Score::WinIn(_) => assert_eq!(after.outcome(), Some(Outcome::Win(position.side()))),
                    Score::LossIn(_) => assert_eq!(after.outcome(), Some(Outcome::Win(position.side().opponent()))),
                    _ => {}
                }
                assert!(report.lines[..rank].iter().all(|other| other.turn() != line.turn()));
            }
        }
    }
}

#[test]
fn a_side_without_chances_has_no_win_against_the_safest_turns() {
    /// Whether `attacker` can make six by any series of turns, if the defender always plays `draw::safest_turn`.
    fn breaks_through(naive: &mut NaiveBoard, attacker: Colour) -> bool {
        let defender = attacker.opponent();
        let breaks = |next: &mut NaiveBoard| {
            let stones = next.cells.iter().filter(|cell| cell.is_none()).count().min(2);
            if stones == 0 {
                return false;
            }
            let board = &mut Board::new(&next.position(defender));
            let turn = draw::safest_turn(board, defender, stones);
            next.after(indices(turn, next.size), defender, |next| breaks_through(next, attacker))
        };
        naive.can_make_six(attacker, 2) || naive.turns(2).into_iter().any(|turn| naive.after(turn, attacker, breaks))
    }
    let (mut random, mut open_draws) = (fastrand::Rng::with_seed(5), 0);
    while open_draws < 6 {
        let position = scattered(6, 27, 3, &mut random);
        let (mut naive, side) = (NaiveBoard::new(&position), position.side());
        if position.empties() <= 9
            && naive.can_make_six(side, 6)
            && draw::can_win(&Board::new(&position), side) == [false; 2]
        {
            assert!(!breaks_through(&mut naive, side));
            open_draws += 1;
        }
    }
}

#[test]
fn reported_points_are_the_networks_whatever_the_search_scales_them_by() {
    let position = played(19, "J9 A0 A18 K9 K10");
    for value_scale in [50, 100] {
        let mut engine = TestEngine::new();
        engine.player.tuning = Tuning { value_scale, exploration: 400, ..Tuning::default() };
        engine.ask(300, |player, context| player.choose(&position, context));
        let mut ranking = engine.player.ranking(&position);
        ranking.retain(|ranked| ranked.visits == 1 && ranked.points != TurnStats::REFUTED);
        assert!(ranking.iter().any(|ranked| ranked.points.abs() > 100));
        for TurnStats { turn, points, .. } in ranking {
            let (mut board, side) = (Board::new(&position), position.side());
            board.place_turn(turn, side);
            let value = Evaluator::new(Weights::built_in(), CpuPath::detect()).value(&board, side.opponent());
            assert!(value.abs() > 900 || (i32::from(points) + value).abs() <= 2, "{points} for {value}");
        }
    }
}
