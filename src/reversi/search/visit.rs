//! The nodes that a thread is in the middle of. It looks now and then whether another thread has
//! settled one of them, and returns there.

use super::Window;
use super::probcut::Selectivity;
use super::stored::Stored;
use crate::search::{Key, TranspositionTable};

#[derive(Clone, Copy)]
pub struct Visit {
    pub key: Key,
    pub window: Window,
    pub depth: u32,
    pub selectivity: Selectivity,
}

impl Visit {
    pub fn settled(&self, table: &TranspositionTable) -> Option<Stored> {
        Stored::find(table, self.key).filter(|stored| stored.settles(self.window, self.depth, self.selectivity))
    }
}
