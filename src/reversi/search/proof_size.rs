//! Move ordering for a search to the end of the game. Any move that fails high gives a cut-off, so the first to try is
//! the one with the smallest expected proof tree.
//!
//! A size here is the logarithm of a number of nodes, with `DOUBLING` for each factor of two. Only the differences
//! between one node's moves matter. The weights were tuned by SPSA on the node counts of self-play endgames.

use super::node::Node;
use super::searcher::{ScoredMove, Searcher};
use super::selectivity::Selectivity;
use crate::reversi::board::{Bits, Board};
use crate::reversi::eval::DISC;
use crate::simd::vectorised;

const DOUBLING: i32 = 64;
/// The look-ahead starts at this number of empty cells, or one more in a selective search, whose subtrees are smaller.
const LOOK_AHEAD_EMPTIES: u32 = 17;
/// The look-ahead grows by a turn (a reply and an answer to it) for this many more empty cells.
const EMPTIES_PER_TURN: u32 = 3;
const MAX_TURNS: u32 = 3;
/// The most moves of one node that get a look-ahead.
const MAX_CANDIDATES: usize = 4;

/// `DOUBLING * log₂(number)`, by a quadratic between powers of two. Integers give the same tree on every machine.
#[inline(always)]
fn log2(number: u64) -> i32 {
    let whole = number.ilog2();
    let fraction = ((number * DOUBLING as u64) >> whole) as i32 - DOUBLING;
    DOUBLING * whole as i32 + fraction + bulge(fraction)
}

/// The inverse of [`log2`]. The limit keeps a sum of many results within 64 bits.
#[inline(always)]
fn exp2(size: i32) -> u64 {
    let size = size.clamp(0, 40 * DOUBLING);
    let fraction = size % DOUBLING;
    (((DOUBLING + fraction - bulge(fraction)) as u64) << (size / DOUBLING)) / DOUBLING as u64
}

/// How far the logarithm lies above its chord, at `fraction / DOUBLING` of the way from one power of two to the next.
#[inline(always)]
fn bulge(fraction: i32) -> i32 {
    fraction * (DOUBLING - fraction) / 186
}

/// The part of a move's size that its mobility predicts (fastest-first), given the number of `replies` to it.
#[inline(always)]
fn mobility_size(replies: u32) -> i32 {
    log2(16 * u64::from(replies) + 42) * 27 / 16
}

/// The part of a move's size that its `lead` predicts, which is its evaluation minus the score to prove. A smaller lead
/// leaves less to spend on fastest-first moves further down, and one near zero may not hold at all.
#[inline(always)]
fn lead_size(lead: i32, empties: u32) -> i32 {
    let ample = (27 + 4 * (empties as i32 - 12)).clamp(20, 40);
    (67 * (ample * DISC - lead).max(0) + 72 * (7 * DISC - lead).max(0)) / (8 * DISC)
}

/// Whether a node with this `lead` is all but sure to fail low. Then every move is searched, in whatever order.
#[inline(always)]
fn is_hopeless(lead: i32, empties: u32) -> bool {
    lead < -(8 + (empties as i32 - 12) / 2) * DISC
}

impl<B: Board> Searcher<'_, B> {
    /// Whether a node in the endgame solver's range is so near `target` that evaluating its moves repays the cost.
    #[inline(always)]
    pub(super) fn is_close_call(&mut self, node: &Node<B>, target: i32) -> bool {
        let margin = match node.empties {
            ..=10 => return false,
            11 => 12 * DISC,
            _ => 20 * DISC,
        };
        vectorised!(self.board.simd(), move || {
            self.table.prefetch(node.key());
            (self.evaluate(node) - target).abs() < margin
        })
    }

    /// Gives `move_stack[first..]` their ordering scores, which are their negated sizes. `target` is the score to beat.
    #[inline(always)]
    pub(super) fn score_by_proof_size(&mut self, node: &Node<B>, first: usize, target: i32) {
        self.score_by_mobility(node, first);
        let start = LOOK_AHEAD_EMPTIES + u32::from(self.selectivity != Selectivity::EXACT);
        if node.empties >= start {
            let turns = MAX_TURNS.min(1 + (node.empties - start) / EMPTIES_PER_TURN);
            vectorised!(self.board.simd(), move || self.rescore_by_look_ahead(node, first, target, turns));
        }
    }

    /// Scores `move_stack[first..]` by all but their evaluations, which `pick_smallest_proof` adds where they matter.
    #[inline(always)]
    fn score_by_mobility(&mut self, node: &Node<B>, first: usize) {
        let shape = self.board.shape();
        // A hole is a cell with no empty neighbour.
        let holes = !self.board.neighbours(shape.empty(node.own, node.other));
        for candidate in &mut self.move_stack[first..] {
            let (own, other) = node.discs_after(candidate.cell, candidate.flips);
            let (replies, count) = (self.board.moves(own, other), |cells: B::Bits| cells.count() as i32);
            candidate.ordering_score = -mobility_size(replies.count())
                - 12 * count(replies & shape.corners)
                - 7 * count(replies & holes)
                - 2 * count(candidate.flips & !shape.edge);
        }
    }

    /// Swaps the move with the smallest size in `move_stack[first..]` to `first`, and returns that size. Moves that
    /// ABDADA has deferred come last.
    ///
    /// Evaluation is lazy. A move is assumed to be a little better than the node's own evaluation, and is evaluated
    /// only if that would make it the first choice.
    pub(super) fn pick_smallest_proof(&mut self, node: &Node<B>, first: usize, target: i32) -> i32 {
        vectorised!(self.board.simd(), move || {
            let lead = self.evaluate(node) - target;
            let assumed = lead_size(lead + DISC, node.empties);
            loop {
                let (mut smallest, mut best) = (i32::MAX, first);
                for (index, candidate) in self.move_stack.iter().enumerate().skip(first) {
                    let size = assumed * i32::from(!candidate.is_evaluated) - candidate.ordering_score;
                    let is_better = (size < smallest) & !candidate.was_deferred;
                    (smallest, best) = if is_better { (size, index) } else { (smallest, best) };
                }
                let ScoredMove { cell, flips, is_evaluated, .. } = self.move_stack[best];
                if is_evaluated || is_hopeless(lead, node.empties) {
                    self.move_stack.swap(first, best);
                    return smallest;
                }
                let size = lead_size(self.evaluate_move(node, cell, flips) - target, node.empties);
                self.move_stack[best].ordering_score -= size;
                self.move_stack[best].is_evaluated = true;
            }
        })
    }

    /// Scores again the few moves that are nearly the best, by looking `turns` ahead.
    #[inline(always)]
    fn rescore_by_look_ahead(&mut self, node: &Node<B>, first: usize, target: i32, turns: u32) {
        if is_hopeless(self.evaluate(node) - target, node.empties) {
            return;
        }
        let smallest = self.pick_smallest_proof(node, first, target);
        // A deeper look-ahead belongs to a larger tree, which repays comparing moves that are further apart.
        let limit = smallest + 18 + 16 * turns as i32;
        let last = self.move_stack.len().min(first + MAX_CANDIDATES);
        let is_close = |&index: &usize| self.pick_smallest_proof(node, index, target) <= limit;
        let end = first + 1 + (first + 1..last).take_while(is_close).count();
        if end == first + 1 {
            return;
        }
        let mut new_best = i32::MIN;
        for index in first..end {
            let ScoredMove { cell, flips, ordering_score, .. } = self.move_stack[index];
            let size = self.look_ahead(&node.after(cell, flips, self.evaluator), target, turns);
            self.move_stack[index].ordering_score = ordering_score / 4 - size;
            new_best = new_best.max(self.move_stack[index].ordering_score);
        }
        // The best of these keeps the old best score, so that they can be compared with the other moves.
        for candidate in &mut self.move_stack[first..end] {
            candidate.ordering_score -= new_best + smallest;
        }
    }

    /// The size of the proof that the opponent of `defender`'s mover reaches `target`. It builds the top `turns` of the
    /// proof tree, with every reply and one answer to each, and adds up the sizes of the leaves.
    fn look_ahead(&mut self, defender: &Node<B>, target: i32, turns: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            let replies = self.board.moves(defender.own, defender.other);
            if replies.is_none() {
                return self.answer_size(&defender.after_pass(), target, turns);
            }
            let mut nodes = 1;
            for cell in replies.cells() {
                let flips = self.board.flips(defender.own, defender.other, cell);
                nodes += exp2(self.answer_size(&defender.after(cell, flips, self.evaluator), target, turns));
            }
            log2(nodes)
        })
    }

    /// The size of the best-ordered move of `prover`, looking `turns - 1` further ahead.
    fn answer_size(&mut self, prover: &Node<B>, target: i32, turns: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            if self.must_abort() {
                return 0;
            }
            let moves = self.board.moves(prover.own, prover.other);
            if moves.is_none() {
                // A pass is sized as a move with a typical number of replies.
                return mobility_size(5) + lead_size(self.evaluate(prover) - target, prover.empties);
            }
            let first = self.move_stack.len();
            self.generate_moves(prover, moves, 0);
            self.score_by_mobility(prover, first);
            let size = self.pick_smallest_proof(prover, first, target);
            let ScoredMove { cell, flips, .. } = self.move_stack[first];
            self.move_stack.truncate(first);
            if turns == 1 {
                return size;
            }
            self.look_ahead(&prover.after(cell, flips, self.evaluator), target, turns - 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_integer_logarithm_and_its_inverse_are_within_three_percent() {
        for number in (6..40).flat_map(|power| (64..128).map(move |mantissa| mantissa << (power - 6))) {
            let exact = f64::from(DOUBLING) * (number as f64).log2();
            assert!((f64::from(log2(number)) - exact).abs() < 2.0, "{number}");
            assert!((exp2(log2(number)) as f64 / number as f64 - 1.0).abs() < 0.03, "{number}");
        }
    }
}
