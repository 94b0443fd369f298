//! A set of cells, in one layout for both games and every size.

use crate::base::set_row;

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
        (0..size).for_each(|row| set_row(&mut words, row * size, columns(row)));
        Bitboard { words, size: size as u8 }
    }

    /// The set on 8×8.
    #[inline]
    pub(super) fn from_othello(word: u64) -> Bitboard {
        Bitboard { words: std::array::from_fn(|index| if index == 0 { word } else { 0 }), size: 8 }
    }

    /// As many words as the board needs. Cell `index` is bit `index % 64` of word `index / 64`.
    pub fn words(&self) -> &[u64] {
        &self.words[..usize::from(self.size).pow(2).div_ceil(64)]
    }

    /// The indices of the cells in the set, smallest first.
    #[inline]
    pub fn indices(&self) -> impl ExactSizeIterator<Item = usize> {
        let words = self.words();
        let (mut word, mut index) = (words[0], 0);
        (0..words.iter().map(|word| word.count_ones()).sum()).map(move |_: u32| {
            while word == 0 {
                index += 1;
                word = words[index];
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            64 * index + bit
        })
    }
}
