//! Unpacks a position's bitboards into a byte for each cell, eight cells at a time.

use crate::game::Position;

/// For each set of eight bits, eight flags, the lowest bit first.
static FLAGS: [[bool; 8]; 256] = spread(false, true);
/// The same as the cells of the side to move, and of its opponent.
static CELLS: [[[u8; 8]; 256]; 2] = [spread(0, 1), spread(0, (-1_i8).cast_unsigned())];

const fn spread<T: Copy>(clear: T, set: T) -> [[T; 8]; 256] {
    let mut table = [[clear; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        if (index / 8) >> (index % 8) & 1 != 0 {
            table[index / 8][index % 8] = set;
        }
        index += 1;
    }
    table
}

/// Writes 1 for each cell of the side to move, -1 for its opponent's, and 0 for an empty one.
///
/// # Panics
/// When `cells` is shorter than `size * size`.
#[inline]
pub fn write_cells(position: &Position, cells: &mut [i8]) {
    let side = position.side();
    let word = |side: usize, bits: u8| u64::from_ne_bytes(CELLS[side][usize::from(bits)]);
    let unpack = |[own, other]: [u8; 2]| (word(0, own) | word(1, other)).to_ne_bytes().map(u8::cast_signed);
    match position.othello_bitboards() {
        Some([own, other, _]) => {
            write_rows(8, cells, |row| [own, other].map(|bits| (bits >> (8 * row)) as u32), unpack)
        }
        None => {
            let row = |row| [side, side.opponent()].map(|colour| position.row(colour, row));
            write_rows(position.size(), cells, row, unpack);
        }
    }
}

/// Writes for each action whether it is legal. The last is the pass.
///
/// # Panics
/// When `legal` is shorter than `size * size + 1`.
#[inline]
pub fn write_legal(position: &Position, legal: &mut [bool]) {
    let unpack = |[bits]: [u8; 1]| FLAGS[usize::from(bits)];
    match position.othello_bitboards() {
        Some([.., moves]) => write_rows(8, legal, |row| [(moves >> (8 * row)) as u32], unpack),
        None => write_rows(position.size(), legal, |row| [position.legal_row(row)], unpack),
    }
    legal[position.size().pow(2)] = position.must_pass();
}

/// `bits(row)` gives `N` masks with a bit for each column, and `unpack` makes eight values from a byte of each.
#[inline(always)]
fn write_rows<T: Copy, const N: usize>(
    size: usize,
    values: &mut [T],
    bits: impl Fn(usize) -> [u32; N],
    unpack: impl Fn([u8; N]) -> [T; 8],
) {
    // A constant number of words in a row lets the compiler unroll them.
    match size {
        ..8 => {
            for (row, values) in values[..size * size].chunks_exact_mut(size).enumerate() {
                let unpacked = unpack(bits(row).map(|bits| bits as u8));
                values.iter_mut().zip(unpacked).for_each(|(value, unpacked)| *value = unpacked);
            }
        }
        8 => write_words::<_, N, 1>(size, values, bits, unpack),
        9..=16 => write_words::<_, N, 2>(size, values, bits, unpack),
        17..=24 => write_words::<_, N, 3>(size, values, bits, unpack),
        _ => write_words::<_, N, 4>(size, values, bits, unpack),
    }
}

/// Writes each row as `WORDS` groups of eight values. The last overlaps those before it, so that it is whole too.
#[inline(always)]
fn write_words<T: Copy, const N: usize, const WORDS: usize>(
    size: usize,
    values: &mut [T],
    bits: impl Fn(usize) -> [u32; N],
    unpack: impl Fn([u8; N]) -> [T; 8],
) {
    let values = &mut values[..size * size];
    for row in 0..size {
        let (values, bits) = (&mut values[row * size..][..size], bits(row));
        for word in 0..WORDS {
            let column = if word + 1 < WORDS { 8 * word } else { size - 8 };
            values[column..][..8].copy_from_slice(&unpack(bits.map(|bits| (bits >> column) as u8)));
        }
    }
}
