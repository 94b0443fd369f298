//! The limits of a search: time, depth and nodes.

use std::time::Duration;

/// The time for one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// The soft limit: what an ordinary move should take. A search spends less on an easy move, and up to `maximum`
    /// while its best move keeps changing.
    pub target: Duration,
    /// The hard limit, at which the search is aborted.
    pub maximum: Duration,
}

impl TimeBudget {
    /// A fixed time for one move. None of it can be saved for later moves, so the search uses at least half unless the
    /// move is forced or the result is proven.
    pub const fn fixed(time: Duration) -> TimeBudget {
        TimeBudget { target: time, maximum: time }
    }
}

/// A search ends at the first limit that it reaches. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The soft and hard limits on time.
    pub time: Option<TimeBudget>,
    /// Plies in Reversi. In Connect6, depth `d` stands for 16 × 4^(`d` − 1) MCTS visits at the root.
    pub depth: Option<u32>,
    /// The nodes of all threads together.
    pub nodes: Option<u64>,
}

impl Limits {
    /// Limits with a fixed time for the move, and no other limit.
    pub fn movetime(time: Duration) -> Limits {
        Limits { time: Some(TimeBudget::fixed(time)), ..Limits::default() }
    }

    /// Limits with this depth, and no other limit.
    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    /// Limits with this node count, and no other limit.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }
}
