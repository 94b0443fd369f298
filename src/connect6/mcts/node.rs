//! A node of the search graph: one position, and the turns tried in it.

use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use super::edge::{Edge, Edges};
use super::math::{exp, hundredths};
use super::picker::TurnPicker;
use super::refutations::{DefenceContext, Refutation, Refutations};
use super::result::{AtomicEstimate, Estimate, INFINITE_PN, NodeResult};
use crate::connect6::cell::Pair;
use crate::connect6::threat_search::ThreatLimits;
use crate::connect6::tuning::Tuning;
use crate::search::HashKey;
use crate::system::threads::lock;

/// Which turns of a node are still to come. Its lock is taken to add or remove an edge, and never held while the
/// network runs.
#[derive(Default)]
pub struct Expansion {
    pub picker: TurnPicker,
    pub refuted: Refutations,
}

#[derive(Default)]
pub struct GraphNode {
    pub key: HashKey,
    /// The exact result, once it is proven.
    proven: OnceLock<NodeResult>,
    /// The network's estimate of this position. `None` if the mover faces a double threat, where it is not evaluated.
    pub leaf_estimate: Option<Estimate>,
    pub estimate: AtomicEstimate,
    /// The number of stones needed to block the opponent's threats.
    pub threats: usize,
    pub edges: Edges,
    /// A stand-in edge for the picker's next turn. When selection prefers it to every real edge, that turn is generated
    /// and added. It is vacant once no turn is left.
    pub untried: Edge,
    expansion: Mutex<Expansion>,
    /// The number of refutations, for those who do not hold the lock.
    pub refuted_turns: AtomicU32,
    /// The visits of the edges that were refuted, which `estimate` no longer counts.
    refuted_visits: AtomicU32,
    /// All visits to this node. Unlike `estimate.visits`, it includes those spent on turns that were later refuted.
    visits: AtomicU32,
    /// How many threat-space searches the node's visits have triggered.
    pub threat_searches: AtomicU8,
    /// The number of the last search that reached the node.
    pub last_search: AtomicU32,
}

impl GraphNode {
    pub fn new(
        key: HashKey,
        leaf_estimate: Option<Estimate>,
        threats: usize,
        picker: TurnPicker,
        tuning: &Tuning,
    ) -> GraphNode {
        let mut node = GraphNode { key, leaf_estimate, threats, visits: 1.into(), ..GraphNode::default() };
        node.estimate.set(leaf_estimate.unwrap_or(Estimate {
            value: 0.0,
            win_pn: 1.0,
            loss_pn: 1.0,
            visits: 0,
            certainty: 1.0,
        }));
        node.update_untried(&picker, tuning);
        node.expansion = Mutex::new(Expansion { picker, refuted: Refutations::default() });
        node
    }

    pub fn lock(&self) -> MutexGuard<'_, Expansion> {
        lock(&self.expansion)
    }

    #[inline]
    pub fn proven(&self) -> Option<&NodeResult> {
        self.proven.get()
    }

    #[inline]
    pub fn result(&self) -> NodeResult {
        self.proven()
            .cloned()
            .unwrap_or_else(|| NodeResult::Open(Estimate { visits: self.backed_up_visits(), ..self.estimate.get() }))
    }

    /// The visits that the edges to this node see. They include those of refuted turns: a count that fell would pass
    /// for that of an evicted node, and the edges would keep their old value.
    #[inline]
    pub fn backed_up_visits(&self) -> u32 {
        self.estimate.visits().saturating_add(self.refuted_visits.load(Relaxed))
    }

    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// A race may lose a few visits, which is cheaper than an atomic addition.
    pub fn add_visits(&self, visits: u32) {
        self.visits.store(self.visits().saturating_add(visits), Relaxed);
    }

    /// Records a proven result, unless the node has one, and frees what only further search would need.
    pub fn set_proven(&self, expansion: &mut Expansion, proven: NodeResult) {
        self.proven.get_or_init(|| proven);
        self.untried.remove();
        *expansion = Expansion::default();
    }

    /// Whether a side is proven to win. The edges then mean nothing more, whereas a drawn node's turn is chosen from
    /// them.
    pub fn is_decided(&self) -> bool {
        matches!(self.proven(), Some(NodeResult::Won(_) | NodeResult::Lost(_)))
    }

    /// Adds a refutation, and removes the edges that it refutes.
    pub fn refute(&self, expansion: &mut Expansion, refutation: Refutation, context: DefenceContext<'_>) {
        let is_refuted = |edge: &&Edge| edge.turn().is_some_and(|turn| refutation.refutes(turn, context));
        // The visit that has found the refutation is on no edge yet.
        let mut visits = self.refuted_visits.load(Relaxed).saturating_add(1);
        for edge in self.edges.iter().filter(is_refuted) {
            visits = visits.saturating_add(edge.estimate.visits());
            edge.remove();
        }
        self.refuted_visits.store(visits, Relaxed);
        expansion.refuted.add(refutation);
        self.refuted_turns.fetch_add(1, Relaxed);
    }

    pub fn is_forced(&self) -> bool {
        self.untried.turn().is_none() && self.edges.iter().count() == 1
    }

    /// The limits and node budget of a threat-space search, if one is due. The first is due after a few visits (fewer
    /// if the node's value is high), and another each time the visits grow fourfold. Each gets more nodes than the
    /// last.
    pub fn due_threat_search(&self, tuning: &Tuning) -> Option<(ThreatLimits, u64)> {
        let round = self.threat_searches.load(Relaxed);
        let least = hundredths(tuning.threat_search_visits) * (1_u64 << (2 * round)) as f32;
        let delay = || exp(hundredths(tuning.threat_search_delay) * (1.0 - self.estimate.value.get()));
        if (self.visits() as f32) < least || (self.visits() as f32) < least * delay() || self.proven().is_some() {
            return None;
        }
        self.threat_searches.compare_exchange(round, round + 1, Relaxed, Relaxed).ok()?;
        let limits =
            [ThreatLimits::QUICK, ThreatLimits::CAREFUL, ThreatLimits::CAREFUL].get(usize::from(round)).copied();
        let nodes = (0..round)
            .fold(tuning.threat_search_nodes as f32, |nodes, _| nodes * hundredths(tuning.threat_search_growth));
        Some((limits.unwrap_or(ThreatLimits::THOROUGH), nodes as u64))
    }

    /// The node's priority for staying in the graph when memory is full: its visits, times 8 if it is proven.
    pub fn retention_weight(&self) -> u32 {
        self.visits().saturating_mul(if self.proven().is_some() { 8 } else { 1 })
    }

    /// Frees the edges if they mean nothing more.
    pub fn shrink(&mut self) {
        if self.is_decided() {
            self.edges = Edges::default();
        }
    }

    /// The node's approximate size in memory, without its proofs. It uses constants rather than `size_of`, so that
    /// every platform evicts the same nodes.
    pub fn bytes(&self) -> usize {
        let branches = if let Some(NodeResult::Lost(loss)) = self.proven() {
            100 + 16 * loss.branches.len() + 8 * loss.defences.len()
        } else {
            0
        };
        let expansion = self.lock();
        520 + branches + self.edges.heap_bytes() + expansion.refuted.bytes() + expansion.picker.bytes()
    }

    /// Refreshes `untried` from the cost of the picker's next turn and the node's own estimate.
    pub fn update_untried(&self, picker: &TurnPicker, tuning: &Tuning) {
        let guess = self.leaf_estimate.unwrap_or_else(|| self.estimate.get());
        let estimate = Estimate { win_pn: guess.win_pn * hundredths(tuning.untried_pn_scale), ..guess };
        match picker.next_cost() {
            Some(cost) => self.untried.set(Pair::default(), cost, estimate, tuning),
            None if picker.is_finished() => self.untried.remove(),
            None => {}
        }
    }

    /// Backup: recomputes the node's estimate from its edges. The value is their mean, weighted by visits and
    /// certainty, and towards the better turns. As in proof-number search, `win_pn` is the minimum over the turns and
    /// `loss_pn` is the sum.
    pub fn back_up(&self, tuning: &Tuning) {
        let network =
            self.leaf_estimate.map(|first| (first.value, first.certainty * hundredths(tuning.network_value_weight)));
        let (mut sum, mut weight) = network.map_or((0.0, 0.0), |(value, weight)| (value * weight, weight));
        // Each refuted turn adds a value of -1 with weight `refuted_weight`: where many turns fail, the rest are
        // suspect too.
        let refuted = self.refuted_turns.load(Relaxed) as f32;
        let losses = refuted * hundredths(tuning.refuted_weight);
        (sum, weight) = (sum - losses, weight + losses);
        let (mut win_pn, mut loss_pn, mut visits) = (INFINITE_PN, 0.0, u32::from(network.is_some()));
        let (before, mut certainties) =
            (self.estimate.value.get(), self.leaf_estimate.map_or(0.0, |leaf| leaf.certainty));
        self.edges.for_each(|edge| {
            let estimate = edge.estimate.get();
            if estimate.visits > 0 {
                let (lead, own) = (
                    (estimate.value - before) * hundredths(tuning.backup_sharpness),
                    estimate.visits as f32 * estimate.certainty,
                );
                let share = own * (1.0 + lead / (1.0 + lead.abs()));
                (sum, weight, certainties) = (sum + estimate.value * share, weight + share, certainties + own);
                visits = visits.saturating_add(estimate.visits);
                win_pn = win_pn.min(estimate.win_pn * edge.pn_factor.get());
                loss_pn += estimate.loss_pn;
            }
        });
        if self.untried.turn().is_some() {
            let defences = [tuning.quiet_defences, tuning.single_defences, tuning.double_defences][self.threats.min(2)];
            loss_pn += defences as f32 / (1.0 + refuted * hundredths(tuning.refutation_progress));
            win_pn = if self.threats < 2 { win_pn.min(self.untried.weighted_pn()) } else { win_pn };
        }
        if weight > 0.0 {
            self.estimate.set(Estimate {
                value: sum / weight * (1.0 - hundredths(tuning.value_discount) / 10.0),
                win_pn,
                loss_pn: loss_pn.min(INFINITE_PN),
                visits,
                certainty: if visits == 0 { 1.0 } else { certainties / visits as f32 },
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Colour;
    use crate::connect6::Position;
    use crate::connect6::board::Board;
    use crate::connect6::cell::Cell;
    use crate::connect6::mcts::select::SelectionMode;
    use crate::connect6::proof::ProofTable;

    fn node_with(turns: impl IntoIterator<Item = (Pair, f32, u32)>, tuning: &Tuning) -> GraphNode {
        let leaf = Estimate { value: 0.0, win_pn: 1.0, loss_pn: 1.0, visits: 1, certainty: 1.0 };
        let node = GraphNode::new(HashKey::default(), Some(leaf), 0, TurnPicker::new(), tuning);
        for (turn, value, visits) in turns {
            let edge = node.edges.vacancy();
            edge.set(turn, 100, leaf, tuning);
            edge.estimate.set(Estimate { value, visits, win_pn: 1e9, ..leaf });
            node.add_visits(visits);
        }
        node.back_up(tuning);
        node
    }

    #[test]
    fn an_edge_sees_at_once_that_the_best_reply_is_refuted() {
        let (tuning, mut board) = (Tuning::default(), Board::new(&Position::new(19).unwrap()));
        let [attack, best, other] = [300, 0, 300].map(|cell| Pair::new(Cell(cell), Cell(cell + 1)));
        let (node, edge) = (node_with([(best, 0.5, 1000), (other, -0.8, 50)], &tuning), Edge::default());
        let back_up = |visits| {
            let NodeResult::Open(estimate) = node.result() else { panic!("the node is open") };
            edge.update(estimate.for_opponent(), visits);
            edge.estimate.value.get()
        };
        assert!(back_up(1051) < -0.4);
        board.place_turn(attack, Colour::Black);
        let proof = ProofTable::new(1 << 20, false).add(&board, Colour::Black, None, attack, &[]);
        board.undo_turn(attack);
        let context = DefenceContext { board: &board, side: Colour::White, stones: 2, blocks: None };
        node.refute(&mut node.lock(), Refutation::new(best, 1000, proof, context), context);
        node.back_up(&tuning);
        assert!(back_up(1) > 0.6);
    }

    #[test]
    fn a_node_widens_no_faster_than_the_root_of_its_visits() {
        let tuning = Tuning::FOR_PROOF;
        let widens = |visits| {
            let node = node_with((0..100).map(|cell| (Pair::new(Cell(cell), Cell(200)), 0.0, visits)), &tuning);
            std::ptr::eq(node.select(SelectionMode::Attack, true, &tuning).unwrap(), &node.untried)
        };
        assert!(!widens(1) && widens(1000));
    }
}
