//! Recognises a file by its games, whatever its name and format.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::record::{Field, Record};

/// A hash of all that the explorer keeps of some games, in their order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fingerprint {
    pub games: usize,
    hash: u64,
}

impl Fingerprint {
    pub fn add(&mut self, record: &Record) {
        let mut hasher = DefaultHasher::new();
        // The hasher is much faster on one slice than on each cell.
        let cells: Vec<u8> = record.game.placed().flat_map(|(_, point)| [point.column, point.row]).collect();
        let details = [Field::Black, Field::White, Field::Event, Field::Date].map(|field| record.get(field));
        let result = record.verdict().map(|verdict| (verdict.outcome, verdict.margin.map(f64::to_bits)));
        (self.hash, record.game.start(), cells, details, result).hash(&mut hasher);
        *self = Fingerprint { games: self.games + 1, hash: hasher.finish() };
    }
}
