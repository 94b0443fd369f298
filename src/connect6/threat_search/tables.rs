//! What the threat search remembers: proved wins, failed attempts, and killers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::limits::ThreatLimits;
use crate::base::Colour;
use crate::connect6::board::{Board, splitmix64};
use crate::connect6::cell::Pair;
use crate::search::{Key, TableEntry, TranspositionTable};

/// No proof is longer. A failure at this length would also fail at any other.
pub const MAX_TURNS: u8 = 30;
/// An entry of at least this depth is a win, in so many turns more.
const WIN_DEPTH: u8 = MAX_TURNS + 2;
const KILLERS: usize = 1 << 15;

/// A proved win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreatWin {
    pub turn: Pair,
    /// The most turns that it takes, this one included.
    pub turns: u8,
    /// The reply that holds out longest, unless every reply loses at once.
    pub defence: Option<Pair>,
}

pub enum ThreatEntry {
    Win(ThreatWin),
    /// No win was found within so many turns, with at least the effort asked about.
    Failure(u8),
    Miss,
}

#[derive(Clone, Copy)]
pub struct ThreatTables<'a> {
    pub table: &'a TranspositionTable,
    pub killers: &'a KillerMoves,
}

impl ThreatTables<'_> {
    #[inline]
    pub fn probe(self, key: Key, limits: ThreatLimits) -> ThreatEntry {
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

    pub fn store_win(self, key: Key, win: ThreatWin) {
        let payload = win.turn.to_bits() | win.defence.unwrap_or(win.turn).to_bits() << Pair::BITS;
        self.table.store(key, TableEntry { payload, depth: WIN_DEPTH + win.turns });
    }

    pub fn store_failure(self, key: Key, limits: ThreatLimits) {
        let payload = u64::from(limits.width) | u64::from(limits.independent) << 8;
        self.table.store(key, TableEntry { payload, depth: limits.turns });
    }
}

/// The turn that last won with the same stones of the attacker, against the same block. Where only
/// the defender's other stones differ, it usually wins again. It is no more than a hint.
pub struct KillerMoves(Vec<AtomicU64>);

impl Default for KillerMoves {
    fn default() -> KillerMoves {
        KillerMoves((0..KILLERS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl KillerMoves {
    /// A slot, and the upper half of what it holds if it is this case's.
    #[inline(always)]
    fn slot(&self, board: &Board, attacker: Colour, block: Option<Pair>) -> (&AtomicU64, u64) {
        let key = splitmix64(board.own_key(attacker) ^ block.map_or(u64::MAX, Pair::to_bits));
        (&self.0[key as usize % KILLERS], key >> 32 | 1)
    }

    /// The turn, if it is legal, and the length of its win.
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
