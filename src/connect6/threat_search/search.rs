//! The state and the entry points of a threat search. `attack` and `defence` hold its recursion.

use std::sync::Arc;

use super::limits::ThreatLimits;
use super::tables::ThreatTables;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::node_counter::NodeCounter;
use crate::connect6::proof::Proof;
use crate::simd::CpuPath;

/// What the recursion passes down to the attacker's next turn.
#[derive(Clone, Copy)]
pub(super) struct AttackState {
    /// The limits that remain for the rest of the variation.
    pub limits: ThreatLimits,
    /// The attacker's previous turn.
    pub last: Option<Pair>,
    /// The stones with which the defender has just blocked.
    pub block: Option<Pair>,
}

/// One threat-space search, for one attacker.
pub struct ThreatSearch<'a, 'w> {
    pub(super) board: &'a mut Board,
    pub(super) tables: ThreatTables<'a>,
    pub(super) counter: &'a mut NodeCounter<'w>,
    pub(super) attacker: Colour,
    pub(super) cpu: CpuPath,
    /// The reading of `counter` at which the search gives up.
    pub(super) node_limit: u64,
    /// Whether the depth limit cut off any variation. If not, a deeper search would fail too.
    pub(super) hit_depth_limit: bool,
    /// How many turns over the depth limit a proof from the table may take.
    pub(super) slack: u8,
}

impl<'a, 'w> ThreatSearch<'a, 'w> {
    /// A search that gives up after `nodes` nodes.
    pub fn new(
        board: &'a mut Board,
        tables: ThreatTables<'a>,
        counter: &'a mut NodeCounter<'w>,
        attacker: Colour,
        nodes: u64,
        cpu: CpuPath,
    ) -> Self {
        let node_limit = counter.nodes().saturating_add(nodes);
        ThreatSearch { board, tables, counter, attacker, cpu, node_limit, hit_depth_limit: false, slack: u8::MAX }
    }

    /// Makes the search keep to its depth limit even where it knows a longer win.
    pub fn strict(self) -> Self {
        ThreatSearch { slack: 0, ..self }
    }

    #[inline(always)]
    pub(super) fn is_out_of_nodes(&self) -> bool {
        self.counter.is_stopped() || self.counter.nodes() >= self.node_limit
    }

    /// Searches for a win by continuous double threats (VCDT). The attacker has `stones` stones to place, and must not
    /// be able to make six with them. `block` is the stones with which the defender has just blocked, and is used only
    /// to look up earlier proofs.
    pub fn prove(&mut self, stones: usize, limits: ThreatLimits, block: Option<Pair>) -> Option<Arc<Proof>> {
        self.iterative_deepening(stones, AttackState { limits, last: None, block })
    }
}
