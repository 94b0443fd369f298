//! Small functions on numbers.

/// Rounds to two decimals. Adding `0.0` turns a negative zero, which JSON would show as `-0.0`, into a plain zero.
pub fn round_to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Writes `item(start + index)` for each bit in the lowest `BYTES` bytes of `set` to `list`, from `length` on, and
/// returns the new length. It takes no branch on the bits, so it is quicker than [`bits`] where their number varies. It
/// may overwrite eight more items.
#[inline(always)]
pub fn list_bits<T, const BYTES: usize>(
    set: u64,
    start: u16,
    item: impl Fn(u16) -> T,
    list: &mut [T],
    mut length: usize,
) -> usize {
    static INDICES: [[u16; 8]; 256] = {
        let (mut table, mut entry) = ([[0; 8]; 256], 0);
        while entry < 256 * 8 {
            let (byte, bit) = (entry / 8, entry % 8);
            if byte >> bit & 1 != 0 {
                table[byte][(byte & ((1_usize << bit) - 1)).count_ones() as usize] = bit as u16;
            }
            entry += 1;
        }
        table
    };
    for place in 0..BYTES {
        let (byte, start) = ((set >> (8 * place)) as u8, start + 8 * place as u16);
        let indices = INDICES[usize::from(byte)];
        for (slot, index) in list[length..][..8].iter_mut().zip(indices) {
            *slot = item(start + index);
        }
        length += byte.count_ones() as usize;
    }
    length
}

/// Sets the bits of `columns` in a bitboard of several words, from bit `start` on.
#[inline]
pub fn set_row(words: &mut [u64], start: usize, columns: u32) {
    let shifted = u128::from(columns) << (start % 64);
    words[start / 64] |= shifted as u64;
    if let Some(next) = words.get_mut(start / 64 + 1) {
        *next |= (shifted >> 64) as u64;
    }
}

/// Number `index` of the SplitMix64 sequence: a well-mixed key for Zobrist hashing.
pub const fn splitmix64(index: u64) -> u64 {
    let x = index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
