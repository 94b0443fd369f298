//! A best-first search over pairs of stones, in a graph that all threads share.
//!
//! The network gives each new position a value and proof numbers, and each turn a chance. Visits go
//! by the values to find the best turn, and by the proof numbers to prove a win. Either way a
//! position counts as lost only when every turn is beaten, most of them by relevance zones.

mod graph;
mod node;
mod odds;
mod picker;
mod proof_tree;
mod refuted;
mod report;
mod root;
mod select;
mod siege;
mod visit;

pub use graph::Graph;
pub use proof_tree::{NoProof, Step, proof_tree};
pub use report::{Ranked, plain_line, ranking};
pub use root::{Purpose, Task, run};
pub use siege::Sieges;

use arrayvec::ArrayVec;

use super::Tuning;
use super::board::Board;
use super::cell::{Cell, CellSet, Pair};
use super::eval::Evaluator;
use super::meter::Meter;
use super::proof::{Memory, Prover};
use super::shortlist::MAX_WIDTH;
use crate::base::Colour;

/// What the board does not say about the position on it.
#[derive(Clone, Copy)]
struct Spot<'a> {
    side: Colour,
    stones: usize,
    /// The stones with which the opponent has just blocked.
    block: Option<Pair>,
    /// At the root, the turns of the lines above the one that is wanted.
    excluded: &'a [Pair],
}

/// One thread's search.
struct Searcher<'a> {
    board: Board,
    evaluator: Evaluator<'a>,
    meter: Meter<'a>,
    graph: &'a Graph,
    memory: Memory<'a>,
    tuning: Tuning,
}

impl<'a> Searcher<'a> {
    fn prover(&mut self, attacker: Colour, nodes: u64) -> Prover<'_, 'a> {
        Prover::new(&mut self.board, self.memory, &mut self.meter, attacker, nodes, self.evaluator.cpu)
    }

    fn rank(
        &mut self,
        side: Colour,
        stones: usize,
        allowed: &CellSet,
        width: usize,
    ) -> ArrayVec<(i32, Cell), MAX_WIDTH> {
        if allowed.is_empty() {
            return ArrayVec::new();
        }
        self.meter.tick();
        self.evaluator.rank(&self.board, side, stones, allowed, width).items
    }
}
