//! Gain history: how much each move changed the static evaluation when it was tried before.
//!
//! The same move with the same flips has much the same gain in a similar position, so most moves can be ordered or
//! pruned without running the network.

use crate::reversi::board::Bits;

const SLOTS: usize = 1 << 13;
const CELLS: usize = 512;
/// The weight of the old value in the moving average of a cell's gain, in 16ths.
const CELL_RETENTION: i32 = 10;

#[derive(Clone, Copy, Default)]
struct GainEntry {
    check: u16,
    gain: i16,
}

/// Identifies a move by its side, its cell and the discs that it flips.
#[derive(Clone, Copy)]
pub struct MoveKey {
    hash: u32,
    cell: u16,
}

impl MoveKey {
    #[inline(always)]
    pub fn new<B: Bits>(side: usize, cell: usize, flips: B) -> MoveKey {
        let (cell, mut hash) = (side * CELLS + cell, 0_u64);
        for word in flips.words() {
            hash = hash.rotate_left(23) ^ word;
        }
        let hash = (hash ^ hash >> 31 ^ (cell as u64) << 54).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        MoveKey { hash: (hash as u32).wrapping_add((cell as u32).wrapping_mul(0x9e37_79b9)), cell: cell as u16 }
    }

    /// 16 bits of the move's hash, so different moves may collide.
    #[inline(always)]
    pub fn short_hash(self) -> u16 {
        (self.hash >> 16) as u16
    }

    #[inline(always)]
    fn slot(self) -> usize {
        usize::from(self.short_hash()) % SLOTS
    }
}

pub struct GainHistory {
    by_move: Box<[GainEntry; SLOTS]>,
    /// The average gain by side and cell, whatever the flips. It is the prediction for a move that `by_move` lacks.
    by_cell: [i16; 2 * CELLS],
}

impl GainHistory {
    pub fn new() -> GainHistory {
        GainHistory { by_move: Box::new([GainEntry::default(); SLOTS]), by_cell: [0; _] }
    }

    /// The move's expected gain, and whether that was recorded for this exact move and not just for its cell.
    #[inline(always)]
    pub fn predict(&self, key: MoveKey) -> (i32, bool) {
        let found = self.by_move[key.slot()];
        let is_known = found.check == key.hash as u16 | 1;
        (if is_known { found.gain } else { self.by_cell[usize::from(key.cell) % (2 * CELLS)] }.into(), is_known)
    }

    /// Adds `gain` to the moving averages. `retention` is the weight of the move's old average, in 16ths.
    #[inline(always)]
    pub fn update(&mut self, key: MoveKey, gain: i32, retention: i32) {
        let (before, is_known) = self.predict(key);
        let average =
            |before: i32, retention: i32| (gain + (before - gain) * retention / 16).clamp(-30_000, 30_000) as i16;
        self.by_move[key.slot()] =
            GainEntry { check: key.hash as u16 | 1, gain: average(before, retention * i32::from(is_known)) };
        let of_cell = &mut self.by_cell[usize::from(key.cell) % (2 * CELLS)];
        *of_cell = average((*of_cell).into(), CELL_RETENTION);
    }
}
