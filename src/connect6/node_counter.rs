//! Counts one thread's nodes, and tells it when to stop.

use crate::search::TimeManager;

/// About a tenth of a millisecond's worth.
const NODES_PER_POLL: u64 = 64;

pub struct NodeCounter<'a> {
    time_manager: &'a TimeManager,
    nodes: u64,
    /// A limit for this thread, besides the time manager's.
    limit: u64,
    stopped: bool,
    /// While the limits do not hold: the nodes and the state to go back to.
    paused: Option<(u64, bool)>,
}

impl<'a> NodeCounter<'a> {
    pub fn new(time_manager: &'a TimeManager, limit: u64) -> NodeCounter<'a> {
        NodeCounter { time_manager, nodes: 0, limit, stopped: false, paused: None }
    }

    #[inline(always)]
    pub fn tick(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) && self.paused.is_none() {
            self.stopped = self.time_manager.poll(NODES_PER_POLL) || self.nodes >= self.limit;
        }
    }

    /// Starts or ends a little work that is neither counted nor stopped, such as reading out a proof.
    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused {
            self.paused = Some((self.nodes, std::mem::take(&mut self.stopped)));
        } else if let Some(state) = self.paused.take() {
            (self.nodes, self.stopped) = state;
        }
    }

    /// Finds out whether to stop, without doing any work.
    pub fn poll(&mut self) {
        self.stopped |= self.time_manager.poll(0);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The nodes of all threads.
    pub fn total(&self) -> u64 {
        self.time_manager.nodes() + self.nodes % NODES_PER_POLL
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped
    }
}
