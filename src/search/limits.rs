//! When a search must end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::system::{Clock, Stopwatch, threads};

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

/// Ends a search from another thread. Clones share the flag, which stays set, so make a new token
/// for each search.
///
/// ```
/// let token = flipsix::StopToken::default();
/// token.clone().stop();
/// assert!(token.is_stopped());
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopToken(Arc<AtomicBool>);

impl StopToken {
    /// Asks the search to end. It does so within about a millisecond.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether this token or a clone has been stopped.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Holds one search to its limits. All of its threads share it.
#[derive(Debug)]
pub struct TimeManager {
    limits: Limits,
    stop: StopToken,
    started: Stopwatch,
    nodes: AtomicU64,
    ended: AtomicBool,
}

impl TimeManager {
    /// Starts the clock.
    pub fn new(limits: Limits, stop: StopToken, clock: &Clock) -> TimeManager {
        TimeManager { limits, stop, started: clock.start(), nodes: AtomicU64::new(0), ended: AtomicBool::new(false) }
    }

    /// A time manager that nobody stops from outside.
    pub fn unattended(limits: Limits) -> TimeManager {
        TimeManager::new(limits, StopToken::default(), &Clock::Machine)
    }

    /// A time manager with the same stop and deadline, for work whose nodes neither count nor are limited.
    pub fn uncounted(&self) -> TimeManager {
        let (limits, stop, started) = (Limits { nodes: None, ..self.limits }, self.stop.clone(), self.started.clone());
        TimeManager { limits, stop, started, nodes: AtomicU64::new(0), ended: AtomicBool::new(false) }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Counts `nodes` more, and tells whether the search must end. Call it about every 0.1 ms,
    /// at points fixed by the node count, so that a node limit gives the same result everywhere.
    pub fn poll(&self, nodes: u64) -> bool {
        threads::let_input_in();
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if self.stop.is_stopped()
            || self.limits.nodes.is_some_and(|limit| total >= limit)
            || self.limits.time.is_some_and(|time| self.elapsed() >= time.maximum)
        {
            self.end();
        }
        self.has_ended()
    }

    /// Ends the search for all of its threads.
    pub fn end(&self) {
        self.ended.store(true, Relaxed);
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    /// How often the time used so far can still double within the target, if the search may now end for an
    /// obvious move. Time must be its only limit, and of time that cannot be saved it must have used half.
    pub fn doublings_left(&self) -> Option<f64> {
        let Limits { time: Some(time), depth: None, nodes: None } = self.limits else { return None };
        let growth = time.target.div_duration_f64(self.elapsed()).max(1.0);
        (time.target < time.maximum || growth <= 2.0).then(|| growth.log2())
    }

    /// Whether another iteration is worth starting. `instability` scales the target time: under 1 for
    /// an easy move, over 1 when the best move or its score keeps changing.
    pub fn allows_iteration(&self, instability: f64) -> bool {
        // An iteration takes about as long as all those before it.
        const SHARE_OF_TARGET: f64 = 0.6;
        !self.poll(0)
            && self.limits.time.is_none_or(|time| {
                time.target == time.maximum
                    || self.elapsed().as_secs_f64() < time.target.as_secs_f64() * SHARE_OF_TARGET * instability
            })
    }
}
