//! Completes the principal variation of an exact score, to the end of the game.
//!
//! The transposition table loses parts of the PV, so each move is proved again: null-window searches find a move that
//! keeps the score. The table and the solver's cache answer most of them at once.

use super::{Root, RootMove};
use crate::base::Move;
use crate::reversi::board::{Bits, Board};
use crate::reversi::search::node::Node;
use crate::reversi::search::searcher::Searcher;
use crate::reversi::search::selectivity::Selectivity;
use crate::reversi::search::transposition::TranspositionEntry;
use crate::reversi::search::window::{FINAL_STEP, Window};
use crate::reversi::search::wipe_out::{self, MAX_ATTACKS, WipeOutProver};
use crate::search::{Limits, TimeManager};
use crate::simd::vectorised;

impl<B: Board> Root<'_, B> {
    /// The PV that starts with `candidate`, whose score is exact. Only a stop or the time limit cuts it short. Its
    /// nodes are not counted, so that the reported node count is that of the solve alone.
    pub(super) fn solved_pv(&mut self, candidate: &RootMove<B::Bits>) -> Vec<Move> {
        let searcher = &mut self.searcher;
        let saved = (searcher.time_manager, searcher.abort.take(), searcher.poll_interval);
        searcher.time_manager = self.uncounted;
        let line = searcher.complete_pv(&self.node, candidate, Searcher::perfect_move);
        (searcher.time_manager, searcher.abort, searcher.poll_interval) = saved;
        (searcher.nodes, searcher.solver.nodes) = (0, 0);
        line
    }

    /// The PV of a wipe-out that the prover has found, which may start far outside the solver's range.
    pub(super) fn wipe_out_pv(&mut self, candidate: &RootMove<B::Bits>) -> Vec<Move> {
        self.searcher.complete_pv(&self.node, candidate, Searcher::wipe_out_move)
    }
}

impl<B: Board> Searcher<'_, B> {
    /// Builds a PV: plays `first`, then the moves that `choose` picks, until the game ends or `choose` gives `None`.
    /// `choose` is given a node, its legal moves and its exact score.
    fn complete_pv(
        &mut self,
        root: &Node<B>,
        first: &RootMove<B::Bits>,
        choose: fn(&mut Self, &Node<B>, B::Bits, i32) -> Option<usize>,
    ) -> Vec<Move> {
        let (mut node, mut score) = (root.clone(), first.score);
        let (mut line, mut next) = (Vec::new(), Some(first.cell));
        while let Some(cell) = next {
            line.push(Move::Place(self.board.shape().point(cell)));
            (node, score) = (self.child(&node, cell), -score);
            if self.moves_of(&node).is_none() {
                (node, score) = (node.after_pass(), -score);
                if self.moves_of(&node).is_none() {
                    break;
                }
                line.push(Move::Pass);
            }
            next = choose(self, &node, self.moves_of(&node), score);
        }
        line
    }

    fn moves_of(&self, node: &Node<B>) -> B::Bits {
        vectorised!(self.board.simd(), || self.board.moves(node.own, node.other))
    }

    fn child(&self, node: &Node<B>, cell: usize) -> Node<B> {
        vectorised!(self.board.simd(), || {
            node.after(cell, self.board.flips(node.own, node.other, cell), self.evaluator)
        })
    }

    /// A move that reaches the node's exact `score`, or `None` if the search is aborted.
    fn perfect_move(&mut self, node: &Node<B>, moves: B::Bits, score: i32) -> Option<usize> {
        debug_assert_eq!(self.selectivity, Selectivity::EXACT);
        let window = Window::null(score - FINAL_STEP, FINAL_STEP);
        // Search the node itself first, so that a move that reaches `score` is stored and can be tried first below.
        self.search_to_end(node, window)?;
        let from_table = || TranspositionEntry::probe(self.table, node.key())?.best;
        let hash_move = self.solver.best_move(node.own, node.other).or_else(from_table);
        let others = moves.cells().filter(|&cell| Some(cell) != hash_move);
        for cell in hash_move.filter(|&cell| moves.has(cell)).into_iter().chain(others) {
            if -self.search_to_end(&self.child(node, cell), window.negated())? >= score {
                return Some(cell);
            }
        }
        None
    }

    fn search_to_end(&mut self, node: &Node<B>, window: Window) -> Option<i32> {
        let score = vectorised!(self.board.simd(), || self.search(node, window, node.empties));
        self.abort.is_none().then_some(score)
    }

    /// The next move of a proved wipe-out: any move for the victim, and the quickest win for the attacker.
    /// `NODE_BUDGET` is enough, since this position's proof was part of the one found at the root.
    fn wipe_out_move(&mut self, node: &Node<B>, moves: B::Bits, score: i32) -> Option<usize> {
        if score < 0 {
            return moves.cells().next();
        }
        let time_manager = TimeManager::without_stop_token(Limits::default());
        (0..MAX_ATTACKS).find_map(|attacks| {
            let mut prover = WipeOutProver::new(&self.board, &time_manager, wipe_out::NODE_BUDGET);
            moves.cells().find(|&cell| {
                let child = self.child(node, cell);
                prover.is_lost(child.own, child.other, attacks)
            })
        })
    }
}
