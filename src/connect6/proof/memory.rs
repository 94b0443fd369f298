//! What the threat search remembers: proved wins, failed attempts, and killers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Effort;
use crate::base::Colour;
use crate::connect6::board::{Board, mix};
use crate::connect6::cell::Pair;
use crate::search::{Key, TableEntry, TranspositionTable};

/// No proof is longer. A failure at this length would also fail at any other.
pub const MAX_TURNS: u8 = 30;
/// An entry of at least this depth is a win, in so many turns more.
const WIN_DEPTH: u8 = MAX_TURNS + 2;
const KILLERS: usize = 1 << 15;

/// A proved win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub turn: Pair,
    /// The most turns that it takes, this one included.
    pub turns: u8,
    /// The reply that holds out longest, unless every reply loses at once.
    pub defence: Option<Pair>,
}

pub enum Known {
    Win(Win),
    /// No win was found within so many turns, with at least the effort asked about.
    Failure(u8),
    Nothing,
}

#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub table: &'a TranspositionTable,
    pub killers: &'a Killers,
}

impl Memory<'_> {
    #[inline]
    pub fn recall(self, key: Key, effort: Effort) -> Known {
        match self.table.probe(key) {
            Some(TableEntry { payload, depth }) if depth >= WIN_DEPTH => {
                let (turn, defence) = (Pair::from_bits(payload), Pair::from_bits(payload >> Pair::BITS));
                Known::Win(Win { turn, turns: depth - WIN_DEPTH, defence: (defence != turn).then_some(defence) })
            }
            Some(TableEntry { payload, depth })
                if payload as u8 >= effort.width && (payload >> 8) as u8 >= effort.jumps =>
            {
                Known::Failure(depth)
            }
            _ => Known::Nothing,
        }
    }

    pub fn store_win(self, key: Key, win: Win) {
        let payload = win.turn.to_bits() | win.defence.unwrap_or(win.turn).to_bits() << Pair::BITS;
        self.table.store(key, TableEntry { payload, depth: WIN_DEPTH + win.turns });
    }

    pub fn store_failure(self, key: Key, effort: Effort) {
        let payload = u64::from(effort.width) | u64::from(effort.jumps) << 8;
        self.table.store(key, TableEntry { payload, depth: effort.turns });
    }
}

/// The turn that last won with the same stones of the attacker, against the same block. Where only
/// the defender's other stones differ, it usually wins again. It is no more than a hint.
pub struct Killers(Vec<AtomicU64>);

impl Default for Killers {
    fn default() -> Killers {
        Killers((0..KILLERS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl Killers {
    /// A slot, and the upper half of what it holds if it is this case's.
    #[inline(always)]
    fn slot(&self, board: &Board, attacker: Colour, block: Option<Pair>) -> (&AtomicU64, u64) {
        let key = mix(board.own_key(attacker) ^ block.map_or(u64::MAX, Pair::to_bits));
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
