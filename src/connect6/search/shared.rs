//! What the threads of one search share, and the scale of its scores.

use crate::connect6::cell::Pair;
use crate::connect6::proof::Memory;
use crate::search::{BusyTable, Entry, Key, Table};

/// A win scores this, less the turns of both sides from the root to the six.
pub const WIN: i32 = 30_000;
/// Scores beyond this are wins and losses.
pub const DECIDED: i32 = WIN - 1000;

/// The score of a mover at `ply` that makes six on its `turns`th turn.
pub fn win_score(ply: i32, turns: u8) -> i32 {
    WIN - ply - (2 * i32::from(turns) - 1)
}

/// What the hash table holds for a position.
#[derive(Clone, Copy)]
pub struct Record {
    pub turn: Pair,
    pub score: i32,
    pub is_at_least: bool,
    pub is_at_most: bool,
    pub depth: i32,
}

pub struct Shared<'a> {
    table: &'a Table,
    pub proofs: Memory<'a>,
    pub busy: Option<BusyTable>,
}

impl<'a> Shared<'a> {
    pub fn new(table: &'a Table, proofs: Memory<'a>, threads: usize) -> Shared<'a> {
        Shared { table, proofs, busy: BusyTable::of(threads) }
    }

    pub fn probe(&self, key: Key, ply: i32) -> Option<Record> {
        let Entry { payload, depth } = self.table.probe(key)?;
        Some(Record {
            turn: Pair::from_bits(payload),
            score: shifted(i32::from((payload >> (Pair::BITS + 2)) as i16), -ply),
            is_at_least: payload >> Pair::BITS & 1 != 0,
            is_at_most: payload >> Pair::BITS & 2 != 0,
            depth: depth.into(),
        })
    }

    pub fn store(&self, key: Key, ply: i32, record: Record) {
        let score = u64::from(shifted(record.score, ply) as u16);
        let rest = score << 2 | u64::from(record.is_at_most) << 1 | u64::from(record.is_at_least);
        let payload = record.turn.to_bits() | rest << Pair::BITS;
        self.table.store(key, Entry { payload, depth: record.depth.clamp(0, 255) as u8 });
    }
}

/// The table counts the turns to a six from its own position, not from the root.
fn shifted(score: i32, plies: i32) -> i32 {
    if score.abs() > DECIDED { score + score.signum() * plies } else { score }
}
