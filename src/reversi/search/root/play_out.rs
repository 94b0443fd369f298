//! The line of an exact score, to the end of the game.
//!
//! The hash table loses parts of the principal variation, so each move is proved again: one that keeps the
//! score is found by null-window searches, which the table and the solver's cache mostly answer at once.

use super::{Root, RootMove};
use crate::base::Move;
use crate::reversi::board::{Bits, Board};
use crate::reversi::endgame;
use crate::reversi::search::probcut::Selectivity;
use crate::reversi::search::stored::Stored;
use crate::reversi::search::wipe_out::{self, Hunt, MOST_ATTACKS};
use crate::reversi::search::{FINAL_STEP, Node, Searcher, Window};
use crate::search::{Limits, TimeManager};
use crate::simd::vectorised;

impl<B: Board> Root<'_, B> {
    /// The line that starts with `candidate`, whose score is exact. Only a stop or the time limit cuts it short.
    /// Its nodes are not counted, so that a node count stands for the proof alone.
    pub(super) fn solved_line(&mut self, candidate: &RootMove<B::Bits>) -> Vec<Move> {
        let searcher = &mut self.searcher;
        let saved = (searcher.time_manager, searcher.halt.take(), searcher.poll_interval);
        searcher.time_manager = self.uncounted;
        let line = searcher.play_out(&self.node, candidate, Searcher::perfect_move);
        (searcher.time_manager, searcher.halt, searcher.poll_interval) = saved;
        (searcher.nodes, searcher.endgame.nodes) = (0, 0);
        line
    }

    /// The same for a wipe-out that the hunt has proved, far beyond the solver's reach.
    pub(super) fn wipe_out_line(&mut self, candidate: &RootMove<B::Bits>) -> Vec<Move> {
        self.searcher.play_out(&self.node, candidate, Searcher::wiping_move)
    }
}

impl<B: Board> Searcher<'_, B> {
    /// `choose` gets a node, its moves and its score.
    fn play_out(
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

    fn perfect_move(&mut self, node: &Node<B>, moves: B::Bits, score: i32) -> Option<usize> {
        debug_assert_eq!(self.selectivity, Selectivity::EXACT);
        let window = Window::above(score - FINAL_STEP, FINAL_STEP);
        // This search tries the moves in a good order, and leaves the one that reaches the score on record.
        self.final_score(node, window)?;
        let hint = if node.empties <= endgame::MAX_EMPTIES {
            self.endgame.best_move(node.own, node.other)
        } else {
            Stored::find(self.table, node.key()).and_then(|stored| stored.best)
        };
        let others = moves.cells().filter(|&cell| Some(cell) != hint);
        for cell in hint.filter(|&cell| moves.has(cell)).into_iter().chain(others) {
            if -self.final_score(&self.child(node, cell), window.negated())? >= score {
                return Some(cell);
            }
        }
        None
    }

    fn final_score(&mut self, node: &Node<B>, window: Window) -> Option<i32> {
        let score = vectorised!(self.board.simd(), || self.score(node, window, node.empties));
        self.halt.is_none().then_some(score)
    }

    /// The victim may play anything, and the attacker takes the quickest way. That is a part of the root's
    /// proof, so the root's number of nodes is enough to find it.
    fn wiping_move(&mut self, node: &Node<B>, moves: B::Bits, score: i32) -> Option<usize> {
        if score < 0 {
            return moves.cells().next();
        }
        let time_manager = TimeManager::unattended(Limits::default());
        (0..MOST_ATTACKS).find_map(|attacks| {
            let mut hunt = Hunt::new(&self.board, &time_manager, wipe_out::NODES);
            moves.cells().find(|&cell| {
                let child = self.child(node, cell);
                hunt.is_lost(child.own, child.other, attacks)
            })
        })
    }
}
