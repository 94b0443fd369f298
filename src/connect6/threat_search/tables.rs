//! What the threat-space searches remember: their failures in the transposition table, and their wins as proofs.

use super::limits::ThreatLimits;
use crate::connect6::proof::ProofTable;
use crate::search::{HashKey, TableEntry, TranspositionTable};

/// The greatest depth of a threat-space search. A failure stored at this depth holds for every depth.
pub const MAX_TURNS: u8 = 30;

/// The tables that all threads' threat-space searches share.
#[derive(Clone, Copy)]
pub struct ThreatTables<'a> {
    pub failures: &'a TranspositionTable,
    pub proofs: &'a ProofTable,
}

impl ThreatTables<'_> {
    /// The depth to which a search has failed here, if its `width` and `independent` were at least those of `limits`.
    /// Otherwise 0.
    #[inline]
    pub fn failed_turns(self, key: HashKey, limits: ThreatLimits) -> u8 {
        let is_as_wide = |entry: &TableEntry| {
            entry.payload as u8 >= limits.width && (entry.payload >> 8) as u8 >= limits.independent
        };
        self.failures.probe(key).filter(is_as_wide).map_or(0, |entry| entry.depth)
    }

    pub fn store_failure(self, key: HashKey, limits: ThreatLimits) {
        let payload = u64::from(limits.width) | u64::from(limits.independent) << 8;
        self.failures.store(key, TableEntry { payload, depth: limits.turns });
    }
}
