//! Relevance-zone pruning: the turns of a node that are proven to lose, and the other turns that their proofs refute.

use std::cmp::Reverse;
use std::sync::Arc;

use super::result::ProvenLoss;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::proof::{Branch, Proof};
use crate::connect6::threats::BlockingMoves;

/// A proof that answers up to this many defences to a single threat gets a branch for each. One branch for them all
/// would have a free stone, which enlarges the relevance zone.
const MAX_LISTED_DEFENCES: usize = 8;

/// The defender's position, and the threats that it faces.
#[derive(Clone, Copy)]
pub struct DefenceContext<'a> {
    pub board: &'a Board,
    pub side: Colour,
    pub stones: usize,
    pub blocks: Option<&'a BlockingMoves>,
}

/// The proof that the turn `defence` loses, and with it every turn that the proof's relevance zone admits.
pub struct Refutation {
    pub defence: Pair,
    /// The visits that the proof took.
    pub visits: u32,
    pub proof: Arc<Proof>,
    /// The cells on which one stone breaks the proof.
    spoilers: CellSet,
}

impl Refutation {
    pub fn new(defence: Pair, visits: u32, proof: Arc<Proof>, context: DefenceContext<'_>) -> Refutation {
        Refutation { defence, visits, spoilers: proof.spoilers(context.board, context.side, 1), proof }
    }

    /// The second stones that break the proof after a stone on `first`.
    fn escapes(&self, first: Cell, context: DefenceContext<'_>) -> CellSet {
        if self.spoilers.contains(first) {
            return CellSet::ALL;
        }
        let mut cells = self.spoilers;
        self.proof.add_partners(context.board, context.side, first, &mut cells);
        cells
    }

    pub fn refutes(&self, turn: Pair, context: DefenceContext<'_>) -> bool {
        let [first, second] = turn.ends();
        !self.spoilers.contains(first)
            && !self.spoilers.contains(second)
            && (first == second
                || first.direction_to(second).is_none()
                || !self.escapes(first, context).contains(second))
    }
}

#[derive(Default)]
pub struct Refutations(pub Vec<Refutation>);

impl Refutations {
    pub fn add(&mut self, refutation: Refutation) {
        // Grow by one for the first four, rather than doubling: most nodes have one or two, and each is large.
        if self.0.len() < 4 {
            self.0.reserve_exact(1);
        }
        self.0.push(refutation);
    }

    pub fn bytes(&self) -> usize {
        120 * self.0.capacity()
    }

    pub fn refutes(&self, turn: Pair, context: DefenceContext<'_>) -> bool {
        self.0.iter().rev().any(|refutation| refutation.refutes(turn, context))
    }

    /// The cells worth trying as a turn's first stone: every turn not yet refuted includes at least one of them.
    pub fn firsts(&self, DefenceContext { board, side, stones, .. }: DefenceContext<'_>) -> CellSet {
        let empty = *board.empty();
        match (stones, self.0.iter().min_by_key(|refutation| refutation.spoilers.len())) {
            (2, Some(smallest)) => empty & smallest.proof.spoilers(board, side, 2),
            _ => self.0.iter().fold(empty, |cells, refutation| cells & refutation.spoilers),
        }
    }

    /// The cells that make an unrefuted turn together with `first`.
    pub fn second_stones(&self, first: Cell, context: DefenceContext<'_>) -> CellSet {
        let mut cells = *context.board.empty();
        cells.remove(first);
        for refutation in self.0.iter().filter(|refutation| !refutation.spoilers.contains(first)) {
            if !cells.without(&refutation.spoilers).is_empty() {
                cells = cells & refutation.escapes(first, context);
            }
        }
        cells
    }

    /// Combines the refutations, which must cover every turn, into a proven loss.
    pub fn into_loss(mut self, context: DefenceContext<'_>) -> ProvenLoss {
        let toughest = self.0.iter().max_by_key(|refutation| (refutation.visits.ilog2() / 2, refutation.proof.turns));
        let toughest = toughest.map(|refutation| refutation.defence);
        let defences = self.0.iter().map(|refutation| (refutation.defence, refutation.visits)).collect();
        self.0.sort_by_cached_key(|refutation| refutation.spoilers.len());
        let branches = match context.blocks.filter(|_| context.stones == 2) {
            Some(blocks) => self.keep_needed(blocks, context),
            None => {
                let branch =
                    |one: &Refutation| Branch { example: one.defence.ends(), fixed: 0, proof: one.proof.clone() };
                self.0.iter().map(branch).collect()
            }
        };
        let slowest = self.0.iter().min_by_key(|refutation| Reverse(refutation.proof.turns));
        ProvenLoss {
            branches: branches.into(),
            defences,
            slowest: slowest.map(|refutation| refutation.defence),
            toughest,
        }
    }

    /// The branches that answer every way to block. Each defence goes to the first refutation that refutes it, and one
    /// that gets none is dropped.
    fn keep_needed(&mut self, blocks: &BlockingMoves, context: DefenceContext<'_>) -> Vec<Branch> {
        let (mut branches, mut pairs, mut open) = (Vec::new(), blocks.pairs.clone(), [*context.board.empty(); 2]);
        blocks.singles.iter().zip(&mut open).for_each(|(&block, open)| open.remove(block));
        self.0.retain(|refutation| {
            let (before, proof) = (branches.len(), &refutation.proof);
            pairs.retain(|&mut pair| {
                let is_refuted = refutation.refutes(pair, context);
                branches.extend(is_refuted.then(|| Branch::only(pair, proof.clone())));
                !is_refuted
            });
            for (&block, open) in blocks.singles.iter().zip(&mut open) {
                let answered = open.without(&refutation.escapes(block, context));
                let branch = |second, fixed| Branch { example: [block, second], fixed, proof: proof.clone() };
                // Each block needs a branch with a free stone, for the cells that are taken here but may be empty where
                // the proof is used again.
                if answered.len() > MAX_LISTED_DEFENCES || open.len() + 1 == context.board.empties() {
                    let own = refutation.defence.cells().find(|&cell| answered.contains(cell));
                    branches.extend(own.or_else(|| answered.iter().next()).map(|second| branch(second, 1)));
                } else {
                    branches.extend(answered.iter().map(|second| branch(second, 2)));
                }
                *open = open.without(&answered);
            }
            branches.len() > before
        });
        branches
    }
}
