//! Move generation in plain integer operations, for every CPU.

use super::bits::{Bits, WideBits};

/// The bit distance between neighbours on a row, a column and the two diagonals of a small board.
pub const STEPS: [u64; 4] = [1, 8, 9, 7];

/// The cells that a shift can land on without wrapping round the side of the board. Indexed by the shift's length (1, 2
/// or 4 steps), then by its sense (towards higher cells, or lower), then by the direction in `STEPS`.
pub const NO_WRAP_MASKS: [[[u64; 4]; 2]; 3] = {
    const fn reach(columns: u32) -> [[u64; 4]; 2] {
        let right = (0xff << columns & 0xff) * 0x0101_0101_0101_0101;
        let left = (0xff >> columns) * 0x0101_0101_0101_0101;
        [[right, u64::MAX, right, left], [left, u64::MAX, left, right]]
    }
    [reach(1), reach(2), reach(4)]
};

/// All but the outer columns, so that a run of discs cannot wrap round the side.
pub const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// The cells next to the far end of a run of `other` discs that starts next to `from`.
#[inline(always)]
fn beyond_runs(from: u64, other: u64, step: u32) -> u64 {
    let pairs = other & other << step;
    let mut up = other & from << step;
    up |= other & up << step;
    up |= pairs & up << (2 * step);
    up |= pairs & up << (2 * step);
    let pairs = pairs >> step;
    let mut down = other & from >> step;
    down |= other & down >> step;
    down |= pairs & down >> (2 * step);
    down |= pairs & down >> (2 * step);
    up << step | down >> step
}

#[inline(always)]
pub fn small_moves(own: u64, other: u64) -> u64 {
    let inner = other & INNER_COLUMNS;
    (beyond_runs(own, inner, 1) | beyond_runs(own, other, 8) | beyond_runs(own, inner, 7) | beyond_runs(own, inner, 9))
        & !(own | other)
}

/// For each cell of 8×8, the four rays towards higher cells, then the four towards lower ones.
#[repr(align(64))]
pub struct Rays(pub [[[u64; 4]; 2]; 64]);

pub static RAYS: Rays = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [[[0; 4]; 2]; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (cell, way, line) = (index / 8, index / 4 % 2, index % 4);
        let sign = 1 - 2 * way as i32;
        let (across, down) = (DIRECTIONS[line].0 * sign, DIRECTIONS[line].1 * sign);
        let (mut column, mut row) = (cell as i32 % 8 + across, cell as i32 / 8 + down);
        while 0 <= column && column < 8 && 0 <= row && row < 8 {
            rays[cell][way][line] |= 1 << (row * 8 + column);
            column += across;
            row += down;
        }
        index += 1;
    }
    Rays(rays)
};

#[inline(always)]
pub fn small_flips(own: u64, other: u64, cell: usize) -> u64 {
    let [rising, falling] = &RAYS.0[cell % 64];
    let mut flips = 0;
    for ray in rising {
        let ends = ray & !other;
        let outflank = ends & ends.wrapping_neg() & own;
        flips |= ray & outflank.saturating_sub(1);
    }
    for ray in falling {
        // The highest cell of the ray that is not `other`'s ends the run. If there is none, `| 1` picks cell 0, which
        // `& own & ray` then removes.
        let outflank = 1 << ((ray & !other) | 1).ilog2() & own & ray;
        flips |= ray & (outflank << 1).wrapping_neg();
    }
    flips
}

pub fn small_stable(discs: u64, empty: u64, line_ends: &[u64; 4]) -> u64 {
    // For each line direction, the cells that a move on their line might still flip.
    let exposed: [u64; 4] = std::array::from_fn(|line| {
        let (mut up, mut down) = (empty, empty);
        for (doubling, [rising, falling]) in NO_WRAP_MASKS.iter().enumerate() {
            up |= up << (STEPS[line] << doubling) & rising[line];
            down |= down >> (STEPS[line] << doubling) & falling[line];
        }
        (up | down) & !line_ends[line]
    });
    let mut stable = 0;
    loop {
        let shielded = |line: usize| stable << STEPS[line] | stable >> STEPS[line] | !exposed[line];
        let grown = discs & shielded(0) & shielded(1) & shielded(2) & shielded(3);
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// The cells just past a run of `other` that starts next to `own`, even if occupied or off the board. Rows are `stride`
/// bits apart, with an empty guard column between them.
#[inline(never)]
pub fn wide_moves<const N: usize>(own: WideBits<N>, other: WideBits<N>, stride: u32) -> WideBits<N> {
    let mut ends = WideBits::NONE;
    for step in [1, stride - 1, stride, stride + 1] {
        let [up, down] = wide_ends(own, other, step);
        ends = ends | up | down;
    }
    ends
}

/// The cells one `step` past each disc of a run of `other` that starts next to `own`: for runs towards higher cells,
/// then for runs towards lower ones.
#[inline(always)]
pub fn wide_ends<const N: usize>(own: WideBits<N>, other: WideBits<N>, step: u32) -> [WideBits<N>; 2] {
    let mut ends = [WideBits::NONE; 2];
    let (mut up, mut down) = (own.shl(step) & other, own.shr(step) & other);
    while !(up | down).is_none() {
        (up, down) = (up.shl(step), down.shr(step));
        ends = [ends[0] | up, ends[1] | down];
        (up, down) = (up & other, down & other);
    }
    ends
}

#[inline(never)]
pub fn wide_flips<const N: usize>(own: &WideBits<N>, other: &WideBits<N>, cell: usize, stride: usize) -> WideBits<N> {
    let mut flips = WideBits::NONE;
    for forward in [1, stride - 1, stride, stride + 1] {
        for step in [forward, forward.wrapping_neg()] {
            let first = cell.wrapping_add(step);
            let mut end = first;
            while other.has(end) {
                end = end.wrapping_add(step);
            }
            if end != first && own.has(end) {
                while end != first {
                    end = end.wrapping_sub(step);
                    flips.0[end / 64] |= 1 << (end % 64);
                }
            }
        }
    }
    flips
}
