//! The top of a proof search's graph, from which a later search goes on. A long proof is searched in slices that each
//! fill the memory once. Between them, the finished proofs go to a file, and only a snapshot is kept.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::graph::Graph;
use super::node::GraphNode;
use super::picker::TurnPicker;
use super::refutations::{DefenceContext, Refutation};
use super::result::{Estimate, NodeResult};
use super::task::Purpose;
use super::walk::walk;
use crate::base::Colour;
use crate::base::datafile::DataError;
use crate::connect6::board::Board;
use crate::connect6::cell::{CellSet, Pair};
use crate::connect6::position::Position;
use crate::connect6::proof::{Proof, ProofError, ProofTable, ProofWriter, SavedProof};
use crate::connect6::tuning::Tuning;

/// A node with fewer visits is cheaper to search again than its proofs are to save.
const MIN_VISITS: u32 = 32;
/// A restored node has at most this many, since a search ends when its root reaches the greatest depth.
const MAX_VISITS: u32 = 1 << 26;
/// About the bytes that a refutation takes once its proof is saved.
const REFUTATION_BYTES: usize = 1000;

/// The nodes in the order of a depth-first walk. A root may come again, so the snapshots of shards can be joined.
#[derive(Default)]
pub struct Snapshot(pub Vec<SavedNode>);

pub struct SavedNode {
    /// The number of turns from the root, and the last of them.
    pub(super) depth: usize,
    pub(super) turn: Option<Pair>,
    pub(super) leaf_estimate: Option<Estimate>,
    pub(super) visits: u32,
    pub(super) threat_searches: u8,
    /// Each turn with its prior, its factor on proof numbers, and its estimate.
    pub(super) edges: Vec<(Pair, [f32; 2], Estimate)>,
    /// Each refuted turn with the visits that it took.
    pub(super) refutations: Vec<(Pair, u32, SavedProof)>,
}

/// The refuted turns of a node, with their visits and proofs. Only the root of a shard is kept once it is lost.
fn refutations(node: &GraphNode) -> Vec<(Pair, u32, Arc<Proof>)> {
    match node.proven() {
        Some(NodeResult::Lost(loss)) => {
            loss.branches.iter().map(|one| (Pair::new(one.example[0], one.example[1]), 1, one.proof.clone())).collect()
        }
        _ => node.lock().refuted.0.iter().map(|one| (one.defence, one.visits, one.proof.clone())).collect(),
    }
}

impl Snapshot {
    /// Takes the most visited open nodes that fit in `max_bytes`, and gives the proofs of their refuted turns to
    /// `writer`.
    pub fn take(
        graph: &Graph,
        position: &Position,
        max_bytes: usize,
        writer: &mut ProofWriter<'_>,
    ) -> Result<Snapshot, ProofError> {
        let (start, mut sizes) = (position.size().pow(2) - position.empties(), Vec::new());
        let is_kept = |node: &GraphNode, board: &Board, min_visits| {
            board.stones().len() == start || (node.proven().is_none() && node.visits() >= min_visits)
        };
        walk(graph, position, &mut |node, board, _| {
            let bytes = || node.bytes() + REFUTATION_BYTES * node.refuted_turns.load(Relaxed) as usize;
            is_kept(node, board, MIN_VISITS).then(|| sizes.push((node.visits(), bytes()))).is_some()
        });
        sizes.sort_unstable_by(|one, other| other.cmp(one));
        let mut totals = sizes.iter().scan(0, |total, &(visits, bytes)| {
            *total += bytes;
            Some((visits, *total))
        });
        let min_visits =
            totals.find(|&(_, total)| total > max_bytes).map_or(MIN_VISITS, |(visits, _)| visits.saturating_add(1));
        let (mut nodes, mut failure) = (Vec::new(), None);
        walk(graph, position, &mut |node, board, side| {
            let saved = is_kept(node, board, min_visits).then(|| SavedNode::new(node, board, (side, position), writer));
            saved.is_some_and(|saved| {
                saved.map(|saved| nodes.push(saved)).map_err(|error| failure = Some(error)).is_ok()
            })
        });
        writer.flush()?;
        failure.map_or(Ok(Snapshot(nodes)), Err)
    }

    /// Adds the nodes to `graph`. Fails if they do not fit `position`.
    pub fn restore(
        &self,
        position: &Position,
        graph: &Graph,
        proofs: &ProofTable,
        tuning: &Tuning,
    ) -> Result<(), DataError> {
        const ILLEGAL: DataError = DataError::Damaged("its search breaks the rules");
        let (board, mut restored, mut pinned) = (&mut Board::new(position), HashMap::new(), Vec::new());
        // The stones on the board, the side to move and its stones to place, at each depth.
        let mut path = vec![(board.stones().len(), position.side(), position.stones_left())];
        for saved in &self.0 {
            let &(placed, side, stones) = path.get(saved.depth.max(1) - 1).ok_or(ILLEGAL)?;
            path.truncate(saved.depth.max(1));
            board.undo_to(placed);
            if saved.depth > 0 {
                board.place_turn(
                    saved.turn.filter(|&turn| is_searched(board, side, stones, turn)).ok_or(ILLEGAL)?,
                    side,
                );
                path.push((board.stones().len(), side.opponent(), board.turn_length()));
            }
            let (_, side, stones) = path[saved.depth];
            let mut turns =
                saved.edges.iter().map(|edge| edge.0).chain(saved.refutations.iter().map(|refuted| refuted.0));
            if !turns.all(|turn| is_searched(board, side, stones, turn)) {
                return Err(ILLEGAL);
            }
            let (key, threats) = (Purpose::Proof.salted(board.key(side, stones)), board.threat_count(side.opponent()));
            let node = graph.add(GraphNode::new(key, saved.leaf_estimate, threats, TurnPicker::new(), tuning));
            let mut expansion = node.lock();
            for &(turn, [prior, pn_factor], estimate) in
                saved.edges.iter().filter(|edge| node.edges.find(edge.0).is_none())
            {
                let edge = node.edges.vacancy();
                edge.set(turn, 0, estimate, tuning);
                edge.prior.set(prior);
                edge.pn_factor.set(pn_factor);
                edge.estimate.set(estimate);
            }
            for (defence, visits, proof) in &saved.refutations {
                board.place_turn(*defence, side);
                let restore = || proofs.restore(board, side.opponent(), proof);
                let proof = Some(restored.entry(proof.name).or_insert_with(restore).clone())
                    .filter(|proof| proof.holds(board, side.opponent()));
                board.undo_turn(*defence);
                let (proof, context) = (proof.ok_or(ILLEGAL)?, DefenceContext { board, side, stones, blocks: None });
                if !expansion.refuted.0.iter().any(|known| Arc::ptr_eq(&known.proof, &proof)) {
                    node.refute(&mut expansion, Refutation::new(*defence, (*visits).max(1), proof, context), context);
                }
            }
            node.add_visits(saved.visits.min(MAX_VISITS).saturating_sub(node.visits()));
            node.threat_searches.fetch_max(saved.threat_searches.min(16), Relaxed);
            node.back_up(tuning);
            drop(expansion);
            // Keep it from being evicted by the nodes that follow.
            pinned.push(node);
        }
        Ok(())
    }
}

/// Whether the search could play `turn`: it is legal, the mover has no six, and it blocks every threat.
fn is_searched(board: &Board, side: Colour, stones: usize, turn: Pair) -> bool {
    turn.len() == stones
        && turn.cells().all(|cell| board.empty().contains(cell))
        && board.winning_turn(side, stones).is_none()
        && board.is_blocked_by(side.opponent(), turn)
}

impl SavedNode {
    fn new(
        node: &GraphNode,
        board: &Board,
        (side, root): (Colour, &Position),
        writer: &mut ProofWriter<'_>,
    ) -> Result<SavedNode, ProofError> {
        let (played, opponent) = (&board.stones()[root.size().pow(2) - root.empties()..], side.opponent());
        let turns: Vec<_> = played.chunk_by(|one, other| one.1 == other.1).collect();
        let attacker: CellSet =
            board.stones().iter().filter(|stone| stone.1 == opponent).map(|stone| stone.0).collect();
        let edges = node
            .edges
            .iter()
            .filter_map(|edge| Some((edge.turn()?, [edge.prior.get(), edge.pn_factor.get()], edge.estimate.get())));
        let save = |(defence, visits, proof): (Pair, u32, Arc<Proof>)| {
            Ok((defence, visits, proof.saved_as(writer.add(&proof, attacker)?)))
        };
        Ok(SavedNode {
            depth: turns.len(),
            turn: turns.last().map(|turn| Pair::new(turn[0].0, turn[turn.len() - 1].0)),
            leaf_estimate: node.leaf_estimate,
            visits: node.visits(),
            threat_searches: node.threat_searches.load(Relaxed),
            edges: edges.collect(),
            refutations: refutations(node).into_iter().map(save).collect::<Result<_, ProofError>>()?,
        })
    }
}
