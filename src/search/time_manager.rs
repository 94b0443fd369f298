//! The time manager: decides when a search ends.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::limits::Limits;
use super::stop_token::StopToken;
use crate::system::{Clock, Stopwatch, threads};

/// Enforces the limits and the stop token of one search, and counts its nodes. All of its threads share it.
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

    /// A time manager on the real clock, without a stop token.
    pub fn without_stop_token(limits: Limits) -> TimeManager {
        TimeManager::new(limits, StopToken::default(), &Clock::Machine)
    }

    /// A time manager with the same stop token and deadline, but a separate node count and no node limit.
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

    /// Adds `nodes` to the count, and returns whether the search must end. Call it about every 0.1 ms, at points fixed
    /// by the node count, so that a node limit gives the same result on every machine.
    pub fn poll(&self, nodes: u64) -> bool {
        threads::poll_host_input();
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

    /// How many times the elapsed time can still double before it reaches the target: `log2(target / elapsed)`, at
    /// least 0. Reversi uses it to decide whether to play an easy move early. `None` if the search may not end early,
    /// because it has a limit other than time, or has used under half of a fixed time.
    pub fn doublings_left(&self) -> Option<f64> {
        let Limits { time: Some(time), depth: None, nodes: None } = self.limits else { return None };
        let growth = time.target.div_duration_f64(self.elapsed()).max(1.0);
        (time.target < time.maximum || growth <= 2.0).then(|| growth.log2())
    }

    /// Whether another iteration is worth starting. `instability` scales the target time: under 1 for
    /// an easy move, over 1 when the best move or its score keeps changing.
    pub fn allows_iteration(&self, instability: f64) -> bool {
        // No iteration starts after this share of the target time, since it would take about as long as all earlier
        // iterations together.
        const SHARE_OF_TARGET: f64 = 0.6;
        !self.poll(0)
            && self.limits.time.is_none_or(|time| {
                time.target == time.maximum
                    || self.elapsed().as_secs_f64() < time.target.as_secs_f64() * SHARE_OF_TARGET * instability
            })
    }
}
