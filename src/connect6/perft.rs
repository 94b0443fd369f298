//! Counts the leaves of the game tree, to check and to time the rules.

use super::Position;
use crate::search::{CpuPath, Watch};

pub fn perft(position: &Position, depth: u32, cpu: CpuPath, watch: &Watch) -> Option<u64> {
    let _ = cpu;
    if depth == 0 || position.outcome().is_some() {
        return Some(1);
    }
    if depth == 1 {
        return Some(position.empties() as u64);
    }
    if watch.poll(0) {
        return None;
    }
    let after = |played| {
        let mut next = *position;
        next.play(played).ok()?;
        perft(&next, depth - 1, cpu, watch)
    };
    position.legal_moves().into_iter().map(after).sum()
}
