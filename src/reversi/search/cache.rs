//! One thread's memory of evaluations. A position is met again when its move is ranked and then
//! searched, by each iteration, and by transposition; and the network costs more than all the rest.

use crate::reversi::board::{self, Bits};
use crate::simd::prefetch;

const NO_CELL: u16 = u16::MAX;

#[derive(Clone, Copy)]
pub struct Evaluation {
    /// A false hit needs these 32 bits to agree as well as the slot, and could only mislead a guess.
    check: u32,
    pub score: i16,
    best: u16,
}

impl Evaluation {
    /// The move that last did best here, too near the leaves for the hash table.
    #[inline(always)]
    pub fn best(self) -> Option<usize> {
        (self.best != NO_CELL).then_some(self.best.into())
    }
}

/// Where a position belongs.
#[derive(Clone, Copy)]
pub struct Slot {
    index: usize,
    check: u32,
}

pub struct EvaluationCache(Vec<Evaluation>);

impl EvaluationCache {
    const EMPTY: Evaluation = Evaluation { check: 0, score: 0, best: NO_CELL };
    /// The most slots take 256 KiB, and leave the core's cache to the network.
    const BITS: std::ops::RangeInclusive<u32> = 9..=15;

    pub fn new() -> EvaluationCache {
        EvaluationCache(vec![Self::EMPTY; 1 << Self::BITS.start()])
    }

    /// Grows with the search, so that a short one does not pay for clearing it.
    pub fn prepare(&mut self, depth: u32) {
        while self.0.len() < 1 << (depth + 5).min(*Self::BITS.end()) {
            self.0.extend_from_within(..);
        }
    }

    #[inline(always)]
    pub fn slot<B: Bits>(&self, own: &B, other: &B) -> Slot {
        let key = board::key(own, other).1;
        Slot { index: key as usize & (self.0.len() - 1), check: (key >> 32) as u32 | 1 }
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: Slot) {
        prefetch(&self.0[slot.index]);
    }

    #[inline(always)]
    pub fn find(&self, slot: Slot) -> Option<Evaluation> {
        Some(self.0[slot.index]).filter(|found| found.check == slot.check)
    }

    #[inline(always)]
    pub fn store(&mut self, slot: Slot, score: i32) {
        self.0[slot.index] = Evaluation { check: slot.check, score: score as i16, best: NO_CELL };
    }

    /// Does nothing if the position's evaluation is not there.
    #[inline(always)]
    pub fn set_best(&mut self, slot: Slot, cell: usize) {
        let found = &mut self.0[slot.index];
        found.best = if found.check == slot.check { cell as u16 } else { found.best };
    }
}
