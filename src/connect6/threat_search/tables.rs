//! The threat-space search's transposition table entries and killer moves.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::limits::ThreatLimits;
use crate::base::{Colour, splitmix64};
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::search::{HashKey, TableEntry, TranspositionTable};

/// The greatest depth of a threat-space search. A failure stored at this depth holds for every depth.
pub const MAX_TURNS: u8 = 30;
/// A win in `n` turns is stored with depth `WIN_DEPTH + n`. That is above the depth of any failure, so the
/// transposition table replaces failures first.
const WIN_DEPTH: u8 = MAX_TURNS + 2;
const KILLERS: usize = 1 << 15;

/// A win that the threat-space search has proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreatWin {
    pub turn: Pair,
    /// The most turns that the attacker needs, including `turn` and the six.
    pub turns: u8,
    /// The reply that holds out longest, unless every reply loses at once.
    pub defence: Option<Pair>,
}

/// The result of a transposition table probe.
pub enum ThreatEntry {
    Win(ThreatWin),
    /// No win within this many turns was found, by a search whose `width` and `independent` were at least the probe's.
    Failure(u8),
    Miss,
}

/// The tables that all threads' threat-space searches share.
#[derive(Clone, Copy)]
pub struct ThreatTables<'a> {
    pub table: &'a TranspositionTable,
    pub killers: &'a KillerMoves,
}

impl ThreatTables<'_> {
    #[inline]
    pub fn probe(self, key: HashKey, limits: ThreatLimits) -> ThreatEntry {
        match self.table.probe(key) {
            Some(TableEntry { payload, depth }) if depth >= WIN_DEPTH => {
                let (turn, defence) = (Pair::from_bits(payload), Pair::from_bits(payload >> Pair::BITS));
                ThreatEntry::Win(ThreatWin {
                    turn,
                    turns: depth - WIN_DEPTH,
                    defence: (defence != turn).then_some(defence),
                })
            }
            Some(TableEntry { payload, depth })
                if payload as u8 >= limits.width && (payload >> 8) as u8 >= limits.independent =>
            {
                ThreatEntry::Failure(depth)
            }
            _ => ThreatEntry::Miss,
        }
    }

    pub fn store_win(self, key: HashKey, win: ThreatWin) {
        let payload = win.turn.to_bits() | win.defence.unwrap_or(win.turn).to_bits() << Pair::BITS;
        self.table.store(key, TableEntry { payload, depth: WIN_DEPTH + win.turns });
    }

    pub fn store_failure(self, key: HashKey, limits: ThreatLimits) {
        let payload = u64::from(limits.width) | u64::from(limits.independent) << 8;
        self.table.store(key, TableEntry { payload, depth: limits.turns });
    }
}

/// Killer moves: the turn that last won with the same attacking stones against the same block. It usually wins again
/// where only the defender's other stones differ. It is only a hint, and a search always verifies it.
pub struct KillerMoves(Vec<AtomicU64>);

impl Default for KillerMoves {
    fn default() -> KillerMoves {
        KillerMoves((0..KILLERS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl KillerMoves {
    /// The slot for the attacker's stones and `block`, and the check value that the slot's upper 32 bits hold on a hit.
    /// The check value is odd, so an empty slot never matches.
    #[inline(always)]
    fn slot(&self, board: &Board, attacker: Colour, block: Option<Pair>) -> (&AtomicU64, u64) {
        let key = splitmix64(board.own_key(attacker) ^ block.map_or(u64::MAX, Pair::to_bits));
        (&self.0[key as usize % KILLERS], key >> 32 | 1)
    }

    /// The killer move, if it is legal here, and the number of turns in which it won.
    #[inline(always)]
    pub fn find(&self, board: &Board, attacker: Colour, stones: usize, block: Option<Pair>) -> Option<(Pair, u8)> {
        let (slot, check) = self.slot(board, attacker, block);
        let held = slot.load(Relaxed);
        let turn = Pair::from_bits(held);
        let is_legal = || turn.len() == stones && turn.cells().all(|cell| board.empty().contains(cell));
        (held >> 32 == check && is_legal()).then_some((turn, (held >> Pair::BITS) as u8))
    }

    #[inline(always)]
    pub fn store(&self, board: &Board, attacker: Colour, block: Option<Pair>, turn: Pair, turns: u8) {
        let (slot, check) = self.slot(board, attacker, block);
        slot.store(check << 32 | u64::from(turns) << Pair::BITS | turn.to_bits(), Relaxed);
    }
}
