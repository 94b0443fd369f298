//! When a search must end.

use std::time::Duration;

/// The time for one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// What an ordinary move should take. A search spends less on an easy move, and up to
    /// `maximum` when its choice is unsettled.
    pub target: Duration,
    /// Never exceeded.
    pub maximum: Duration,
}

impl TimeBudget {
    /// Time that cannot be saved for later, so only a certain move takes less than half.
    pub const fn fixed(time: Duration) -> TimeBudget {
        TimeBudget { target: time, maximum: time }
    }
}

/// A search ends at the first limit that it reaches. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<TimeBudget>,
    /// Plies in Reversi. In Connect6 each step allows four times the work.
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl Limits {
    pub fn movetime(time: Duration) -> Limits {
        Limits { time: Some(TimeBudget::fixed(time)), ..Limits::default() }
    }

    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }
}
