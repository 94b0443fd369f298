//! What the Reversi search keeps in the hash table.

use super::Window;
use super::probcut::Selectivity;
use crate::search::{Key, TableEntry, TranspositionTable};

const NO_CELL: u64 = 511;
/// Only a search to the end of the game is this deep, so the table's byte need not hold more.
const DEEPEST: u32 = u8::MAX as u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stored {
    pub score: i32,
    /// The true score is at least `score`.
    pub is_lower: bool,
    /// The true score is at most `score`.
    pub is_upper: bool,
    pub best: Option<usize>,
    pub depth: u32,
    pub selectivity: Selectivity,
}

impl Stored {
    #[inline(always)]
    pub fn find(table: &TranspositionTable, key: Key) -> Option<Stored> {
        let TableEntry { payload, depth } = table.probe(key)?;
        let cell = payload >> 18 & NO_CELL;
        Some(Stored {
            score: i32::from(payload as i16),
            is_lower: payload >> 16 & 1 != 0,
            is_upper: payload >> 17 & 1 != 0,
            best: (cell != NO_CELL).then_some(cell as usize),
            depth: u32::from(depth),
            selectivity: Selectivity((payload >> 27) as u8),
        })
    }

    /// Stores this, unless the table holds the result of a harder search.
    #[inline(always)]
    pub fn save(mut self, table: &TranspositionTable, key: Key) {
        self.depth = self.depth.min(DEEPEST);
        if let Some(old) = Stored::find(table, key) {
            if (old.depth, old.selectivity) > (self.depth, self.selectivity) {
                return;
            }
            if (old.depth, old.selectivity, old.score) == (self.depth, self.selectivity, self.score) {
                self.is_lower |= old.is_lower;
                self.is_upper |= old.is_upper;
            }
            self.best = self.best.or(old.best);
        }
        let payload = u64::from(self.score as u16)
            | u64::from(self.is_lower) << 16
            | u64::from(self.is_upper) << 17
            | self.best.map_or(NO_CELL, |cell| cell as u64) << 18
            | u64::from(self.selectivity.0) << 27;
        table.store(key, TableEntry { payload, depth: self.depth as u8 });
    }

    /// Whether this answers a search with these parameters.
    #[inline(always)]
    pub fn settles(&self, window: Window, depth: u32, selectivity: Selectivity) -> bool {
        self.depth >= depth.min(DEEPEST)
            && self.selectivity >= selectivity
            && (self.is_lower || self.score <= window.alpha)
            && (self.is_upper || self.score >= window.beta)
    }
}
