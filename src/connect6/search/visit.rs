//! One visit: down the graph to a new position, and back with what it is worth.

use std::sync::Arc;

use super::graph::Handle;
use super::node::{Edge, Estimate, Finding, NEVER, Node, Victory};
use super::odds::{exp, expectation, real};
use super::picker::Source;
use super::refuted::{Plight, Refutation, Refuted};
use super::select::Aim;
use super::{Searcher, Spot};
use crate::base::Colour;
use crate::connect6::cell::Pair;
use crate::connect6::draw;
use crate::connect6::eval::MAX_VALUE;
use crate::connect6::proof::{Effort, Win};
use crate::connect6::threats::Blocks;

/// For mending a proof that has partly left the table.
const ZONE_NODES: u64 = 200;
/// The most visits that an edge gets in a row, besides the first.
const MAX_STRIDE: u32 = 64;

impl Searcher<'_> {
    /// Visits the position on the board. Its mover has no threat. `known` is what an earlier visit found.
    fn arrive(&mut self, spot: Spot<'_>, aim: Aim, known: Option<Estimate>) -> Finding {
        let (key, blocks) = (self.board.key(spot.side, spot.stones), self.board.blocks(spot.side.opponent()));
        let threats = blocks.as_ref().map_or(0, Blocks::stones_needed);
        self.memory.table.prefetch(key);
        if spot.stones == 0 {
            return Finding::Drawn;
        } else if threats > spot.stones {
            let plight = Plight { board: &self.board, side: spot.side, stones: spot.stones, blocks: blocks.as_ref() };
            return Finding::Lost(Arc::new(Refuted::default().into_loss(plight)));
        } else if let Some(node) = self.graph.find(key) {
            // Another way here may have done this visit's work.
            let found = node.lock().finding();
            return match found {
                Finding::Open(found) if aim != Aim::Value || found.visits <= known.map_or(0, |known| known.visits) => {
                    self.visit(&node, spot, aim)
                }
                found => found,
            };
        }
        let first_estimate = match known.filter(|known| known.visits == 1 && threats < 2) {
            Some(known) => Some(known),
            None => match self.first_look(spot, threats) {
                Some(Finding::Open(estimate)) if known.is_some() => Some(estimate),
                Some(found) => return found,
                None => None,
            },
        };
        let node = self.open(spot, first_estimate, blocks.as_ref());
        self.visit(&self.graph.add(key, node), spot, aim)
    }

    /// What the threat search and the network make of a new position. A double threat is answered
    /// before any value is given, since the answers are few and change much.
    fn first_look(&mut self, spot: Spot<'_>, threats: usize) -> Option<Finding> {
        self.meter.tick();
        let chances = draw::chances(&self.board, spot.side);
        if chances == [false; 2] {
            return Some(Finding::Drawn);
        } else if threats == 2 {
            return None;
        }
        let points = self.evaluator.value(&self.board, spot.side);
        if points > self.tuning.promising_points
            && let Some(won) = self.threat_search(spot, Effort::QUICK, self.tuning.promising_nodes as u64)
        {
            return Some(won);
        }
        Some(Finding::Open(self.estimate(points, chances, threats)))
    }

    /// A side that cannot win never has the value in its favour.
    pub(super) fn estimate(&self, points: i32, [may_win, may_lose]: [bool; 2], threats: usize) -> Estimate {
        let tuning = &self.tuning;
        let hardness = |points: i32| 1.0 + exp(real(tuning.easy_points - points) * real(tuning.steepness));
        let defences = if threats == 0 { tuning.quiet_defences } else { tuning.single_defences };
        let possible = points.clamp(-MAX_VALUE * i32::from(may_lose), MAX_VALUE * i32::from(may_win));
        Estimate {
            value: expectation(possible, tuning.value_scale),
            to_win: if may_win { tuning.attack_work as f32 * hardness(points) } else { NEVER },
            to_lose: if may_lose { defences as f32 * hardness(-points) } else { NEVER },
            visits: 1,
        }
    }

    fn threat_search(&mut self, spot: Spot<'_>, effort: Effort, nodes: u64) -> Option<Finding> {
        let win = self.prover(spot.side, nodes).prove(spot.stones, effort, spot.block)?;
        Some(Finding::Won(self.with_zone(spot.side, win)))
    }

    pub(super) fn with_zone(&mut self, side: Colour, win: Win) -> Arc<Victory> {
        Arc::new(Victory { turn: win.turn, turns: win.turns, zone: self.prover(side, ZONE_NODES).zone(win) })
    }

    /// A new node, whose first edge is the killer.
    pub(super) fn open(&mut self, spot: Spot<'_>, first_estimate: Option<Estimate>, blocks: Option<&Blocks>) -> Node {
        let mut node = Node::new(first_estimate, blocks.map_or(0, Blocks::stones_needed));
        if let Some((turn, _)) = self.memory.killers.find(&self.board, spot.side, spot.stones, spot.block)
            && self.board.threats(spot.side.opponent()).all(|gaps| gaps.cells().any(|gap| turn.contains(gap)))
            && !spot.excluded.contains(&turn)
        {
            node.picker.suggest(turn, self.tuning.killer_cost);
        }
        node.foresee(&self.tuning);
        node
    }

    /// Visits the node of the position on the board.
    pub(super) fn visit(&mut self, handle: &Handle, spot: Spot<'_>, aim: Aim) -> Finding {
        let mut node = handle.lock();
        node.visits = node.visits.saturating_add(1);
        if spot.excluded.is_empty()
            && let Some((effort, nodes)) = node.due_threat_search(&self.tuning)
        {
            drop(node);
            let won = self.threat_search(spot, effort, nodes);
            node = handle.lock();
            won.map(|won| node.settle(won));
        }
        let aim =
            if aim == Aim::Value && node.estimate.value > real(self.tuning.attack_value) { Aim::Attack } else { aim };
        let blocks = (node.threats > 0).then(|| self.board.blocks(spot.side.opponent())).flatten();
        while node.verdict.is_none() {
            let Some(place) = self.choose(&mut node, spot, blocks.as_ref(), aim) else { break };
            let edge = &mut node.edges[place];
            edge.visitors += 1;
            let Edge { turn, estimate, is_drawn, .. } = *edge;
            drop(node);
            let (found, visits) =
                if is_drawn { (Finding::Drawn, 1) } else { self.follow(turn, spot, blocks.as_ref(), aim, estimate) };
            node = handle.lock();
            node.visits = node.visits.saturating_add(visits - 1);
            self.record(&mut node, turn, (found, visits), spot, blocks.as_ref());
            // A node whose turns have all been refuted has no value until one holds.
            if !node.edges.is_empty() || self.meter.is_stopped() {
                break;
            }
        }
        node.finding()
    }

    /// The place of the edge to follow. There is none if every turn is beaten.
    pub(super) fn choose(
        &mut self,
        node: &mut Node,
        spot: Spot<'_>,
        blocks: Option<&Blocks>,
        aim: Aim,
    ) -> Option<usize> {
        loop {
            if let Some(place) = node.select(aim, &self.tuning) {
                return Some(place);
            }
            let Some(next) = node.next else {
                let plight = Plight { board: &self.board, side: spot.side, stones: spot.stones, blocks };
                let loss = std::mem::take(&mut node.refuted).into_loss(plight);
                node.settle(Finding::Lost(Arc::new(loss)));
                return None;
            };
            let (Spot { side, stones, excluded, .. }, edges, refuted) = (spot, &node.edges, &node.refuted);
            let picked = node.picker.step(self, &Source { side, stones, blocks, refuted, edges, excluded });
            node.foresee(&self.tuning);
            if let Some((turn, cost)) = picked {
                node.edges.push(Edge::new(
                    turn,
                    cost,
                    Estimate { value: node.estimate.value, ..next.estimate },
                    &self.tuning,
                ));
                return Some(node.edges.len() - 1);
            }
        }
    }

    /// Visits the position after `turn`, and tells how often. A well-known turn gets several visits in a
    /// row, since the network is quicker the less the board changes.
    fn follow(
        &mut self,
        turn: Pair,
        spot: Spot<'_>,
        blocks: Option<&Blocks>,
        aim: Aim,
        known: Estimate,
    ) -> (Finding, u32) {
        let single = |blocks: &Blocks| blocks.singles.iter().copied().find(|&block| turn.contains(block));
        let block = blocks.map(|blocks| single(blocks).map_or(turn, Pair::single));
        self.board.place_turn(turn, spot.side);
        let next = Spot { side: spot.side.opponent(), stones: self.board.turn_length(), block, excluded: &[] };
        let mut found = self.arrive(next, aim.opposed(), (known.visits > 0).then(|| known.opposed()));
        let wanted = known.visits.saturating_add(1 + (known.visits / self.tuning.stride as u32).min(MAX_STRIDE));
        while let Finding::Open(estimate) = found
            && (known.visits.saturating_add(1)..wanted).contains(&estimate.visits)
            && !self.meter.is_stopped()
        {
            found = self.arrive(next, aim.opposed(), Some(estimate));
            if matches!(found, Finding::Open(later) if later.visits <= estimate.visits) {
                break;
            }
        }
        self.board.undo_turn(turn);
        let reached = if let Finding::Open(estimate) = found { estimate.visits.min(wanted) } else { 0 };
        (found, reached.saturating_sub(known.visits).max(1))
    }

    /// Takes in what the opponent has `found` after `turn`.
    fn record(
        &mut self,
        node: &mut Node,
        turn: Pair,
        (found, visits): (Finding, u32),
        spot: Spot<'_>,
        blocks: Option<&Blocks>,
    ) {
        // Another thread may have settled the node, or refuted the turn.
        let Some(edge) = node.edges.iter_mut().find(|edge| edge.turn == turn) else { return };
        edge.visitors -= 1;
        match found {
            Finding::Open(estimate) => edge.update(estimate.opposed(), visits),
            Finding::Drawn => {
                edge.update(Estimate::DRAW, 1);
                edge.is_drawn = true;
            }
            Finding::Lost(loss) => {
                let (mut zone, turns) = (loss.zone, loss.turns.saturating_add(1));
                zone.add_cells(turn);
                self.memory.killers.store(&self.board, spot.side, spot.block, turn, turns);
                node.settle(Finding::Won(Arc::new(Victory { turn, turns, zone })));
                return;
            }
            Finding::Won(victory) => {
                let visits = edge.estimate.visits.saturating_add(1);
                let refutation = Refutation { defence: turn, turns: victory.turns, visits, zone: victory.zone };
                let plight = Plight { board: &self.board, side: spot.side, stones: spot.stones, blocks };
                node.edges.retain(|edge| !refutation.beats(edge.turn, plight));
                node.refuted.add(refutation);
            }
        }
        node.back_up(&self.tuning);
        if node.next.is_none() && !node.edges.is_empty() && node.edges.iter().all(|edge| edge.is_drawn) {
            node.settle(Finding::Drawn);
        }
    }
}
