//! No claimed win may be false. The engine only advises the winner here; the checker itself tries
//! every pair of cells for the loser.

use super::naive::Naive;
use super::{Rig, indices, scattered};
use crate::base::{Colour, Outcome, Point};
use crate::connect6::Position;
use crate::connect6::board::Board;
use crate::connect6::meter::Meter;
use crate::connect6::proof::{Effort, MAX_TURNS, Memory, Prover};
use crate::notation::parse_move;
use crate::search::{Certainty, Level, Limits, Score, Table, Watch};

const SINGLES: Effort = Effort { turns: 6, width: 32, singles: 2, ..Effort::THOROUGH };

fn with_prover<T>(
    position: &Position,
    attacker: Colour,
    table: &Table,
    nodes: u64,
    work: impl FnOnce(&mut Prover<'_, '_>) -> T,
) -> T {
    let (board, watch) = (&mut Board::new(position), &Watch::unattended(Limits::default()));
    work(&mut Prover::new(board, Memory(table), &mut Meter::new(watch, u64::MAX), attacker, nodes))
}

/// The prover's turn within the turns left, then every other turn.
fn advice(attacker: Colour, table: &Table) -> impl FnMut(&Naive, usize, u32) -> Vec<[usize; 2]> {
    move |naive, stones, turns| {
        let effort = Effort { turns: turns as u8, width: 48, singles: 3, ..SINGLES };
        let win =
            with_prover(&naive.position(attacker), attacker, table, 200_000, |prover| prover.prove(stones, effort));
        win.map(|win| indices(win.turn, naive.size)).into_iter().chain(naive.defences(attacker, stones)).collect()
    }
}

/// Whether double threats alone win, in a search for them that runs to its end.
fn wins_by_doubles(position: &Position) -> bool {
    let effort = Effort { turns: MAX_TURNS, width: 48, jumps: MAX_TURNS, ..Effort::THOROUGH };
    with_prover(position, position.side(), &Table::new(4).unwrap(), u64::MAX, |prover| {
        prover.prove(position.stones_left(), effort).is_some()
    })
}

fn single_threat_wins() -> impl Iterator<Item = Position> {
    let cases = include_str!("single-threat-wins.txt").lines().filter(|line| !line.starts_with('#'));
    cases.map(|case| case.split_once(' ').unwrap()).map(|(size, stones)| played(size.parse().unwrap(), stones))
}

/// Scattered stones, which are rich in counter-threats, and the small wins by single threats.
fn small_positions() -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(6);
    let scatter = |round: usize| {
        let size = 8 + round % 3;
        scattered(size, random.usize(14..4 * size), if round.is_multiple_of(5) { 2 } else { 3 }, &mut random)
    };
    (0..300).map(scatter).chain(single_threat_wins().filter(|position| position.size() <= 11)).collect()
}

#[test]
fn the_naive_checker_confirms_every_proof_on_small_boards() {
    let (mut rig, table) = (Rig::new(), Table::new(4).unwrap());
    let (mut long_wins, mut with_singles, mut losses) = (0, 0, 0);
    for (round, position) in small_positions().into_iter().enumerate() {
        let size = position.size();
        let (side, stones, mut naive) = (position.side(), position.stones_left(), Naive::new(&position));
        let line = rig
            .ask(if round < 300 { 1000 } else { 50_000 }, |player, context| player.solve(&position, context))
            .lines
            .remove(0);
        let mut end = position;
        line.moves.iter().for_each(|&stone| end.play(stone).unwrap());
        match line.score {
            Score::WinIn(turns @ 2..) => {
                let turn =
                    [line.turn()[0], line.turn()[line.turn_length - 1]].map(|stone| stone.point().unwrap().index(size));
                let holds = |next: &mut Naive| next.loses(side.opponent(), 2, turns - 1, &mut advice(side, &table));
                assert!(naive.after(turn, side, holds), "round {round}");
                assert_eq!(end.outcome(), Some(Outcome::Win(side)), "round {round}");
                long_wins += usize::from(turns >= 3);
                with_singles += usize::from(!wins_by_doubles(&position));
            }
            Score::LossIn(turns) => {
                assert!(naive.loses(side, stones, turns, &mut advice(side.opponent(), &table)), "round {round}");
                assert_eq!(end.outcome(), Some(Outcome::Win(side.opponent())), "round {round}");
                losses += usize::from(turns >= 2);
            }
            _ => {}
        }
    }
    assert!(long_wins >= 25 && with_singles >= 8 && losses >= 3, "{long_wins} {with_singles} {losses}");
}

#[test]
fn the_naive_checker_refuses_a_false_claim() {
    // White's live two gives a double threat and nothing after it.
    let position = played(9, "A0 D4 E4 I8 A8");
    let mut every_turn = |naive: &Naive, stones, _| naive.turns(stones);
    assert!(!Naive::new(&position).wins(Colour::White, 2, 2, &mut every_turn));
}

#[test]
fn no_turn_outside_a_zone_upsets_its_proof() {
    let (mut random, table) = (fastrand::Rng::with_seed(7), Table::new(4).unwrap());
    let (mut zones, mut checked) = (0, 0);
    while zones < 25 {
        let position = scattered(9, 21 + 2 * random.usize(..6), 3, &mut random);
        let (attacker, board) = (position.side(), Board::new(&position));
        let proof = |prover: &mut Prover<'_, '_>| Some((prover.prove(2, SINGLES)?.turns, prover.zone()?));
        let Some((turns @ 3.., zone)) = with_prover(&position, attacker, &table, 1000, proof) else { continue };
        zones += 1;
        let (mut naive, defender) = (Naive::new(&position), attacker.opponent());
        let mut outside = naive.turns(2);
        outside.retain(|turn| {
            let [first, second] = turn.map(|cell| Point::from_index(cell, 9).into());
            !zone.partners(&board, first, defender).contains(second)
        });
        // Those that come nearest to a counter-threat are the likeliest to show a fault.
        random.shuffle(&mut outside);
        outside.sort_by_cached_key(|&turn| naive.after(turn, defender, |next| !next.threats(defender, 3).count()));
        for &turn in outside.iter().take(8) {
            assert!(naive.after(turn, defender, |next| next.wins(
                attacker,
                2,
                turns.into(),
                &mut advice(attacker, &table)
            )));
            checked += 1;
        }
    }
    assert!(checked >= 100, "{checked}");
}

fn played(size: usize, stones: &str) -> Position {
    let mut position = Position::new(size).unwrap();
    for stone in stones.split(' ') {
        position.play(parse_move(crate::base::GameKind::Connect6, size, stone).unwrap()).unwrap();
    }
    position
}

#[test]
fn wins_that_need_a_single_threat_are_found_and_won() {
    for (case, mut position) in single_threat_wins().enumerate() {
        let mut rig = Rig::new();
        let winner = position.side();
        assert!(!wins_by_doubles(&position), "{case}");
        let line = rig.ask(50_000, |player, context| player.solve(&position, context)).lines.remove(0);
        let (Score::WinIn(turns), Certainty::Exact) = (line.score, line.certainty) else { panic!("no win in {case}") };
        for _ in 0..2 * turns - 1 {
            if position.outcome().is_none() {
                let report = rig.ask(20_000, |player, context| player.choose(&position, context));
                report.lines[0].turn().iter().for_each(|&stone| position.play(stone).unwrap());
            }
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(winner)), "{case}");
    }
}

/// Plays games until so many have had a win claimed, and holds each claimant to its word.
fn claimed_wins_are_won(wanted: usize, nodes: u64) {
    let (mut rigs, mut random, mut claims) = ([Rig::new(), Rig::new()], fastrand::Rng::with_seed(8), 0);
    while claims < wanted {
        let size = [13, 19, 19, 26][random.usize(..4)];
        let (mut position, mut claimant) = (Position::new(size).unwrap(), None);
        for turn in 0.. {
            if position.outcome().is_some() || (claimant.is_none() && turn > 40) {
                break;
            }
            let rig = &mut rigs[position.side().index()];
            rig.settings.level = if turn < 4 { Level::Graded(2) } else { Level::Max };
            let line = rig.ask(nodes, |player, context| player.choose(&position, context)).lines.remove(0);
            claimant = claimant.or(matches!(line.score, Score::WinIn(3..)).then_some(position.side()));
            line.turn().iter().for_each(|&stone| position.play(stone).unwrap());
        }
        if let Some(claimant) = claimant {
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
