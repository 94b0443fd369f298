//! A node of the search graph: one position, and the turns tried in it.

use super::edge::Edge;
use super::math::{exp, hundredths};
use super::picker::TurnPicker;
use super::refutations::Refutations;
use super::result::{Estimate, INFINITE_PN, NodeResult};
use crate::connect6::cell::Pair;
use crate::connect6::threat_search::ThreatLimits;
use crate::connect6::tuning::Tuning;

pub struct GraphNode {
    /// The exact result, once it is proven.
    pub proven: Option<NodeResult>,
    /// The network's estimate of this position. `None` if the mover faces a double threat, where it is not evaluated.
    pub leaf_estimate: Option<Estimate>,
    pub estimate: Estimate,
    /// The number of stones needed to block the opponent's threats.
    pub threats: usize,
    pub edges: Vec<Edge>,
    pub picker: TurnPicker,
    /// A stand-in edge for the next turn that `picker` will yield. When selection prefers it to every real edge, that
    /// turn is generated and added. `None` once no turn is left.
    pub untried: Option<Edge>,
    pub refuted: Refutations,
    /// All visits to this node. Unlike `estimate.visits`, it includes those spent on turns that were later refuted.
    pub visits: u32,
    /// How many threat-space searches the node's visits have triggered.
    threat_searches: u8,
}

impl GraphNode {
    pub fn new(leaf_estimate: Option<Estimate>, threats: usize) -> GraphNode {
        let estimate = leaf_estimate.unwrap_or(Estimate { value: 0.0, win_pn: 1.0, loss_pn: 1.0, visits: 0 });
        let (edges, picker, refuted) = (Vec::new(), TurnPicker::new(), Refutations::default());
        GraphNode {
            proven: None,
            leaf_estimate,
            estimate,
            threats,
            edges,
            picker,
            untried: None,
            refuted,
            visits: 1,
            threat_searches: 0,
        }
    }

    pub fn result(&self) -> NodeResult {
        self.proven.clone().unwrap_or(NodeResult::Open(self.estimate))
    }

    /// Records a proven result, unless the node has one, and frees what only further search would need. A drawn node
    /// keeps its edges, since a turn to play must still be chosen from them.
    pub fn set_proven(&mut self, proven: NodeResult) -> NodeResult {
        if self.proven.is_none() {
            let edges = if matches!(proven, NodeResult::Drawn) { std::mem::take(&mut self.edges) } else { Vec::new() };
            (self.edges, self.picker, self.refuted, self.untried) =
                (edges, TurnPicker::default(), Refutations::default(), None);
            self.proven = Some(proven);
        }
        self.result()
    }

    pub fn is_forced(&self) -> bool {
        self.untried.is_none() && self.edges.len() == 1
    }

    /// The limits and node budget of a threat-space search, if one is due. The first is due after a few visits (fewer
    /// if the node's value is high), and another each time the visits grow fourfold. Each gets more nodes than the
    /// last.
    pub fn due_threat_search(&mut self, tuning: &Tuning) -> Option<(ThreatLimits, u64)> {
        let round = self.threat_searches;
        let delay = exp(hundredths(tuning.threat_search_delay) * (1.0 - self.estimate.value));
        if self.proven.is_some()
            || (self.visits as f32) < hundredths(tuning.threat_search_visits) * delay * (1_u64 << (2 * round)) as f32
        {
            return None;
        }
        self.threat_searches += 1;
        let limits =
            [ThreatLimits::QUICK, ThreatLimits::CAREFUL, ThreatLimits::CAREFUL].get(usize::from(round)).copied();
        let nodes = (0..round)
            .fold(tuning.threat_search_nodes as f32, |nodes, _| nodes * hundredths(tuning.threat_search_growth));
        Some((limits.unwrap_or(ThreatLimits::THOROUGH), nodes as u64))
    }

    /// The node's priority for staying in the graph when memory is full: its visits, times 8 if it is proven.
    pub fn retention_weight(&self) -> u32 {
        self.visits.saturating_mul(if self.proven.is_some() { 8 } else { 1 })
    }

    /// The node's approximate size in memory. It uses constants rather than `size_of`, so that every platform evicts
    /// the same nodes.
    pub fn bytes(&self) -> usize {
        let proven = match &self.proven {
            Some(NodeResult::Lost(loss)) => 300 + 4 * loss.defences.len(),
            Some(NodeResult::Won(_)) => 250,
            _ => 0,
        };
        400 + proven + 32 * self.edges.capacity() + 224 * self.refuted.0.capacity() + self.picker.bytes()
    }

    /// Refreshes `untried` from the cost of the picker's next turn and the node's own estimate.
    pub fn update_untried(&mut self, tuning: &Tuning) {
        let guess = self.leaf_estimate.unwrap_or(self.estimate);
        let estimate = Estimate { win_pn: guess.win_pn * hundredths(tuning.untried_pn_scale), ..guess };
        self.untried = self.picker.next_cost().map(|cost| Edge::new(Pair::default(), cost, estimate, tuning));
    }

    /// Backup: recomputes the node's estimate from its edges. The value is their visit-weighted mean. As in
    /// proof-number search, `win_pn` is the minimum over the turns and `loss_pn` is the sum.
    pub fn back_up(&mut self, tuning: &Tuning) {
        let network = self.leaf_estimate.map(|first| (first.value, hundredths(tuning.network_value_weight)));
        let (mut sum, mut weight) = network.map_or((0.0, 0.0), |(value, weight)| (value * weight, weight));
        // Each refuted turn adds a value of -1 with weight `refuted_weight`: where many turns fail, the rest are
        // suspect too.
        let losses = self.refuted.0.len() as f32 * hundredths(tuning.refuted_weight);
        (sum, weight) = (sum - losses, weight + losses);
        let (mut win_pn, mut loss_pn, mut visits) = (INFINITE_PN, 0.0, u32::from(network.is_some()));
        for Edge { estimate, pn_factor, .. } in self.edges.iter().filter(|edge| edge.estimate.visits > 0) {
            sum += estimate.value * estimate.visits as f32;
            weight += estimate.visits as f32;
            visits = visits.saturating_add(estimate.visits);
            win_pn = win_pn.min(estimate.win_pn * pn_factor);
            loss_pn += estimate.loss_pn;
        }
        if let Some(untried) = &self.untried {
            let defences = [tuning.quiet_defences, tuning.single_defences, tuning.double_defences][self.threats.min(2)];
            loss_pn += defences as f32 / (1.0 + self.refuted.0.len() as f32 * hundredths(tuning.refutation_progress));
            win_pn = if self.threats < 2 { win_pn.min(untried.estimate.win_pn * untried.pn_factor) } else { win_pn };
        }
        if weight > 0.0 {
            self.estimate = Estimate { value: sum / weight, win_pn, loss_pn: loss_pn.min(INFINITE_PN), visits };
        }
    }
}
