//! Reversi's entries in the transposition table, and when they cut a search off.

use super::selectivity::Selectivity;
use super::window::{INFINITY, Window};
use crate::search::{HashKey, TableEntry, TranspositionTable};

/// The value of an entry's 9-bit move field when there is no best move. It is also the mask of that field.
const NO_CELL: u64 = 511;
/// The value of an entry's 11-bit gap field when it has only one bound. It is also the mask of that field.
const NO_GAP: i32 = 2047;
/// Stored depths are capped to fit one byte. Only a search to the end of the game can be deeper.
const MAX_STORED_DEPTH: u32 = u8::MAX as u32;

/// What the searches of a node at one depth and selectivity have found.
///
/// Two whole scores do not fit the table's payload. So it has the newer bound in bits 0 to 15, whether that is the upper
/// one in bit 16, and the gap to the other bound in 17 to 27. A bound 32 discs or more away is dropped. The best move is
/// in bits 28 to 36, and the selectivity from 37 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TranspositionEntry {
    /// The score is at least this; `-INFINITY` if there is no lower bound.
    pub lower: i32,
    /// The score is at most this; `INFINITY` if there is no upper bound.
    pub upper: i32,
    pub best: Option<usize>,
    pub depth: u32,
    pub selectivity: Selectivity,
}

/// A stored score that makes a search unnecessary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableCutoff {
    pub score: i32,
    /// Whether the score may rest on ProbCut.
    pub is_selective: bool,
}

impl TranspositionEntry {
    /// The result of `query`, whose best move is on `cell` and has the fail-soft `score`.
    #[inline(always)]
    pub fn new(score: i32, cell: usize, NodeQuery { window, depth, selectivity, .. }: NodeQuery) -> Self {
        TranspositionEntry {
            lower: if score > window.alpha { score } else { -INFINITY },
            upper: if score < window.beta { score } else { INFINITY },
            best: (score > window.alpha).then_some(cell),
            depth: depth.min(MAX_STORED_DEPTH),
            selectivity,
        }
    }

    #[inline(always)]
    pub fn probe(table: &TranspositionTable, key: HashKey) -> Option<TranspositionEntry> {
        let TableEntry { payload, depth } = table.probe(key)?;
        let (score, is_upper, gap) =
            (i32::from(payload as i16), payload >> 16 & 1 != 0, (payload >> 17) as i32 & NO_GAP);
        let (gap, cell) = (if gap == NO_GAP { 2 * INFINITY } else { gap }, payload >> 28 & NO_CELL);
        Some(TranspositionEntry {
            lower: (score - gap * i32::from(is_upper)).max(-INFINITY),
            upper: (score + gap * i32::from(!is_upper)).min(INFINITY),
            best: (cell != NO_CELL).then_some(cell as usize),
            depth: u32::from(depth),
            selectivity: Selectivity((payload >> 37) as u8),
        })
    }

    /// Stores this entry, unless the table has a deeper one for `key`, or an equally deep and less selective one. An
    /// entry of the same depth and selectivity keeps its other bound, if the two agree: pruning can make them cross.
    #[inline(always)]
    pub fn store(mut self, table: &TranspositionTable, key: HashKey) {
        let is_upper = self.upper < INFINITY;
        if let Some(old) = TranspositionEntry::probe(table, key) {
            if (old.depth, old.selectivity) > (self.depth, self.selectivity) {
                return;
            }
            let (lower, upper) = (self.lower.max(old.lower), self.upper.min(old.upper));
            if (old.depth, old.selectivity) == (self.depth, self.selectivity) && lower <= upper {
                (self.lower, self.upper) = (lower, upper);
            }
            self.best = self.best.or(old.best);
        }
        let payload = u64::from(if is_upper { self.upper } else { self.lower } as u16)
            | u64::from(is_upper) << 16
            | ((self.upper - self.lower).min(NO_GAP) as u64) << 17
            | self.best.map_or(NO_CELL, |cell| cell as u64) << 28
            | u64::from(self.selectivity.0) << 37;
        table.store(key, TableEntry { payload, depth: self.depth as u8 });
    }

    /// The score that this entry gives in place of a search with these parameters, if it can.
    #[inline(always)]
    pub fn cutoff(&self, window: Window, depth: u32, selectivity: Selectivity) -> Option<TableCutoff> {
        let is_usable = self.depth >= depth.min(MAX_STORED_DEPTH) && self.selectivity >= selectivity;
        let is_decided = self.upper <= window.alpha || self.lower >= window.beta || self.lower == self.upper;
        let score = if self.upper <= window.alpha { self.upper } else { self.lower };
        (is_usable && is_decided).then_some(TableCutoff { score, is_selective: self.selectivity != Selectivity::EXACT })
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
    /// The table's score for this position, if it makes the search unnecessary.
    pub fn answer(&self, table: &TranspositionTable) -> Option<TableCutoff> {
        TranspositionEntry::probe(table, self.key)?.cutoff(self.window, self.depth, self.selectivity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds in a table after null-window searches of one node, each given as its alpha, score and depth.
    fn bounds_after(searches: &[(i32, i32, u32)]) -> (i32, i32) {
        let (table, key) = (TranspositionTable::new(1).unwrap(), HashKey(7, 9));
        for &(alpha, score, depth) in searches {
            let query = NodeQuery { key, window: Window::null(alpha, 1), depth, selectivity: Selectivity::EXACT };
            TranspositionEntry::new(score, 439, query).store(&table, key);
        }
        let entry = TranspositionEntry::probe(&table, key).unwrap();
        assert_eq!((entry.best, entry.selectivity), (Some(439), Selectivity::EXACT));
        (entry.lower, entry.upper)
    }

    #[test]
    fn an_entry_keeps_both_bounds_if_they_are_of_one_depth_and_agree_and_fit() {
        assert_eq!(bounds_after(&[(-500, -300, 9), (900, 800, 9)]), (-300, 800));
        assert_eq!(bounds_after(&[(900, 800, 9), (-500, -300, 9), (0, 800, 9)]), (800, 800));
        assert_eq!(bounds_after(&[(-500, -300, 9), (900, 800, 10)]), (-INFINITY, 800));
        assert_eq!(bounds_after(&[(0, 900, 9), (900, 800, 9)]), (-INFINITY, 800));
        assert_eq!(bounds_after(&[(-25_601, -25_600, 9), (900, 800, 9)]), (-INFINITY, 800));
        assert_eq!(bounds_after(&[(25_600, 25_600, 9), (-500, -300, 9)]), (-300, INFINITY));
    }
}
