//! The checker accepts the engine's proofs, and nothing less.

use super::fixtures::{TestEngine, played};
use super::proofs::{single_threat_wins, small_positions};
use crate::base::datafile::Frame;
use crate::base::{Colour, Point};
use crate::connect6::cell::Cell;
use crate::connect6::position::Position;
use crate::connect6::proof::ProofError;
use crate::connect6::proof::file::{Claim, PROOF, Section, Steps};
use crate::connect6::proof::verify::{VerifyError, verify};
use crate::search::Score;

/// A first turn that loses only after a quiet turn of Black.
const OPENING: &str = "J9 G6 M12";

fn proof_file(engine: &mut TestEngine, position: &Position, nodes: u64) -> Option<(Vec<u8>, u32)> {
    let (win, mut file) = (engine.solve(position, nodes).1?, Vec::new());
    win.write(&mut file).unwrap();
    Some((file, win.turns()))
}

fn sections(mut file: &[u8]) -> (Steps, Claim) {
    match [(); 2].map(|()| Section::read(&mut file).unwrap()) {
        [Some(Section::Steps(steps)), Some(Section::Claim(claim))] => (steps, *claim),
        _ => panic!("a small proof has two frames"),
    }
}

/// The cause for which the checker refuses this proof.
fn refusal(steps: &Steps, claim: &Claim) -> Option<&'static str> {
    let frames = [Section::Steps(steps.clone()), Section::Claim(Box::new(claim.clone()))];
    match verify(&frames.map(|section| section.encode().unwrap()).concat()[..]) {
        Ok(_) => None,
        Err(VerifyError::Wrong { cause, .. }) => Some(cause),
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn every_proof_is_accepted_with_the_turns_that_the_search_claims() {
    let mut by_winner = [0; 2];
    // One stone of the winning turn, and then both, lead to a win in mid-turn and to a loss.
    for mut position in small_positions().into_iter().chain(single_threat_wins()) {
        let mut engine = TestEngine::new();
        for _ in 0..4 {
            let Some((file, turns)) =
                position.outcome().is_none().then(|| proof_file(&mut engine, &position, 3000)).flatten()
            else {
                break;
            };
            let checked = verify(&file[..]).unwrap();
            assert_eq!((checked.position, checked.turns), (position, turns));
            by_winner[usize::from(checked.winner == position.side())] += usize::from(turns >= 3);
            position.play(engine.solve(&position, 3000).0.lines[0].moves[0]).unwrap();
        }
    }
    assert!(by_winner.iter().all(|&count| count >= 30), "{by_winner:?}");
}

#[test]
fn a_proof_by_several_threads_is_accepted() {
    let mut engine = TestEngine::new();
    engine.settings.threads = 4;
    let checked = verify(&proof_file(&mut engine, &played(19, OPENING), 2_000_000).unwrap().0[..]).unwrap();
    assert!(checked.winner == Colour::Black && checked.defences > 60_000);
}

#[test]
fn a_proof_with_one_defence_removed_or_one_stone_moved_is_refused() {
    let (steps, claim) = sections(include_bytes!("../../../tests/stored/connect6-1.proof"));
    assert_eq!(refusal(&steps, &claim), None);
    let (mut removed, corner) = ([0; 2], Cell::from(Point::new(0, 0)));
    for (index, step) in steps.steps.iter().enumerate() {
        let changed = |change: &dyn Fn(&mut Steps)| {
            let mut steps = steps.clone();
            change(&mut steps);
            refusal(&steps, &claim)
        };
        // A later branch with a free stone may answer what an earlier one did, but the last is always needed.
        if !step.branches.is_empty() {
            let cause = changed(&|steps| _ = steps.steps[index].branches.pop());
            assert_eq!(cause, Some("a defence has no answer"), "{index}");
            removed[0] += 1;
        }
        if step.branches.iter().any(|branch| branch.fixed.len() == 1) {
            let cause = changed(&|steps| steps.steps[index].branches.retain(|branch| branch.fixed.len() == 2));
            assert_eq!(cause, Some("a defence has no answer"), "{index}");
            removed[1] += 1;
        }
        assert!(changed(&|steps| steps.steps[index].turn[0] = corner).is_some(), "{index}");
        let moved = step.attacker ^ [step.attacker.iter().next().unwrap(), corner].into_iter().collect();
        assert!(changed(&|steps| steps.steps[index].attacker = moved).is_some(), "{index}");
    }
    assert!(removed[0] >= 10 && removed[1] > 0, "{removed:?}");
    assert!(refusal(&steps, &Claim { winner: claim.winner.opponent(), ..claim.clone() }).is_some());
    assert!(refusal(&steps, &Claim { branches: Vec::new(), ..claim }).is_some());
}

#[test]
fn a_quiet_turn_is_refused_without_an_answer_to_its_toughest_defence() {
    let (mut steps, claim) = sections(&proof_file(&mut TestEngine::new(), &played(19, OPENING), 1_000_000).unwrap().0);
    let first = steps.steps.last_mut().unwrap();
    assert!(first.branches.pop().unwrap().fixed.is_empty());
    assert_eq!(refusal(&steps, &claim), Some("a defence has no answer"));
}

#[test]
fn no_changed_byte_makes_the_checker_panic() {
    let mut file = &include_bytes!("../../../tests/stored/connect6-1.proof")[..];
    let payloads = [(); 2].map(|()| Frame::read(&mut file).unwrap().unwrap().into_payload(PROOF).unwrap());
    let (mut random, mut refused) = (fastrand::Rng::with_seed(9), 0);
    for round in 0..400 {
        let mut payloads = payloads.clone();
        let payload = &mut payloads[usize::from(round % 4 == 0)];
        let index = random.usize(..payload.len());
        payload[index] = random.u8(..if round % 3 == 0 { u8::MAX } else { 12 });
        refused += usize::from(
            verify(&payloads.map(|payload| PROOF.encode_unpacked(&payload).unwrap()).concat()[..]).is_err(),
        );
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn a_proof_too_large_for_the_memory_still_wins_and_says_what_it_lacks() {
    let mut engine = TestEngine::new();
    engine.settings.hash_mib = 1;
    let (report, win) = engine.solve(&played(19, "J9 G6 H6"), 5_000_000);
    assert!(matches!(report.lines[0].score, Score::WinIn(_)));
    assert!(matches!(win.unwrap().write(Vec::new()), Err(ProofError::Forgotten)));
}

#[test]
fn a_tree_for_people_ends_at_the_depth_asked_for() {
    let win = TestEngine::new().solve(&played(19, OPENING), 1_000_000).1.unwrap();
    let deepest = |turns| {
        let tree = win.tree(turns);
        let mut depths = vec![0];
        tree[1..].iter().for_each(|stone| depths.push(depths[stone.parent] + 1));
        depths.into_iter().max().unwrap()
    };
    assert_eq!([1, 2, 3].map(deepest), [2, 6, 10]);
    assert!(deepest(u32::MAX) > 10);
}
