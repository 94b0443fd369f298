//! Growing the graph: evaluating a leaf, making it a node, and adding turns to a node one at a time.

use std::sync::Arc;

use super::edge::Edge;
use super::graph::NodeRef;
use super::math::{exp, hundredths, value_from_points};
use super::node::{Expansion, GraphNode};
use super::picker::{Pick, PickerContext, PolicyQuery, TurnPicker};
use super::result::{Estimate, INFINITE_PN, NodeResult};
use super::searcher::{Searcher, TurnState};
use super::select::SelectionMode;
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::draw;
use crate::connect6::eval::{Evaluation, MAX_VALUE};
use crate::connect6::proof::Recalled;
use crate::connect6::threat_search::ThreatLimits;
use crate::connect6::threats::BlockingMoves;
use crate::connect6::top_k::TopK;
use crate::search::HashKey;

/// The error head is linear, so it is not trusted beyond this.
const MAX_LOG_ERROR: i32 = 150;

impl<'a> Searcher<'a> {
    /// Evaluates a new leaf: the rules, earlier proofs, draw detection, the value network, and a short threat-space
    /// search if the value is high. Returns `None` if the mover faces a double threat, so that the caller expands the
    /// leaf at once: there are few blocks, and the value depends heavily on them.
    pub(super) fn evaluate_leaf(&mut self, state: TurnState<'_>, threats: usize) -> Option<NodeResult> {
        if state.stones == 0 {
            return Some(NodeResult::Drawn);
        } else if threats > state.stones {
            return Some(NodeResult::Lost(Arc::default()));
        }
        self.counter.tick();
        if let Recalled::Win(proof) = self.recall(state) {
            return Some(NodeResult::Won(proof));
        }
        let can_win = draw::can_win(&self.board, state.side);
        if can_win == [false; 2] {
            return Some(NodeResult::Drawn);
        } else if threats == 2 {
            return None;
        }
        let (evaluation, nodes) =
            (self.evaluator.evaluate(&self.board, state.side), self.tuning.leaf_threat_nodes as u64);
        if evaluation.points > self.tuning.leaf_threat_points
            && let Some(proof) =
                self.threat_search(state.side, nodes).prove(state.stones, ThreatLimits::QUICK, state.block)
        {
            return Some(NodeResult::Won(proof));
        }
        Some(NodeResult::Open(self.estimate(evaluation, can_win, threats)))
    }

    /// A leaf's value, certainty and initial proof numbers. The value never favours a side that provably cannot win.
    pub(super) fn estimate(&self, evaluation: Evaluation, [may_win, may_lose]: [bool; 2], threats: usize) -> Estimate {
        let (tuning, Evaluation { points, log_error }) = (&self.tuning, evaluation);
        let difficulty =
            |points: i32| 1.0 + exp(hundredths(tuning.pn_midpoint - points) * hundredths(tuning.pn_steepness));
        let defences = if threats == 0 { tuning.quiet_defences } else { tuning.single_defences };
        let possible = points.clamp(-MAX_VALUE * i32::from(may_lose), MAX_VALUE * i32::from(may_win));
        Estimate {
            value: value_from_points(possible, tuning.value_scale),
            win_pn: if may_win { tuning.win_pn_base as f32 * difficulty(points) } else { INFINITE_PN },
            loss_pn: if may_lose { defences as f32 * difficulty(-points) } else { INFINITE_PN },
            visits: 1,
            certainty: exp(
                -hundredths(log_error.clamp(-MAX_LOG_ERROR, MAX_LOG_ERROR)) * hundredths(tuning.error_exponent)
            ),
        }
    }

    /// Expansion: adds a node without edges. The killer move is queued in its picker, if it blocks every threat.
    pub(super) fn expand(
        &mut self,
        key: HashKey,
        state: TurnState<'_>,
        leaf_estimate: Option<Estimate>,
        threats: usize,
    ) -> NodeRef<'a> {
        let (mut picker, recalled) = (TurnPicker::new(), self.recall(state));
        if let Some(turn) = recalled.turn()
            && self.board.is_blocked_by(state.side.opponent(), turn)
        {
            picker.suggest(turn, self.tuning.killer_cost);
        }
        let node = self.graph.add(GraphNode::new(key, leaf_estimate, threats, picker, &self.tuning));
        if let (Recalled::Win(proof), []) = (recalled, state.excluded) {
            node.set_proven(&mut node.lock(), NodeResult::Won(proof));
        }
        node
    }

    /// Selection with progressive widening: the edge to follow and its turn. The edge is added if an untried turn
    /// scores best. Returns `None` once the node is proven, and marks it as lost if every turn is refuted.
    pub(super) fn select_edge<'n>(
        &mut self,
        node: &'n GraphNode,
        state: TurnState<'_>,
        blocks: Option<&BlockingMoves>,
        mode: SelectionMode,
    ) -> Option<(&'n Edge, Pair)> {
        let (mut may_widen, mut answered) = (true, None::<(PolicyQuery, TopK<Cell>)>);
        while node.proven().is_none() {
            if answered.is_none()
                && let Some(edge) =
                    node.select(mode, may_widen, &self.tuning).filter(|&edge| !std::ptr::eq(edge, &node.untried))
                && let Some(turn) = edge.turn()
            {
                return Some((edge, turn));
            }
            let (mut expansion, position) = (node.lock(), self.defence_context(state, blocks));
            if node.proven().is_some() {
                break;
            }
            let Expansion { picker, refuted } = &mut *expansion;
            if let Some((query, ranked)) = answered.take() {
                picker.answer(&query, &ranked.items, position, &self.tuning);
                node.update_untried(picker, &self.tuning);
                continue;
            }
            let pick = picker.step(
                &PickerContext {
                    position,
                    refuted,
                    edges: &node.edges,
                    excluded: state.excluded,
                    shard: state.shard,
                    symmetries: state.symmetries,
                },
                &self.tuning,
            );
            let estimate = Estimate { value: node.estimate.value.get(), ..node.untried.estimate.get() };
            if !matches!(pick, Pick::Query(_)) {
                node.update_untried(picker, &self.tuning);
            }
            match pick {
                Pick::Turn(turn, cost) => {
                    let edge = node.edges.vacancy();
                    edge.set(turn, cost, estimate, &self.tuning);
                    return Some((edge, turn));
                }
                Pick::Query(query) => {
                    drop(expansion);
                    let ranked = self.rank(&query, state);
                    answered = Some((query, ranked));
                }
                Pick::Skipped => {}
                Pick::Empty if picker.is_finished() && node.edges.is_empty() => {
                    let loss = std::mem::take(refuted).into_loss(position);
                    node.set_proven(&mut expansion, NodeResult::Lost(Arc::new(loss)));
                }
                // Another thread is asking the policy for this node's turns. Follow an edge if there is one, or wait.
                Pick::Empty => {
                    drop(expansion);
                    if !std::mem::take(&mut may_widen) {
                        self.counter.poll();
                        if self.counter.is_stopped() {
                            break;
                        }
                        std::thread::yield_now();
                    }
                }
            }
        }
        None
    }

    /// Answers a picker's query. It counts as one node.
    fn rank(&mut self, query: &PolicyQuery, state: TurnState<'_>) -> TopK<Cell> {
        self.counter.tick();
        let placed = self.board.stones().len();
        query.first.iter().for_each(|&(first, _)| self.board.place(first, state.side));
        let stones = state.stones - usize::from(query.first.is_some());
        let ranked = self.evaluator.rank(&self.board, state.side, stones, &query.allowed, query.width);
        self.board.undo_to(placed);
        ranked
    }
}
