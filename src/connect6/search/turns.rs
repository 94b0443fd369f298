//! The loop over a node's turns: how many to try, and how deeply.

use super::picker::{Candidate, Picker};
use super::shared::{DECIDED, WIN};
use super::{Node, Searcher, TURN};
use crate::connect6::cell::Pair;
use crate::connect6::eval::NAT;
use crate::connect6::proof::Zone;

/// The nodes for finding the zone of a refutation. They double with each turn of depth.
const ZONE_NODES: u64 = 200;

/// How widely a node looks.
struct Scope {
    /// How many turns to try that do not lose, and how many that do.
    turns: usize,
    refuted: usize,
    /// How much less likely than the likeliest a turn may be.
    margin: i32,
    /// How many cells to look at for each stone.
    breadth: usize,
}

impl Scope {
    /// The deeper the search below, the more a missed turn would waste.
    fn of(node: &Node) -> Scope {
        let depth = node.depth.max(TURN) + if node.ply == 0 { 2 * TURN } else { 0 };
        let grown = |least: i32, each_turn: i32| least + each_turn * depth / TURN;
        Scope {
            turns: grown(2, 8) as usize,
            refuted: grown(4, 10) as usize,
            margin: grown(38 * NAT, 12 * NAT) / 10,
            breadth: grown(5, 2) as usize,
        }
    }
}

/// What the turns of a node came to. If the search was stopped, it covers those that were finished.
#[derive(Clone, Copy)]
pub struct Best {
    pub score: i32,
    pub turn: Option<Pair>,
    /// The turn that was being searched at the stop.
    pub unfinished: Option<Pair>,
}

#[expect(clippy::large_enum_variant, reason = "it is never stored, and a box would allocate in the search")]
enum Verdict {
    Holds(i32),
    Loses(i32, Option<Zone>),
    /// Another thread is searching it. By the node's end the table usually has its score.
    Deferred,
}

impl Searcher<'_> {
    /// Searches the likely turns of a node, starting with `first`.
    pub(super) fn try_turns(&mut self, mut node: Node, first: Option<Pair>, excluded: &[Pair]) -> Best {
        let mut scope = Scope::of(&node);
        let mut picker = Picker::new(node.side, node.stones, scope.breadth + excluded.len(), excluded);
        let mut first = first.and_then(|turn| picker.suggest(turn));
        let mut best = Best { score: -WIN, turn: None, unfinished: None };
        let (mut deferred, mut is_picking) = (Vec::new(), true);
        while node.alpha < node.beta {
            is_picking &= scope.turns > deferred.len() && scope.refuted > 0;
            let fresh = first.take().or_else(|| is_picking.then(|| picker.next(self, scope.margin))?);
            is_picking &= fresh.is_some();
            let Some(candidate) = fresh.or_else(|| deferred.pop()) else { break };
            let (turn, is_first) = (candidate.turn(), best.score < -DECIDED);
            let score = match self.try_turn(&node, candidate, is_first, is_picking && !is_first) {
                _ if self.meter.is_stopped() => return Best { unfinished: Some(turn), ..best },
                Verdict::Deferred => {
                    deferred.insert(0, candidate);
                    continue;
                }
                Verdict::Holds(score) => {
                    scope.turns = scope.turns.saturating_sub(1);
                    score
                }
                Verdict::Loses(score, zone) => {
                    scope.refuted = scope.refuted.saturating_sub(1);
                    picker.refuted(turn, zone);
                    score
                }
            };
            if score > best.score {
                (best.score, best.turn) = (score, Some(turn));
                node.alpha = node.alpha.max(score);
            }
        }
        best
    }

    fn try_turn(&mut self, node: &Node, candidate: Candidate, is_first: bool, may_defer: bool) -> Verdict {
        self.board.place(candidate.first, node.side);
        if node.stones == 2 {
            self.board.place(candidate.second, node.side);
        }
        let (side, stones, depth) = (node.side.opponent(), self.board.turn_length(), node.depth - TURN);
        let child = Node { side, stones, depth, ply: node.ply + 1, alpha: -node.beta, beta: -node.alpha };
        let key = self.board.key(side, stones);
        let mark = self.shared.busy.as_ref().filter(|_| depth > 0).map(|busy| busy.enter(key));
        let verdict = if may_defer && matches!(mark, Some(None)) {
            Verdict::Deferred
        } else {
            let score = -if is_first { self.search(child) } else { self.scout(child, candidate.cost) };
            if score < -DECIDED && score < node.beta {
                Verdict::Loses(score, self.prover(side, ZONE_NODES << (node.depth / TURN).clamp(0, 8)).zone())
            } else {
                Verdict::Holds(score)
            }
        };
        self.board.undo_turn(candidate.turn());
        verdict
    }

    /// Searches a child that is expected to be no better for its parent than one before it. The
    /// less likely its turn, the less deeply, unless it then looks better after all.
    fn scout(&mut self, child: Node, cost: i32) -> i32 {
        let narrow = Node { alpha: child.beta - 1, ..child };
        let reduction = (TURN / 4 + cost * TURN / (2 * NAT)).min(child.depth);
        let steps = [
            (reduction > 0).then_some(Node { depth: child.depth - reduction, ..narrow }),
            (child.is_principal() && child.depth > 0).then_some(narrow),
        ];
        let dismissal = steps.into_iter().flatten().map(|step| self.search(step)).find(|&score| score >= child.beta);
        dismissal.unwrap_or_else(|| self.search(child))
    }
}
