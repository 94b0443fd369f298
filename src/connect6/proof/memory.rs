//! The threat search's own hash table: proved wins, failed attempts and hints.

use super::Effort;
use crate::connect6::board::mix;
use crate::connect6::cell::Pair;
use crate::search::{Entry, Key, Table};

/// No proof is longer. A failure at this length would also fail at any other.
pub const MAX_TURNS: u8 = 30;
/// An entry of at least this depth is a win, in so many turns more.
const WIN_DEPTH: u8 = MAX_TURNS + 2;
const HINT_SHELF: u8 = u8::MAX;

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
pub struct Memory<'a>(pub &'a Table);

impl Memory<'_> {
    /// Wins are known only to an effort without single threats, whatever found them.
    #[inline]
    pub fn recall(self, key: Key, effort: Effort) -> Known {
        match self.0.probe(shelved(key, effort.singles)) {
            Some(Entry { payload, depth }) if depth >= WIN_DEPTH => {
                let (turn, defence) = (Pair::from_bits(payload), Pair::from_bits(payload >> Pair::BITS));
                Known::Win(Win { turn, turns: depth - WIN_DEPTH, defence: (defence != turn).then_some(defence) })
            }
            Some(Entry { payload, depth }) if payload as u8 >= effort.width && (payload >> 8) as u8 >= effort.jumps => {
                Known::Failure(depth)
            }
            _ => Known::Nothing,
        }
    }

    pub fn store_win(self, key: Key, win: Win) {
        let payload = win.turn.to_bits() | win.defence.unwrap_or(win.turn).to_bits() << Pair::BITS;
        self.0.store(key, Entry { payload, depth: WIN_DEPTH + win.turns });
    }

    pub fn store_failure(self, key: Key, effort: Effort) {
        let payload = u64::from(effort.width) | u64::from(effort.jumps) << 8;
        self.0.store(shelved(key, effort.singles), Entry { payload, depth: effort.turns });
    }

    /// A turn that the main search believes to win.
    pub fn hint(self, key: Key) -> Option<Pair> {
        self.0.probe(shelved(key, HINT_SHELF)).map(|entry| Pair::from_bits(entry.payload))
    }

    pub fn store_hint(self, key: Key, turn: Pair) {
        self.0.store(shelved(key, HINT_SHELF), Entry { payload: turn.to_bits(), depth: MAX_TURNS });
    }
}

/// Keeps apart the several entries of one position.
#[inline(always)]
fn shelved(key: Key, shelf: u8) -> Key {
    let salt = if shelf == 0 { 0 } else { mix(!u64::from(shelf)) };
    Key(key.0 ^ salt, key.1 ^ salt)
}
