//! A thread's cache of static evaluations. The network is the main cost of a node, and positions recur: move ordering
//! evaluates the children that are then searched, each iteration revisits the last one's nodes, and moves transpose.

use crate::reversi::board::{self, Bits};
use crate::reversi::eval::Evaluation;
use crate::reversi::eval::error_head::RelativeError;
use crate::simd::prefetch;

/// The bits of an entry's move field.
const CELL_BITS: u32 = 9;
/// The value of that field when there is no best move. It is also the field's mask.
const NO_CELL: u16 = (1 << CELL_BITS) - 1;

#[derive(Clone, Copy)]
pub struct CachedEvaluation {
    /// The high 32 bits of the hash key (the low bits are the index), with bit 0 set so that 0 marks an empty slot. A
    /// collision only gives a wrong evaluation, never a wrong exact score.
    check: u32,
    score: i16,
    /// The best move in the low `CELL_BITS` bits, and the error above them.
    best_and_error: u16,
}

impl CachedEvaluation {
    #[inline(always)]
    pub fn evaluation(self) -> Evaluation {
        Evaluation { score: self.score.into(), error: RelativeError((self.best_and_error >> CELL_BITS) as u8) }
    }

    /// The best move of the last depth-1 search of this position. Such searches skip the transposition table.
    #[inline(always)]
    pub fn best(self) -> Option<usize> {
        let cell = self.best_and_error & NO_CELL;
        (cell != NO_CELL).then_some(cell.into())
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
    const EMPTY: CachedEvaluation = CachedEvaluation { check: 0, score: 0, best_and_error: NO_CELL };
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
        let key = board::short_key(own, other);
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
    pub fn store(&mut self, slot: CacheSlot, Evaluation { score, error }: Evaluation) {
        let best_and_error = u16::from(error.0) << CELL_BITS | NO_CELL;
        self.0[slot.index] = CachedEvaluation { check: slot.check, score: score as i16, best_and_error };
    }

    /// Records `cell` as the position's best move, if the position's evaluation is still in the cache.
    #[inline(always)]
    pub fn set_best(&mut self, slot: CacheSlot, cell: usize) {
        let found = &mut self.0[slot.index];
        let updated = found.best_and_error & !NO_CELL | cell as u16;
        found.best_and_error = if found.check == slot.check { updated } else { found.best_and_error };
    }
}
