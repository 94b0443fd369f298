//! Training targets for the prover's network, from the graph that a `solve` leaves.
//!
//! That network's points tell how cheap a win is to prove, and not only how likely it is. Its policy favours the
//! attacks that were proven, and the defences that held out longest.

use super::graph::Graph;
use super::node::GraphNode;
use super::ranking::{TurnStats, turn_stats};
use super::result::NodeResult;
use super::walk::walk;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::position::Position;
use crate::connect6::proof::{self, Proof};
use crate::connect6::tuning::Tuning;

/// The points of a win that is proven in one visit, and what each doubling of the visits takes off.
const INSTANT_WIN: f32 = 1000.0;
const POINTS_PER_DOUBLING: f32 = 48.0;
/// An unproven node with fewer visits knows too little more than the network.
const MIN_OPEN_VISITS: u32 = 6;

/// A position at the start of a turn, its points for the mover, and its turns with the best first.
pub struct ProofSample {
    pub stones: Vec<(Cell, Colour)>,
    pub points: i16,
    pub ranking: Vec<TurnStats>,
    /// The visits that the position took.
    pub visits: u32,
}

fn points_of_cost(visits: u32) -> i16 {
    (INSTANT_WIN - POINTS_PER_DOUBLING * (visits.max(1) as f32).log2()) as i16
}

/// The visits that a proof costs. One that was put together from earlier proofs took few, so its size counts too.
fn cost(visits: u32, proof: &Proof) -> u32 {
    visits.max(proof.steps.isqrt())
}

/// The samples of all nodes below `position`, and of the wins that the threat-space search found next to them.
pub fn harvest(graph: &Graph, position: &Position, tuning: &Tuning) -> Vec<ProofSample> {
    let mut samples = Vec::new();
    let mut add = |board: &Board, (points, ranking): (i16, Vec<TurnStats>), visits| {
        if !ranking.is_empty() {
            samples.push(ProofSample { stones: board.stones().to_vec(), points, ranking, visits });
        }
    };
    walk(graph, position, &mut |node, board, side| {
        add(board, targets(node, tuning), node.visits());
        let mut refutations: Vec<_> =
            node.lock().refuted.0.iter().map(|one| (one.defence, one.visits, one.proof.clone())).collect();
        if let Some(NodeResult::Lost(loss)) = node.proven() {
            for &(defence, visits) in &loss.defences {
                board.place_turn(defence, side);
                refutations.extend(
                    proof::answer(&loss.branches, board, side.opponent()).map(|proof| (defence, visits, proof.clone())),
                );
                board.undo_turn(defence);
            }
        }
        // A win on the first visit gets no node.
        for (defence, visits, proof) in refutations.into_iter().filter(|refutation| refutation.1 == 1) {
            board.place_turn(defence, side);
            add(board, win_targets(proof.turn, cost(visits, &proof)), visits);
            board.undo_turn(defence);
        }
        true
    });
    samples
}

fn win_targets(turn: Pair, cost: u32) -> (i16, Vec<TurnStats>) {
    (points_of_cost(cost), vec![TurnStats { turn, visits: 1, points: points_of_cost(cost) }])
}

fn targets(node: &GraphNode, tuning: &Tuning) -> (i16, Vec<TurnStats>) {
    let held_out = |turn, visits: u32| TurnStats {
        turn,
        visits: visits.min(u16::MAX.into()) as u16,
        points: -points_of_cost(visits),
    };
    match node.proven() {
        Some(NodeResult::Won(proof)) => win_targets(proof.turn, cost(node.visits(), proof)),
        Some(NodeResult::Lost(loss)) => {
            let steps = loss.branches.iter().fold(0_u32, |steps, branch| steps.saturating_add(branch.proof.steps));
            let mut ranking: Vec<_> = loss.defences.iter().map(|&(turn, visits)| held_out(turn, visits)).collect();
            ranking.sort_by_key(|ranked| std::cmp::Reverse(ranked.visits));
            (-points_of_cost(node.visits().max(steps.isqrt())), ranking)
        }
        None if node.visits() >= MIN_OPEN_VISITS => {
            // The visits so far were too few for a proof, so either side's would cost more.
            let bound = points_of_cost(node.visits().saturating_mul(4));
            let mut ranking = turn_stats(node, tuning);
            ranking
                .iter_mut()
                .filter(|ranked| ranked.score().is_none())
                .for_each(|ranked| *ranked = held_out(ranked.turn, ranked.visits.into()));
            let best = node.best_turn(tuning).and_then(|turn| ranking.iter().find(|ranked| ranked.turn == turn));
            best.map(|best| best.points.clamp(-bound, bound)).map_or((0, Vec::new()), |points| (points, ranking))
        }
        _ => (0, Vec::new()),
    }
}
