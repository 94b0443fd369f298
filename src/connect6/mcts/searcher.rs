//! The state of one search thread. `visit` and `expand` hold most of its methods.

use std::sync::Arc;

use super::graph::Graph;
use super::refutations::DefenceContext;
use super::task::Purpose;
use crate::base::{Colour, Shard};
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::eval::Evaluator;
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::proof::{Branch, Proof, Recalled};
use crate::connect6::threat_search::{ThreatSearch, ThreatTables};
use crate::connect6::threats::BlockingMoves;
use crate::connect6::tuning::Tuning;
use crate::search::HashKey;
use crate::simd::{vectorised, with_simd};

/// The state of a position besides its stones: who moves, and what limits or hints at the choice of a turn.
#[derive(Clone, Copy)]
pub struct TurnState<'a> {
    pub side: Colour,
    /// The number of stones that `side` has to place.
    pub stones: usize,
    /// The stones with which the opponent has just blocked threats. They are part of the key of the table of proofs.
    pub block: Option<Pair>,
    /// MultiPV: at the root, the turns of the better lines, which this line may not play. Empty below the root.
    pub excluded: &'a [Pair],
    /// At the root, the part of the turns that this search is for.
    pub shard: Option<Shard>,
    /// At the root of a proof search, a bit for each symmetry of the position.
    pub symmetries: u8,
}

/// One thread's search.
pub struct Searcher<'a> {
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub counter: NodeCounter<'a>,
    pub graph: &'a Graph,
    pub tables: ThreatTables<'a>,
    pub tuning: Tuning,
    pub purpose: Purpose,
}

impl<'a> Searcher<'a> {
    pub fn threat_search(&mut self, attacker: Colour, nodes: u64) -> ThreatSearch<'_, 'a> {
        ThreatSearch::new(&mut self.board, self.tables, &mut self.counter, attacker, nodes, self.evaluator.cpu)
    }

    pub fn recall(&self, state: TurnState<'_>) -> Recalled {
        with_simd!(self.evaluator.cpu, |simd| vectorised!(simd, || {
            self.tables.proofs.recall(&self.board, state.side, state.stones, state.block, u8::MAX)
        }))
    }

    /// The proof that `turn` wins, given the `branches` that answer every defence to it.
    pub fn prove_turn(&mut self, turn: Pair, state: TurnState<'_>, branches: &[Branch]) -> Arc<Proof> {
        self.board.place_turn(turn, state.side);
        let proof = with_simd!(self.evaluator.cpu, |simd| vectorised!(simd, || {
            self.tables.proofs.add(&self.board, state.side, state.block, turn, branches)
        }));
        self.board.undo_turn(turn);
        proof
    }

    pub fn defence_context<'s>(
        &'s self,
        state: TurnState<'_>,
        blocks: Option<&'s BlockingMoves>,
    ) -> DefenceContext<'s> {
        DefenceContext { board: &self.board, side: state.side, stones: state.stones, blocks }
    }

    #[inline(always)]
    pub fn node_key(&self, side: Colour, stones: usize) -> HashKey {
        self.purpose.salted(self.board.key(side, stones))
    }
}
