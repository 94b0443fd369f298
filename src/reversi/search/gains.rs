//! What each move did to the evaluation when it was last tried. The same move with the same flips
//! does much the same in a neighbouring position, so most moves need no evaluation to be ranked or dismissed.

use crate::reversi::board::Bits;

const SLOTS: usize = 1 << 13;
const CELLS: usize = 512;
/// How much of a cell's gain stays at each move there; in 16ths.
const CELL_MEMORY: i32 = 10;

#[derive(Clone, Copy, Default)]
struct Gain {
    check: u16,
    gain: i16,
}

/// A move of one side, with its flips.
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

    /// A short hash, which other moves may share.
    #[inline(always)]
    pub fn tag(self) -> u16 {
        (self.hash >> 16) as u16
    }

    #[inline(always)]
    fn slot(self) -> usize {
        usize::from(self.tag()) % SLOTS
    }
}

pub struct Gains {
    by_move: Box<[Gain; SLOTS]>,
    /// For each side and cell, whatever the flips.
    by_cell: [i16; 2 * CELLS],
}

impl Gains {
    pub fn new() -> Gains {
        Gains { by_move: Box::new([Gain::default(); SLOTS]), by_cell: [0; _] }
    }

    /// A guess, and whether it is from this very move.
    #[inline(always)]
    pub fn guess(&self, key: MoveKey) -> (i32, bool) {
        let found = self.by_move[key.slot()];
        let is_known = found.check == key.hash as u16 | 1;
        (if is_known { found.gain } else { self.by_cell[usize::from(key.cell) % (2 * CELLS)] }.into(), is_known)
    }

    /// `memory` is the 16ths of the move's last gain that stay.
    #[inline(always)]
    pub fn learn(&mut self, key: MoveKey, gain: i32, memory: i32) {
        let (before, is_known) = self.guess(key);
        let blend = |before: i32, memory: i32| (gain + (before - gain) * memory / 16).clamp(-30_000, 30_000) as i16;
        self.by_move[key.slot()] =
            Gain { check: key.hash as u16 | 1, gain: blend(before, memory * i32::from(is_known)) };
        let of_cell = &mut self.by_cell[usize::from(key.cell) % (2 * CELLS)];
        *of_cell = blend((*of_cell).into(), CELL_MEMORY);
    }
}
