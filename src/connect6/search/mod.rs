//! Alpha-beta over pairs of stones, shaped by the network, with a threat search at every node.

mod picker;
mod report;
mod root;
mod shared;
mod turns;

pub use report::plain_line;
pub use root::{Task, run};

use super::board::Board;
use super::cell::{Cell, CellSet};
use super::draw;
use super::eval::Evaluator;
use super::meter::Meter;
use super::proof::{Effort, Prover};
use super::shortlist::Shortlist;
use crate::base::Colour;
use shared::{DECIDED, Record, Shared, WIN, win_score};

/// Depth is counted in these parts of a turn.
const TURN: i32 = 8;
const MAX_PLY: i32 = 64;
/// The threat search's nodes at a leaf. They double with each turn of depth.
pub const LEAF_PROOF_NODES: u64 = 20;
/// A value this far above beta ends a node: so many points, and so many more for each turn of depth.
const SAFETY: (i32, i32) = (50, 80);

/// One position to search.
#[derive(Clone, Copy)]
struct Node {
    side: Colour,
    stones: usize,
    depth: i32,
    /// The turns since the root.
    ply: i32,
    alpha: i32,
    beta: i32,
}

impl Node {
    fn is_principal(&self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// One thread's search.
struct Searcher<'a> {
    board: Board,
    evaluator: Evaluator<'a>,
    meter: Meter<'a>,
    shared: &'a Shared<'a>,
}

impl<'a> Searcher<'a> {
    fn prover(&mut self, attacker: Colour, nodes: u64) -> Prover<'_, 'a> {
        Prover::new(&mut self.board, self.shared.proofs, &mut self.meter, attacker, nodes)
    }

    fn rank(&mut self, side: Colour, stones: usize, allowed: &CellSet, width: usize) -> Shortlist<Cell> {
        self.meter.tick();
        self.evaluator.rank(&self.board, side, stones, allowed, width)
    }

    /// The score of a node below the root. The turn before it has blocked every threat of its mover.
    fn search(&mut self, node: Node) -> i32 {
        self.meter.tick();
        let chances = draw::chances(&self.board, node.side);
        if chances == [false; 2] || self.meter.is_stopped() {
            return 0;
        }
        let threats = self.board.threat_count(node.side.opponent());
        if threats > node.stones {
            return -win_score(node.ply + 1, 1);
        } else if node.alpha >= win_score(node.ply, 2) {
            return node.alpha;
        }
        // A double threat is always answered, since the answers are few and change much.
        let is_leaf = (node.depth <= 0 && threats < 2) || node.ply >= MAX_PLY;
        let key = self.board.key(node.side, node.stones);
        let record = if is_leaf { None } else { self.shared.probe(key, node.ply) };
        if let Some(record) = record.filter(|record| record.depth >= node.depth)
            && ((record.is_at_least && record.score >= node.beta) || (record.is_at_most && record.score <= node.alpha))
        {
            return record.score;
        }
        let value = (is_leaf || (threats < 2 && !node.is_principal())).then(|| self.value(node.side, chances));
        // A threat search could only raise a value that is high enough already.
        let safety = if is_leaf { 0 } else { SAFETY.0 + SAFETY.1 * node.depth / TURN };
        if let Some(value) = value.filter(|&value| value - safety >= node.beta && (is_leaf || node.beta > -DECIDED)) {
            return value - safety;
        }
        if let Some(score) = self.threat_search(&node).or(value.filter(|_| is_leaf)) {
            return score;
        }
        let depth = node.depth + if threats == 2 { TURN } else { 0 };
        let best = self.try_turns(Node { depth, ..node }, record.map(|record| record.turn), &[]);
        if let Some(turn) = best.turn.filter(|_| !self.meter.is_stopped()) {
            let (is_at_least, is_at_most) = (best.score > node.alpha, best.score < node.beta);
            // Of turns that all fell short, the best tells little.
            let turn = record.filter(|_| !is_at_least && best.score > -DECIDED).map_or(turn, |record| record.turn);
            self.shared.store(
                key,
                node.ply,
                Record { turn, score: best.score, is_at_least, is_at_most, depth: node.depth },
            );
            if is_at_least && best.score > DECIDED {
                self.shared.proofs.store_hint(key, turn);
            }
        }
        best.score
    }

    /// The network's value, which a side that cannot win never has in its favour.
    fn value(&mut self, side: Colour, [may_win, may_lose]: [bool; 2]) -> i32 {
        let value = self.evaluator.value(&self.board, side);
        value.clamp(if may_lose { -WIN } else { 0 }, if may_win { WIN } else { 0 })
    }

    fn threat_search(&mut self, node: &Node) -> Option<i32> {
        let turns = (node.depth.max(0) + TURN - 1) / TURN;
        let effort = if turns < 3 { Effort::QUICK } else { Effort::CAREFUL };
        let mut prover = self.prover(node.side, LEAF_PROOF_NODES << turns.min(8));
        let win = prover.prove(node.stones, effort).or_else(|| prover.known_win(node.stones))?;
        Some(win_score(node.ply, win.turns))
    }
}
