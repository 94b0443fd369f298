//! Parallel search. As in Lazy SMP, every thread runs its own iterative deepening and shares the transposition table.
//! As in ABDADA, the move loops defer a move that another thread is searching.
//!
//! A thread also keeps the path of shared nodes above it. `Searcher::poll` looks them up in the table, and the thread
//! unwinds to a node that another has finished.

use super::node::Node;
use super::searcher::{Abort, Searcher};
use crate::reversi::board::Board;
use crate::search::BusyTable;

impl<'a, B: Board> Searcher<'a, B> {
    /// The table of busy positions, if there are other threads and this node is deep enough to share with them.
    #[inline(always)]
    pub(super) fn busy_table(&self, node: &Node<B>, depth: u32) -> Option<&'a BusyTable> {
        self.busy.filter(|_| depth >= if depth == node.empties { 13 } else { 5 })
    }

    /// Pops the current node off `path`. If the thread was unwinding to this node because another thread finished it,
    /// the unwinding ends here and that thread's result replaces `score`.
    pub(super) fn leave_path(&mut self, score: i32) -> i32 {
        self.path.pop();
        match self.abort {
            Some(Abort::Resolved(index, entry)) if index == self.path.len() => {
                self.abort = None;
                self.use_entry(entry)
            }
            _ => score,
        }
    }
}
