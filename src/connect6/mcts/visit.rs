//! One MCTS visit (a playout): selection down the graph, expansion, evaluation of a leaf, and backup.

use std::sync::Arc;

use super::edge::Edge;
use super::graph::NodeRef;
use super::math::{exp, hundredths, value_from_points};
use super::node::GraphNode;
use super::picker::{PickerContext, Policy};
use super::refutations::{DefenceContext, Refutation, Refutations};
use super::result::{Estimate, INFINITE_PN, NodeResult, ProvenWin};
use super::searcher::{Searcher, TurnState};
use super::select::SelectionMode;
use crate::base::Colour;
use crate::connect6::cell::Pair;
use crate::connect6::draw;
use crate::connect6::eval::MAX_VALUE;
use crate::connect6::threat_search::{ThreatLimits, ThreatWin};
use crate::connect6::threats::BlockingMoves;

/// The node budget for collecting a win's relevance zone. It is spent on searching again any part of the proof that the
/// transposition table has lost.
const ZONE_NODES: u64 = 200;
/// The most visits that an edge gets in a row, besides the first.
const MAX_REPEAT_VISITS: u32 = 64;

impl Searcher<'_> {
    /// Visits the position on the board, whose mover must not be able to make six at once. `previous` is the estimate
    /// of the edge that leads here, if it has been visited. A leaf's first visit only evaluates it; its second adds a
    /// node.
    fn visit_position(&mut self, state: TurnState<'_>, mode: SelectionMode, previous: Option<Estimate>) -> NodeResult {
        let (key, blocks) = (self.board.key(state.side, state.stones), self.board.blocks(state.side.opponent()));
        let threats = blocks.as_ref().map_or(0, BlockingMoves::stones_needed);
        self.tables.table.prefetch(key);
        if state.stones == 0 {
            return NodeResult::Drawn;
        } else if threats > state.stones {
            let context =
                DefenceContext { board: &self.board, side: state.side, stones: state.stones, blocks: blocks.as_ref() };
            return NodeResult::Lost(Arc::new(Refutations::default().into_loss(context)));
        } else if let Some(node) = self.graph.find(key) {
            // Transposition: in `Value` mode, if other paths have given the node more visits than this edge has, return
            // the node's estimate without searching deeper.
            let result = node.lock().result();
            return match result {
                NodeResult::Open(result)
                    if mode != SelectionMode::Value
                        || result.visits <= previous.map_or(0, |previous| previous.visits) =>
                {
                    self.visit_node(&node, state, mode)
                }
                result => result,
            };
        }
        let leaf_estimate = match previous.filter(|previous| previous.visits == 1 && threats < 2) {
            Some(previous) => Some(previous),
            None => match self.evaluate_leaf(state, threats) {
                Some(NodeResult::Open(estimate)) if previous.is_some() => Some(estimate),
                Some(result) => return result,
                None => None,
            },
        };
        let node = self.expand(state, leaf_estimate, blocks.as_ref());
        self.visit_node(&self.graph.add(key, node), state, mode)
    }

    /// Evaluates a new leaf: draw detection, the value network, and a short threat-space search if the value is high.
    /// Returns `None` if the mover faces a double threat, so that the caller expands the leaf at once: there are few
    /// blocks, and the value depends heavily on them.
    fn evaluate_leaf(&mut self, state: TurnState<'_>, threats: usize) -> Option<NodeResult> {
        self.counter.tick();
        let can_win = draw::can_win(&self.board, state.side);
        if can_win == [false; 2] {
            return Some(NodeResult::Drawn);
        } else if threats == 2 {
            return None;
        }
        let points = self.evaluator.value(&self.board, state.side);
        if points > self.tuning.leaf_threat_points
            && let Some(won) = self.run_threat_search(state, ThreatLimits::QUICK, self.tuning.leaf_threat_nodes as u64)
        {
            return Some(won);
        }
        Some(NodeResult::Open(self.estimate(points, can_win, threats)))
    }

    /// A leaf's value and initial proof numbers, from the network's `points`. The value never favours a side that
    /// provably cannot win.
    pub(super) fn estimate(&self, points: i32, [may_win, may_lose]: [bool; 2], threats: usize) -> Estimate {
        let tuning = &self.tuning;
        let difficulty =
            |points: i32| 1.0 + exp(hundredths(tuning.pn_midpoint - points) * hundredths(tuning.pn_steepness));
        let defences = if threats == 0 { tuning.quiet_defences } else { tuning.single_defences };
        let possible = points.clamp(-MAX_VALUE * i32::from(may_lose), MAX_VALUE * i32::from(may_win));
        Estimate {
            value: value_from_points(possible, tuning.value_scale),
            win_pn: if may_win { tuning.win_pn_base as f32 * difficulty(points) } else { INFINITE_PN },
            loss_pn: if may_lose { defences as f32 * difficulty(-points) } else { INFINITE_PN },
            visits: 1,
        }
    }

    fn run_threat_search(&mut self, state: TurnState<'_>, limits: ThreatLimits, nodes: u64) -> Option<NodeResult> {
        let win = self.threat_search(state.side, nodes).prove(state.stones, limits, state.block)?;
        Some(NodeResult::Won(self.with_zone(state.side, win)))
    }

    pub(super) fn with_zone(&mut self, side: Colour, win: ThreatWin) -> Arc<ProvenWin> {
        Arc::new(ProvenWin { turn: win.turn, turns: win.turns, zone: self.threat_search(side, ZONE_NODES).zone(win) })
    }

    /// Expansion: a new node without edges. The killer move is queued in its picker, if it blocks every threat.
    pub(super) fn expand(
        &mut self,
        state: TurnState<'_>,
        leaf_estimate: Option<Estimate>,
        blocks: Option<&BlockingMoves>,
    ) -> GraphNode {
        let mut node = GraphNode::new(leaf_estimate, blocks.map_or(0, BlockingMoves::stones_needed));
        if let Some((turn, _)) = self.tables.killers.find(&self.board, state.side, state.stones, state.block)
            && self.board.threats(state.side.opponent()).all(|gaps| gaps.cells().any(|gap| turn.contains(gap)))
            && !state.excluded.contains(&turn)
        {
            node.picker.suggest(turn, self.tuning.killer_cost);
        }
        node.update_untried(&self.tuning);
        node
    }

    /// Visits `handle`, the node of the position on the board.
    pub(super) fn visit_node(&mut self, handle: &NodeRef, state: TurnState<'_>, mode: SelectionMode) -> NodeResult {
        let mut node = handle.lock();
        node.visits = node.visits.saturating_add(1);
        // Threat-space search, if one is due. It is skipped when MultiPV excludes turns, since it might return one of
        // them.
        if state.excluded.is_empty()
            && let Some((limits, nodes)) = node.due_threat_search(&self.tuning)
        {
            drop(node);
            let won = self.run_threat_search(state, limits, nodes);
            node = handle.lock();
            won.map(|won| node.set_proven(won));
        }
        let mode = if mode == SelectionMode::Value && node.estimate.value > hundredths(self.tuning.proof_mode_value) {
            SelectionMode::Attack
        } else {
            mode
        };
        let blocks = (node.threats > 0).then(|| self.board.blocks(state.side.opponent())).flatten();
        while node.proven.is_none() {
            // Selection, with a virtual loss on the edge while the node is unlocked.
            let Some(index) = self.select_edge(&mut node, state, blocks.as_ref(), mode) else { break };
            let edge = &mut node.edges[index];
            edge.virtual_loss += 1;
            let Edge { turn, estimate, is_drawn, .. } = *edge;
            drop(node);
            let (result, visits) = if is_drawn {
                (NodeResult::Drawn, 1)
            } else {
                self.descend(turn, state, blocks.as_ref(), mode, estimate)
            };
            node = handle.lock();
            // Backup.
            node.visits = node.visits.saturating_add(visits - 1);
            self.back_up_edge(&mut node, turn, (result, visits), state, blocks.as_ref());
            // If every edge so far is refuted, the node has no value to return, so try another turn.
            if !node.edges.is_empty() || self.counter.is_stopped() {
                break;
            }
        }
        node.result()
    }

    /// Selection with progressive widening: the index of the edge to follow, which is added if an untried turn scores
    /// best. If every turn is refuted, marks the node as lost and returns `None`.
    pub(super) fn select_edge(
        &mut self,
        node: &mut GraphNode,
        state: TurnState<'_>,
        blocks: Option<&BlockingMoves>,
        mode: SelectionMode,
    ) -> Option<usize> {
        loop {
            if let Some(index) = node.select(mode, &self.tuning) {
                return Some(index);
            }
            let Some(untried) = node.untried else {
                let context = DefenceContext { board: &self.board, side: state.side, stones: state.stones, blocks };
                let loss = std::mem::take(&mut node.refuted).into_loss(context);
                node.set_proven(NodeResult::Lost(Arc::new(loss)));
                return None;
            };
            let (TurnState { side, stones, excluded, .. }, edges, refuted) = (state, &node.edges, &node.refuted);
            let Searcher { board, evaluator, counter, tuning, .. } = self;
            let policy = &mut Policy { board, evaluator, counter, tuning };
            let picked = node.picker.step(policy, &PickerContext { side, stones, blocks, refuted, edges, excluded });
            node.update_untried(&self.tuning);
            if let Some((turn, cost)) = picked {
                node.edges.push(Edge::new(
                    turn,
                    cost,
                    Estimate { value: node.estimate.value, ..untried.estimate },
                    &self.tuning,
                ));
                return Some(node.edges.len() - 1);
            }
        }
    }

    /// Plays `turn` and visits the child. Returns the child's result and the number of visits to add to the edge. A
    /// much-visited edge gets several visits in a row, since the network's incremental update is cheaper when
    /// consecutive leaves are close to each other.
    fn descend(
        &mut self,
        turn: Pair,
        state: TurnState<'_>,
        blocks: Option<&BlockingMoves>,
        mode: SelectionMode,
        previous: Estimate,
    ) -> (NodeResult, u32) {
        let single = |blocks: &BlockingMoves| blocks.singles.iter().copied().find(|&block| turn.contains(block));
        let block = blocks.map(|blocks| single(blocks).map_or(turn, Pair::single));
        self.board.place_turn(turn, state.side);
        let next = TurnState { side: state.side.opponent(), stones: self.board.turn_length(), block, excluded: &[] };
        let mut result =
            self.visit_position(next, mode.for_opponent(), (previous.visits > 0).then(|| previous.for_opponent()));
        let wanted = previous
            .visits
            .saturating_add(1 + (previous.visits / self.tuning.repeat_visit_divisor as u32).min(MAX_REPEAT_VISITS));
        while let NodeResult::Open(estimate) = result
            && (previous.visits.saturating_add(1)..wanted).contains(&estimate.visits)
            && !self.counter.is_stopped()
        {
            result = self.visit_position(next, mode.for_opponent(), Some(estimate));
            if matches!(result, NodeResult::Open(later) if later.visits <= estimate.visits) {
                break;
            }
        }
        self.board.undo_turn(turn);
        let reached = if let NodeResult::Open(estimate) = result { estimate.visits.min(wanted) } else { 0 };
        (result, reached.saturating_sub(previous.visits).max(1))
    }

    /// Backup of the child's `result`, which is from the opponent's point of view. As in MCTS-Solver, a lost child
    /// proves this node won, and a won child refutes `turn`, along with every turn outside the proof's relevance zone.
    fn back_up_edge(
        &mut self,
        node: &mut GraphNode,
        turn: Pair,
        (result, visits): (NodeResult, u32),
        state: TurnState<'_>,
        blocks: Option<&BlockingMoves>,
    ) {
        // Another thread may have proven the node or refuted the turn, and so removed the edge.
        let Some(edge) = node.edges.iter_mut().find(|edge| edge.turn == turn) else { return };
        edge.virtual_loss -= 1;
        match result {
            NodeResult::Open(estimate) => edge.update(estimate.for_opponent(), visits),
            NodeResult::Drawn => {
                edge.update(Estimate::DRAW, 1);
                edge.is_drawn = true;
            }
            NodeResult::Lost(loss) => {
                let (mut zone, turns) = (loss.zone, loss.turns.saturating_add(1));
                zone.add_cells(turn);
                self.tables.killers.store(&self.board, state.side, state.block, turn, turns);
                node.set_proven(NodeResult::Won(Arc::new(ProvenWin { turn, turns, zone })));
                return;
            }
            NodeResult::Won(win) => {
                let visits = edge.estimate.visits.saturating_add(1);
                let refutation = Refutation { defence: turn, turns: win.turns, visits, zone: win.zone };
                let context = DefenceContext { board: &self.board, side: state.side, stones: state.stones, blocks };
                node.edges.retain(|edge| !refutation.refutes(edge.turn, context));
                node.refuted.add(refutation);
            }
        }
        node.back_up(&self.tuning);
        if node.untried.is_none() && !node.edges.is_empty() && node.edges.iter().all(|edge| edge.is_drawn) {
            node.set_proven(NodeResult::Drawn);
        }
    }
}
