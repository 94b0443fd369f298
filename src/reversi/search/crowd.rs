//! How threads share a search.
//!
//! All threads search the same tree. After a node's first move, a thread puts off any move that
//! another is busy with, and later finds its result in the hash table (Weill's ABDADA). A thread
//! also looks now and then whether another has settled one of the nodes above it, and returns there.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Window;
use super::probcut::Selectivity;
use super::stored::Stored;
use crate::search::{Key, Table};

const SLOTS: usize = 4096;

/// The positions that some thread is searching. A lost or stale mark costs time, never truth.
pub struct Crowd(Vec<AtomicU64>);

impl Crowd {
    pub fn new() -> Crowd {
        Crowd((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.1 as usize % SLOTS]
    }

    /// Marks the position, and tells whether it was free.
    pub fn enter(&self, key: Key) -> bool {
        self.slot(key).swap(key.0, Relaxed) != key.0
    }

    pub fn leave(&self, key: Key) {
        // If another position has taken the slot, its mark stays.
        let _ = self.slot(key).compare_exchange(key.0, 0, Relaxed, Relaxed);
    }
}

/// A node that this thread is in the middle of.
#[derive(Clone, Copy)]
pub struct Visit {
    pub key: Key,
    pub window: Window,
    pub depth: u32,
    pub selectivity: Selectivity,
}

impl Visit {
    pub fn settled(&self, table: &Table) -> Option<Stored> {
        Stored::find(table, self.key).filter(|stored| stored.settles(self.window, self.depth, self.selectivity))
    }
}
