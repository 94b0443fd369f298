//! Reversi's entries in the transposition table, and when they cut a search off.

use super::selectivity::Selectivity;
use super::window::Window;
use crate::search::{HashKey, TableEntry, TranspositionTable};

/// The value of an entry's 9-bit move field when there is no best move. It is also the mask of that field.
const NO_CELL: u64 = 511;
/// Stored depths are capped to fit one byte. Only a search to the end of the game can be deeper.
const MAX_STORED_DEPTH: u32 = u8::MAX as u32;

/// The result of searching a node. It is packed into the table's payload: the score in bits 0 to 15, the two bound
/// flags in 16 and 17, the best move in 18 to 26, and the selectivity from 27 on. With both flags set, the score is the
/// node's value at that depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TranspositionEntry {
    pub score: i32,
    /// The true score is at least `score`.
    pub is_lower_bound: bool,
    /// The true score is at most `score`.
    pub is_upper_bound: bool,
    pub best: Option<usize>,
    pub depth: u32,
    pub selectivity: Selectivity,
}

impl TranspositionEntry {
    #[inline(always)]
    pub fn probe(table: &TranspositionTable, key: HashKey) -> Option<TranspositionEntry> {
        let TableEntry { payload, depth } = table.probe(key)?;
        let cell = payload >> 18 & NO_CELL;
        Some(TranspositionEntry {
            score: i32::from(payload as i16),
            is_lower_bound: payload >> 16 & 1 != 0,
            is_upper_bound: payload >> 17 & 1 != 0,
            best: (cell != NO_CELL).then_some(cell as usize),
            depth: u32::from(depth),
            selectivity: Selectivity((payload >> 27) as u8),
        })
    }

    /// Stores this entry, unless the table has a deeper one for `key`, or an equally deep and less selective one.
    #[inline(always)]
    pub fn store(mut self, table: &TranspositionTable, key: HashKey) {
        self.depth = self.depth.min(MAX_STORED_DEPTH);
        if let Some(old) = TranspositionEntry::probe(table, key) {
            if (old.depth, old.selectivity) > (self.depth, self.selectivity) {
                return;
            }
            if (old.depth, old.selectivity, old.score) == (self.depth, self.selectivity, self.score) {
                self.is_lower_bound |= old.is_lower_bound;
                self.is_upper_bound |= old.is_upper_bound;
            }
            self.best = self.best.or(old.best);
        }
        let payload = u64::from(self.score as u16)
            | u64::from(self.is_lower_bound) << 16
            | u64::from(self.is_upper_bound) << 17
            | self.best.map_or(NO_CELL, |cell| cell as u64) << 18
            | u64::from(self.selectivity.0) << 27;
        table.store(key, TableEntry { payload, depth: self.depth as u8 });
    }

    /// Whether this entry can stand in for a search with these parameters.
    #[inline(always)]
    pub fn allows_cutoff(&self, window: Window, depth: u32, selectivity: Selectivity) -> bool {
        self.depth >= depth.min(MAX_STORED_DEPTH)
            && self.selectivity >= selectivity
            && (self.is_lower_bound || self.score <= window.alpha)
            && (self.is_upper_bound || self.score >= window.beta)
    }
}

/// The position and parameters of a node's search: all that is needed to tell whether a transposition table entry can
/// replace it.
#[derive(Clone, Copy)]
pub struct NodeQuery {
    pub key: HashKey,
    pub window: Window,
    pub depth: u32,
    pub selectivity: Selectivity,
}

impl NodeQuery {
    /// The table's entry for this position, if it makes the search unnecessary.
    pub fn answer(&self, table: &TranspositionTable) -> Option<TranspositionEntry> {
        TranspositionEntry::probe(table, self.key)
            .filter(|entry| entry.allows_cutoff(self.window, self.depth, self.selectivity))
    }
}
