//! Checks that no win that the engine claims is false. The engine supplies only the winner's turns, and `NaiveBoard`
//! tries every possible turn for the loser.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::fixtures::{TestEngine, indices, played, scattered};
use super::naive::NaiveBoard;
use crate::base::{Colour, Outcome, Point};
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::position::Position;
use crate::connect6::proof::{Branch, Proof, ProofTable};
use crate::connect6::threat_search::{MAX_TURNS, ThreatLimits, ThreatSearch, ThreatTables};
use crate::search::{Certainty, Level, Limits, Score, TimeManager, TranspositionTable};
use crate::simd::CpuPath;

fn with_threat_search<T>(position: &Position, nodes: u64, work: impl FnOnce(&mut ThreatSearch<'_, '_>) -> T) -> T {
    let (board, time_manager) = (&mut Board::new(position), &TimeManager::without_stop_token(Limits::default()));
    let tables =
        ThreatTables { failures: &TranspositionTable::new(1).unwrap(), proofs: &ProofTable::new(1 << 24, false) };
    work(&mut ThreatSearch::new(
        board,
        tables,
        &mut NodeCounter::new(time_manager, u64::MAX),
        position.side(),
        nodes,
        CpuPath::detect(),
    ))
}

/// An oracle that suggests one turn: that of the shortest proof below `branches` which claims to hold.
fn oracle(
    start: &Position,
    attacker: Colour,
    branches: &[Branch],
) -> impl FnMut(&NaiveBoard, usize, u32) -> Vec<[usize; 2]> + use<> {
    let own = move |naive: &NaiveBoard| naive.cells.iter().map(|&cell| cell == Some(attacker)).collect::<Vec<_>>();
    let (mut proofs, mut seen) = (HashMap::<_, Vec<Arc<Proof>>>::new(), HashSet::new());
    let mut open: Vec<_> = branches.iter().map(|branch| (own(&NaiveBoard::new(start)), &branch.proof)).collect();
    while let Some((mut stones, proof)) = open.pop() {
        proofs.entry(stones.clone()).or_default().push(proof.clone());
        indices(proof.turn, start.size()).iter().for_each(|&cell| stones[cell] = true);
        let next = proof.branches().unwrap().iter().filter(|branch| seen.insert(Arc::as_ptr(&branch.proof)));
        open.extend(next.map(|branch| (stones.clone(), &branch.proof)));
    }
    move |naive, _, _| {
        let board = Board::new(&naive.position(attacker));
        let holding = proofs.get(&own(naive)).into_iter().flatten().filter(|proof| proof.holds(&board, attacker));
        holding.min_by_key(|proof| proof.turns).map(|proof| indices(proof.turn, naive.size)).into_iter().collect()
    }
}

/// The most stones that the defender may place freely in one variation of these proofs.
fn free_stones(branches: &[Branch]) -> u8 {
    let after = |branch: &Branch| branch.proof.branches().unwrap().iter().map(|next| 2 - next.fixed).max().unwrap_or(0);
    branches.iter().map(|branch| after(branch) + free_stones(branch.proof.branches().unwrap())).max().unwrap_or(0)
}

/// Whether the mover wins by continuous double threats (VCDT), in a search with the widest limits and no node limit.
fn has_vcdt(position: &Position) -> bool {
    let limits = ThreatLimits { turns: MAX_TURNS, width: 48, independent: MAX_TURNS };
    let stones = position.stones_left();
    Board::new(position).winning_turn(position.side(), stones).is_some()
        || with_threat_search(position, u64::MAX, |prover| prover.prove(stones, limits, None).is_some())
}

pub fn single_threat_wins() -> impl Iterator<Item = Position> {
    let cases = include_str!("single-threat-wins.txt").lines().filter(|line| !line.starts_with('#'));
    cases.map(|case| case.split_once(' ').unwrap()).map(|(size, stones)| played(size.parse().unwrap(), stones))
}

/// 300 random positions, which are rich in counter-threats, then those of `single-threat-wins.txt` up to size 11.
pub fn small_positions() -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(6);
    let scatter = |round: usize| {
        let size = 8 + round % 3;
        scattered(size, random.usize(14..4 * size), if round.is_multiple_of(5) { 2 } else { 3 }, &mut random)
    };
    (0..300).map(scatter).chain(single_threat_wins().filter(|position| position.size() <= 11)).collect()
}

#[test]
fn the_naive_checker_confirms_every_proof_on_small_boards() {
    let (mut long_wins, mut with_singles, mut losses) = (0, 0, 0);
    for (round, position) in small_positions().into_iter().enumerate() {
        let (side, stones, mut naive, mut engine) =
            (position.side(), position.stones_left(), NaiveBoard::new(&position), TestEngine::new());
        let nodes = if round < 300 { 1000 } else { 50_000 };
        let (mut report, win) = engine.solve(&position, nodes);
        let line = report.lines.remove(0);
        let (winner, turns) = match line.score {
            Score::WinIn(turns) => (side, turns),
            Score::LossIn(turns) => (side.opponent(), turns),
            _ => continue,
        };
        let branches = win.unwrap().branches;
        // Each single threat multiplies the naive checker's work by about 200, and each quiet turn by far more.
        if free_stones(&branches) > 2 {
            continue;
        }
        let oracle = &mut oracle(&position, winner, &branches);
        if winner == side {
            assert!(naive.wins(side, stones, turns, oracle), "round {round}");
            long_wins += usize::from(turns >= 3);
            with_singles += usize::from(!has_vcdt(&position));
        } else {
            assert!(naive.loses(side, stones, turns, oracle), "round {round}");
            losses += usize::from(turns >= 2);
        }
        let mut end = position;
        line.moves.iter().for_each(|&stone| end.play(stone).unwrap());
        assert_eq!(end.outcome(), Some(Outcome::Win(winner)), "round {round}");
    }
    assert!(long_wins >= 25 && with_singles >= 8 && losses >= 3, "{long_wins} {with_singles} {losses}");
}

#[test]
fn the_naive_checker_refuses_a_false_claim() {
    // White can extend D4 and E4 to a double threat, but Black can block it, so there is no win in two turns.
    let position = played(9, "A0 D4 E4 I8 A8");
    let mut every_turn = |naive: &NaiveBoard, stones, _| naive.turns(stones);
    assert!(!NaiveBoard::new(&position).wins(Colour::White, 2, 2, &mut every_turn));
}

#[test]
fn no_turn_outside_a_zone_upsets_its_proof() {
    let (mut random, mut zones, mut checked) = (fastrand::Rng::with_seed(7), 0, 0);
    while zones < 25 {
        let position = scattered(9, 21 + 2 * random.usize(..6), 3, &mut random);
        let (attacker, mut board) = (position.side(), Board::new(&position));
        let proof = with_threat_search(&position, 1000, |prover| prover.prove(2, ThreatLimits::CAREFUL, None));
        let Some(win) = proof.filter(|win| win.turns >= 3) else { continue };
        zones += 1;
        let (mut naive, defender) = (NaiveBoard::new(&position), attacker.opponent());
        let mut outside = naive.turns(2);
        outside.retain(|turn| {
            let turn = Pair::new(Point::from_index(turn[0], 9).into(), Point::from_index(turn[1], 9).into());
            board.place_turn(turn, defender);
            let holds = win.holds(&board, attacker);
            board.undo_turn(turn);
            holds
        });
        // Test first the turns that give the defender the most threes or better, as the likeliest to break the proof.
        random.shuffle(&mut outside);
        outside.sort_by_cached_key(|&turn| naive.after(turn, defender, |next| !next.threats(defender, 3).count()));
        for &turn in outside.iter().take(8) {
            let oracle = &mut oracle(&position, attacker, &[Branch::only(win.turn, win.clone())]);
            assert!(naive.after(turn, defender, |next| next.wins(attacker, 2, win.turns.into(), oracle)));
            checked += 1;
        }
    }
    assert!(checked >= 100, "{checked}");
}

#[test]
fn wins_that_need_a_single_threat_are_found_and_won() {
    for (case, mut position) in single_threat_wins().enumerate() {
        let mut engine = TestEngine::new();
        let winner = position.side();
        assert!(!has_vcdt(&position), "{case}");
        let line = engine.solve(&position, 50_000).0.lines.remove(0);
        let (Score::WinIn(turns), Certainty::Exact) = (line.score, line.certainty) else { panic!("no win in {case}") };
        for _ in 0..2 * turns - 1 {
            if position.outcome().is_none() {
                let report = engine.ask(20_000, |player, context| player.choose(&position, context));
                report.lines[0].turn().iter().for_each(|&stone| position.play(stone).unwrap());
            }
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(winner)), "{case}");
    }
}

#[test]
fn a_graph_too_small_for_the_search_invents_no_win() {
    let mut engine = TestEngine::new();
    engine.settings.hash_mib = 1;
    let position = played(19, "J9 K10 I10");
    let line = engine.solve(&position, 60_000).0.lines.remove(0);
    assert!(matches!(line.score, Score::Points(-300..=300)), "{line:?}");
}

#[test]
fn analysis_is_sorted_and_knows_what_solve_proves() {
    for (case, mut position) in single_threat_wins().enumerate() {
        let lines = TestEngine::new().ask(100_000, |player, context| player.analyze(&position, 5, context)).lines;
        let worth = |score| match score {
            Score::WinIn(turns) => 10_000 - turns as i32,
            Score::LossIn(turns) => turns as i32 - 10_000,
            Score::Points(points) | Score::Centidiscs(points) => points,
        };
        assert!(
            matches!(lines[0].score, Score::WinIn(_)) && lines.is_sorted_by_key(|line| -worth(line.score)),
            "{case}"
        );
        lines[0].turn().iter().for_each(|&stone| position.play(stone).unwrap());
        let line = TestEngine::new().solve(&position, 100_000).0.lines.remove(0);
        assert!(matches!(line.score, Score::LossIn(_)), "{case}");
    }
}

/// Plays games until `wanted` of them have had a win claimed, and checks that each is won within the claimed turns.
fn claimed_wins_are_won(wanted: usize, nodes: u64) {
    let (mut random, mut claims) = (fastrand::Rng::with_seed(8), 0);
    while claims < wanted {
        let mut engines = [TestEngine::new(), TestEngine::new()];
        engines.iter_mut().for_each(|engine| engine.random = random.fork());
        let size = [13, 19, 19, 26][random.usize(..4)];
        let (mut position, mut claimant) = (Position::new(size).unwrap(), None);
        for turn in 0.. {
            if position.outcome().is_some() || (claimant.is_none() && turn > 40) {
                break;
            }
            let engine = &mut engines[position.side().index()];
            engine.settings.level = if turn < 4 { Level::Graded(2) } else { Level::Max };
            let line = engine.ask(nodes, |player, context| player.choose(&position, context)).lines.remove(0);
            match (claimant, line.score) {
                (None, Score::WinIn(turns @ 3..)) => claimant = Some((position.side(), turn + 2 * turns - 2)),
                (Some((_, last)), _) => assert!(turn <= last, "claim {claims} is overdue"),
                _ => {}
            }
            line.turn().iter().for_each(|&stone| position.play(stone).unwrap());
        }
        if let Some((claimant, _)) = claimant {
            assert_eq!(position.outcome(), Some(Outcome::Win(claimant)), "claim {claims}");
            claims += 1;
        }
    }
}

#[test]
fn wins_claimed_in_self_play_are_won() {
    claimed_wins_are_won(20, 1000);
}

#[test]
#[ignore = "takes about a minute in a release build"]
fn a_thousand_wins_claimed_in_self_play_are_won() {
    claimed_wins_are_won(1000, 2000);
}
