//! A thread's cache of static evaluations. The network is the main cost of a node, and positions recur: move ordering
//! evaluates the children that are then searched, each iteration revisits the last one's nodes, and moves transpose.

use crate::reversi::board::{self, Bits};
use crate::simd::prefetch;

const NO_CELL: u16 = u16::MAX;

#[derive(Clone, Copy)]
pub struct CachedEvaluation {
    /// The high 32 bits of the hash key (the low bits are the index), with bit 0 set so that 0 marks an empty slot. A
    /// collision only gives a wrong evaluation, never a wrong exact score.
    check: u32,
    pub score: i16,
    best: u16,
}

impl CachedEvaluation {
    /// The best move of the last depth-1 search of this position. Such searches skip the transposition table.
    #[inline(always)]
    pub fn best(self) -> Option<usize> {
        (self.best != NO_CELL).then_some(self.best.into())
    }
}

/// A position's index in the cache, and the check bits that identify it there.
#[derive(Clone, Copy)]
pub struct CacheSlot {
    index: usize,
    check: u32,
}

pub struct EvaluationCache(Vec<CachedEvaluation>);

impl EvaluationCache {
    const EMPTY: CachedEvaluation = CachedEvaluation { check: 0, score: 0, best: NO_CELL };
    /// The range of log₂ of the entry count. The largest size is 256 KiB, which leaves CPU cache for the network.
    const BITS: std::ops::RangeInclusive<u32> = 9..=15;

    pub fn new() -> EvaluationCache {
        EvaluationCache(vec![Self::EMPTY; 1 << Self::BITS.start()])
    }

    /// Grows the cache to suit a search of `depth` plies. It starts small, so that a short search does not pay for
    /// initialising a large one.
    pub fn prepare(&mut self, depth: u32) {
        while self.0.len() < 1 << (depth + 5).min(*Self::BITS.end()) {
            self.0.extend_from_within(..);
        }
    }

    #[inline(always)]
    pub fn slot<B: Bits>(&self, own: &B, other: &B) -> CacheSlot {
        let key = board::key(own, other).1;
        CacheSlot { index: key as usize & (self.0.len() - 1), check: (key >> 32) as u32 | 1 }
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: CacheSlot) {
        prefetch(&self.0[slot.index]);
    }

    #[inline(always)]
    pub fn find(&self, slot: CacheSlot) -> Option<CachedEvaluation> {
        Some(self.0[slot.index]).filter(|found| found.check == slot.check)
    }

    #[inline(always)]
    pub fn store(&mut self, slot: CacheSlot, score: i32) {
        self.0[slot.index] = CachedEvaluation { check: slot.check, score: score as i16, best: NO_CELL };
    }

    /// Records `cell` as the position's best move, if the position's evaluation is still in the cache.
    #[inline(always)]
    pub fn set_best(&mut self, slot: CacheSlot, cell: usize) {
        let found = &mut self.0[slot.index];
        found.best = if found.check == slot.check { cell as u16 } else { found.best };
    }
}
