//! A set of cells, in one layout for both games and every size.

use crate::base::bits;

/// The 64-bit words that the largest board needs, with its 26×26 cells.
const WORDS: usize = 11;

/// A set of cells, a bit for each. The cell in `row` and `column` has the index `row * size + column`, so on 8×8 the
/// one word is the usual Othello bitboard, with a1 as its lowest bit.
///
/// ```
/// # use flipsix::*;
/// let start = Position::new(GameKind::Reversi, 8)?;
/// assert_eq!(start.bitboard(Colour::Black).words(), [0x0000_0008_1000_0000]);
/// assert!(start.legal_bitboard().indices().eq([19, 26, 37, 44]));
/// # Ok::<(), RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitboard {
    words: [u64; WORDS],
    size: u8,
}

impl Bitboard {
    /// Builds the set row by row. In the mask `columns(row)`, bit `c` is set if the cell in column `c` is in the set.
    pub(super) fn from_rows(size: usize, columns: impl Fn(usize) -> u32) -> Bitboard {
        let mut words = [0; WORDS];
        for row in 0..size {
            let (word, shift) = (row * size / 64, row * size % 64);
            let shifted = u128::from(columns(row)) << shift;
            words[word] |= shifted as u64;
            if shift + size > 64 {
                words[word + 1] |= (shifted >> 64) as u64;
            }
        }
        Bitboard { words, size: size as u8 }
    }

    /// As many words as the board needs. Cell `index` is bit `index % 64` of word `index / 64`.
    pub fn words(&self) -> &[u64] {
        &self.words[..usize::from(self.size).pow(2).div_ceil(64)]
    }

    /// The indices of the cells in the set, smallest first.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.words().iter().enumerate().flat_map(|(index, &word)| bits(word).map(move |bit| 64 * index + bit))
    }
}
