//! Counts one thread's nodes, and tells it when to stop.

use crate::search::TimeManager;

/// The nodes between polls of the time manager: about 0.1 ms of work.
const NODES_PER_POLL: u64 = 64;

pub struct NodeCounter<'a> {
    time_manager: &'a TimeManager,
    nodes: u64,
    /// A node limit for this thread, besides the time manager's limits.
    limit: u64,
    stopped: bool,
    /// While counting is paused: the values that `nodes` and `stopped` get back when it resumes.
    paused: Option<(u64, bool)>,
}

impl<'a> NodeCounter<'a> {
    pub fn new(time_manager: &'a TimeManager, limit: u64) -> NodeCounter<'a> {
        NodeCounter { time_manager, nodes: 0, limit, stopped: false, paused: None }
    }

    /// Counts one node.
    #[inline(always)]
    pub fn tick(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) && self.paused.is_none() {
            self.stopped = self.time_manager.poll(NODES_PER_POLL) || self.nodes >= self.limit;
        }
    }

    /// Pauses or resumes counting. Work done in a pause, such as reading out a proof, adds no nodes and cannot be
    /// stopped, so it must be short.
    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused {
            self.paused = Some((self.nodes, std::mem::take(&mut self.stopped)));
        } else if let Some(state) = self.paused.take() {
            (self.nodes, self.stopped) = state;
        }
    }

    /// Checks the limits without counting a node.
    pub fn poll(&mut self) {
        self.stopped |= self.time_manager.poll(0);
    }

    /// Ends the search for all threads.
    pub fn end_search(&mut self) {
        self.time_manager.end();
        self.stopped = true;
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
