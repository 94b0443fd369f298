//! Parallel search. As in Lazy SMP, every thread runs its own iterative deepening and shares the transposition table.
//! As in ABDADA, the move loops defer a move that another thread is searching.
//!
//! A thread also keeps, in `Searcher::path`, the ancestors of its current node that other threads may be searching.
//! `Searcher::poll` looks them up in the transposition table, and if another thread has finished one, this thread
//! unwinds to it.

use super::node::Node;
use super::searcher::{Abort, Searcher};
use crate::reversi::board::Board;
use crate::search::BusyTable;

impl<'a, B: Board> Searcher<'a, B> {
    /// The table of the positions that threads are searching now. `None` with one thread, or if the node is too shallow
    /// to be worth sharing: under 13 plies in a search to the end of the game, and under 5 in the midgame.
    #[inline(always)]
    pub(super) fn busy_table(&self, node: &Node<B>, depth: u32) -> Option<&'a BusyTable> {
        self.busy.filter(|_| depth >= if depth == node.empties { 13 } else { 5 })
    }

    /// Pops the current node off `path`. If the thread was unwinding to this node because another thread finished it,
    /// the unwinding ends here and that thread's result replaces `score`.
    pub(super) fn leave_path(&mut self, score: i32) -> i32 {
        self.path.pop();
        match self.abort {
            Some(Abort::Resolved(index, cutoff)) if index == self.path.len() => {
                self.abort = None;
                self.use_cutoff(cutoff)
            }
            _ => score,
        }
    }
}
