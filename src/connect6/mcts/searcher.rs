//! The state of one search thread. `visit` and `replay` hold most of its methods.

use super::graph::Graph;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::eval::Evaluator;
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::threat_search::{ThreatSearch, ThreatTables};
use crate::connect6::tuning::Tuning;

/// The state of a position besides its stones: who moves, and what limits or hints at the choice of a turn.
#[derive(Clone, Copy)]
pub struct TurnState<'a> {
    pub side: Colour,
    /// The number of stones that `side` has to place.
    pub stones: usize,
    /// The stones with which the opponent has just blocked threats. They are part of the killer move's lookup key.
    pub block: Option<Pair>,
    /// MultiPV: at the root, the turns of the better lines, which this line may not play. Empty below the root.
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
