//! ABDADA (Weill), the parallel alpha-beta that Reversi uses.
//!
//! All threads search the same tree. After a node's first move, a thread defers any move that another thread is
//! searching, and later finds its result in the transposition table.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::transposition_table::HashKey;

const SLOTS: usize = 4096;

/// The positions that some thread is now searching. A collision may lose or misplace a position's busy mark, which
/// wastes time but cannot change a score.
pub struct BusyTable(Vec<AtomicU64>);

impl BusyTable {
    /// The table for a search on `threads` threads. `None` for one thread, which never defers a move.
    pub fn of(threads: usize) -> Option<BusyTable> {
        (threads > 1).then(|| BusyTable((0..SLOTS).map(|_| AtomicU64::new(0)).collect()))
    }

    /// Marks the position as busy until the guard is dropped. `None` if it is busy already.
    pub fn enter(&self, key: HashKey) -> Option<BusyGuard<'_>> {
        let slot = &self.0[key.1 as usize % SLOTS];
        (slot.swap(key.0, Relaxed) != key.0).then(|| BusyGuard { slot, key: key.0 })
    }
}

/// Clears a position's busy mark when dropped.
pub struct BusyGuard<'a> {
    slot: &'a AtomicU64,
    key: u64,
}

impl Drop for BusyGuard<'_> {
    fn drop(&mut self) {
        // Clear the slot only if it still holds this key: another position may have taken it meanwhile.
        self.slot.compare_exchange(self.key, 0, Relaxed, Relaxed).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_busy_for_as_long_as_its_first_visitor_stays() {
        let (busy, key) = (BusyTable::of(2).unwrap(), HashKey(7, 9));
        let mark = busy.enter(key).unwrap();
        assert!(busy.enter(key).is_none() && busy.enter(key).is_none());
        assert!(busy.enter(HashKey(8, 10)).is_some());
        drop(mark);
        assert!(busy.enter(key).is_some());
    }
}
