//! The state of one search thread. `visit` and `replay` hold most of its methods.

use super::graph::Graph;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::eval::Evaluator;
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::threat_search::{ThreatSearch, ThreatTables};
use crate::connect6::tuning::Tuning;

/// What the board does not say about the position on it.
#[derive(Clone, Copy)]
pub struct TurnState<'a> {
    pub side: Colour,
    pub stones: usize,
    /// The stones with which the opponent has just blocked.
    pub block: Option<Pair>,
    /// At the root, the turns of the lines above the one that is wanted.
    pub excluded: &'a [Pair],
}

/// One thread's search.
pub struct Searcher<'a> {
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub counter: NodeCounter<'a>,
    pub graph: &'a Graph,
    pub tables: ThreatTables<'a>,
    pub tuning: Tuning,
}

impl<'a> Searcher<'a> {
    pub fn threat_search(&mut self, attacker: Colour, nodes: u64) -> ThreatSearch<'_, 'a> {
        ThreatSearch::new(&mut self.board, self.tables, &mut self.counter, attacker, nodes, self.evaluator.cpu)
    }
}
