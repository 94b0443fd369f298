//! The description of one search, which all of its threads share.

use super::graph::Graph;
use super::replay::ProofReplays;
use super::searcher::Searcher;
use crate::base::Shard;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::eval::{Evaluator, weights::Weights};
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::threat_search::ThreatTables;
use crate::connect6::tuning::Tuning;
use crate::search::{HashKey, TimeManager};
use crate::simd::CpuPath;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Choosing a turn to play. No score is needed, so a forced turn is returned at once.
    Play,
    /// MultiPV, with this many lines.
    Analysis(usize),
    /// Proving a win or a loss, for `solve`.
    Proof,
}

impl Purpose {
    /// The key of a position's node. A proof search has nodes of its own, since its network's points mean something
    /// else.
    #[inline(always)]
    pub fn salted(self, HashKey(first, second): HashKey) -> HashKey {
        HashKey(first, if self == Purpose::Proof { !second } else { second })
    }
}

/// The goal of a search, and the weights and tables that it uses.
#[derive(Clone, Copy)]
pub struct SearchTask<'a> {
    pub weights: &'a Weights,
    pub graph: &'a Graph,
    pub tables: ThreatTables<'a>,
    pub replays: &'a ProofReplays,
    pub tuning: Tuning,
    pub purpose: Purpose,
    /// The turns that the root leaves out.
    pub excluded: &'a [Pair],
    /// The part of the root's turns that the search is for. A loss then holds only for those.
    pub shard: Option<Shard>,
    /// The search ends once its proofs take more bytes than this.
    pub max_proof_bytes: Option<usize>,
    pub threads: usize,
    /// A node limit for each thread, besides the time manager's limits.
    pub nodes: u64,
}

impl<'a> SearchTask<'a> {
    pub(super) fn lines(&self) -> usize {
        if let Purpose::Analysis(lines) = self.purpose { lines } else { 1 }
    }

    pub(super) fn searcher(self, board: Board, time_manager: &'a TimeManager, cpu: CpuPath) -> Searcher<'a> {
        let SearchTask { graph, tables, tuning, purpose, .. } = self;
        Searcher {
            board,
            evaluator: Evaluator::new(self.weights, cpu),
            counter: NodeCounter::new(time_manager, self.nodes),
            graph,
            tables,
            tuning,
            purpose,
        }
    }
}
