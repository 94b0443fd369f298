//! One MCTS visit (a playout): selection down the graph, expansion, evaluation of a leaf, and backup.

use std::sync::atomic::Ordering::Relaxed;

use super::edge::Edge;
use super::math::hundredths;
use super::node::GraphNode;
use super::refutations::Refutation;
use super::result::{Estimate, NodeResult};
use super::searcher::{Searcher, TurnState};
use super::select::SelectionMode;
use crate::connect6::cell::Pair;
use crate::connect6::threats::BlockingMoves;

/// The most visits that an edge gets in a row, besides the first.
const MAX_REPEAT_VISITS: u32 = 64;

impl Searcher<'_> {
    /// Visits the position on the board, whose mover must not be able to make six at once. `edge` leads here, and
    /// `previous` is its estimate if it has been visited. A leaf's first visit only evaluates it; its second adds a
    /// node.
    fn visit_position(
        &mut self,
        edge: &Edge,
        state: TurnState<'_>,
        mode: SelectionMode,
        previous: Option<Estimate>,
    ) -> NodeResult {
        let key = self.node_key(state.side, state.stones);
        if let Some(node) = self.graph.follow(&edge.child, key) {
            // Transposition: in `Value` mode, if other paths have given the node more visits than this edge has, return
            // the node's estimate without searching deeper.
            let is_ahead = node.backed_up_visits() > previous.map_or(0, |previous| previous.visits);
            let is_known = node.proven().is_some() || (mode == SelectionMode::Value && is_ahead);
            return if is_known { node.result() } else { self.visit_node(&node, state, mode) };
        }
        let blocks = self.board.blocks(state.side.opponent());
        let threats = blocks.as_ref().map_or(0, BlockingMoves::stones_needed);
        self.tables.failures.prefetch(self.board.key(state.side, state.stones));
        // A full board has a visit if another thread has just found it drawn. It must not be expanded.
        let leaf_estimate = match previous.filter(|previous| previous.visits == 1 && threats < 2 && state.stones > 0) {
            Some(previous) => Some(previous),
            None => match self.evaluate_leaf(state, threats) {
                Some(NodeResult::Open(estimate)) if previous.is_some() => Some(estimate),
                Some(result) => return result,
                None => None,
            },
        };
        let node = self.expand(key, state, leaf_estimate, threats);
        edge.child.set(&node);
        self.visit_node(&node, state, mode)
    }

    /// Visits `node`, which is that of the position on the board.
    pub(super) fn visit_node(&mut self, node: &GraphNode, state: TurnState<'_>, mode: SelectionMode) -> NodeResult {
        node.add_visits(1);
        // Threat-space search, if one is due. It is skipped when MultiPV excludes turns, since it might return one of
        // them.
        if state.excluded.is_empty()
            && let Some((limits, nodes)) = node.due_threat_search(&self.tuning)
            && let Some(proof) = self.threat_search(state.side, nodes).prove(state.stones, limits, state.block)
        {
            node.set_proven(&mut node.lock(), NodeResult::Won(proof));
        }
        let is_far_ahead = node.estimate.value.get() > hundredths(self.tuning.proof_mode_value);
        let mode = if mode == SelectionMode::Value && is_far_ahead { SelectionMode::Attack } else { mode };
        let blocks = (node.threats > 0).then(|| self.board.find_blocks(state.side.opponent()));
        while let Some((edge, turn)) = self.select_edge(node, state, blocks.as_ref(), mode) {
            edge.virtual_loss.fetch_add(1, Relaxed);
            let (result, visits) = if edge.draws_with(turn) {
                (NodeResult::Drawn, 1)
            } else {
                self.descend((edge, turn), state, blocks.as_ref(), mode)
            };
            edge.virtual_loss.fetch_sub(1, Relaxed);
            node.add_visits(visits - 1);
            self.back_up_edge(node, (edge, turn), (result, visits), state, blocks.as_ref());
            // If every edge so far is refuted, the node has no value to return, so try another turn.
            if !node.edges.is_empty() || self.counter.is_stopped() {
                break;
            }
        }
        node.result()
    }

    /// Plays `turn` and visits the child. Returns the child's result and the number of visits to add to the edge. A
    /// much-visited edge gets several visits in a row, since the network's incremental update is cheaper when
    /// consecutive leaves are close to each other.
    fn descend(
        &mut self,
        (edge, turn): (&Edge, Pair),
        state: TurnState<'_>,
        blocks: Option<&BlockingMoves>,
        mode: SelectionMode,
    ) -> (NodeResult, u32) {
        let single = |blocks: &BlockingMoves| blocks.singles.iter().copied().find(|&block| turn.contains(block));
        let (block, previous) = (blocks.map(|blocks| single(blocks).map_or(turn, Pair::single)), edge.estimate.get());
        self.board.place_turn(turn, state.side);
        let next = TurnState {
            side: state.side.opponent(),
            stones: self.board.turn_length(),
            block,
            excluded: &[],
            shard: None,
            symmetries: 0,
        };
        let mut result = self.visit_position(
            edge,
            next,
            mode.for_opponent(),
            (previous.visits > 0).then(|| previous.for_opponent()),
        );
        let wanted = previous
            .visits
            .saturating_add(1 + (previous.visits / self.tuning.repeat_visit_divisor as u32).min(MAX_REPEAT_VISITS));
        while let NodeResult::Open(estimate) = result
            && (previous.visits.saturating_add(1)..wanted).contains(&estimate.visits)
            && !self.counter.is_stopped()
        {
            result = self.visit_position(edge, next, mode.for_opponent(), Some(estimate));
            if matches!(result, NodeResult::Open(later) if later.visits <= estimate.visits) {
                break;
            }
        }
        self.board.undo_turn(turn);
        let reached = if let NodeResult::Open(estimate) = result { estimate.visits.min(wanted) } else { 0 };
        (result, reached.saturating_sub(previous.visits).max(1))
    }

    /// Backup of the child's `result`, which is from the opponent's point of view. As in MCTS-Solver, a lost child
    /// proves this node won, and a won child refutes `turn`, along with every turn that its proof's zone admits.
    fn back_up_edge(
        &mut self,
        node: &GraphNode,
        (edge, turn): (&Edge, Pair),
        (result, visits): (NodeResult, u32),
        state: TurnState<'_>,
        blocks: Option<&BlockingMoves>,
    ) {
        // Another thread may have proven the node or refuted the turn.
        let is_removed = || edge.turn() != Some(turn) || node.proven().is_some();
        match result {
            _ if is_removed() => return,
            NodeResult::Open(estimate) => {
                edge.update(estimate.for_opponent(), visits);
                return node.back_up(&self.tuning);
            }
            NodeResult::Lost(loss) => {
                let proof = self.prove_turn(turn, state, &loss.branches);
                return node.set_proven(&mut node.lock(), NodeResult::Won(proof));
            }
            NodeResult::Drawn | NodeResult::Won(_) => {}
        }
        let (context, mut expansion) = (self.defence_context(state, blocks), node.lock());
        match result {
            _ if is_removed() => return,
            NodeResult::Won(proof) => {
                let refutation = Refutation::new(turn, edge.estimate.visits().saturating_add(1), proof, context);
                node.refute(&mut expansion, refutation, context);
            }
            _ => edge.set_drawn(),
        }
        if expansion.picker.is_finished() && !node.edges.is_empty() && node.edges.iter().all(Edge::is_drawn) {
            node.set_proven(&mut expansion, NodeResult::Drawn);
        }
        drop(expansion);
        node.back_up(&self.tuning);
    }
}
