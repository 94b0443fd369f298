//! Bitboards: one word for boards up to 8×8, and several for wider ones.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A bitboard: a set of cells, where cell `row * stride + column` is the bit of that index.
pub trait Bits:
    Copy
    + Debug
    + Default
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const NONE: Self;

    fn single(index: usize) -> Self;
    /// Converts from the largest bitboard, by keeping as many of its low words as this type has. The rest must be 0.
    fn from_words(words: WideBits<7>) -> Self;
    fn has(&self, index: usize) -> bool;
    fn count(self) -> u32;
    /// Removes the lowest cell and returns it.
    fn pop(&mut self) -> Option<usize>;
    fn words(&self) -> &[u64];

    #[inline(always)]
    fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// The lowest cell of a set that is not empty.
    #[inline(always)]
    fn first(mut self) -> usize {
        self.pop().unwrap_or(0)
    }

    /// The cells that are also in `preferred`, or the whole set if there are none.
    #[inline(always)]
    fn prefer(self, preferred: Self) -> Self {
        std::hint::select_unpredictable((self & preferred).is_none(), self, self & preferred)
    }

    /// The cells, lowest first.
    #[inline(always)]
    fn cells(self) -> CellIter<Self> {
        CellIter(self)
    }
}

pub struct CellIter<B>(B);

impl<B: Bits> Iterator for CellIter<B> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.0.pop()
    }

    /// Overridden for speed: it visits each word once, whereas `next` scans from the first word for every cell.
    #[inline(always)]
    fn fold<T, F: FnMut(T, usize) -> T>(self, mut folded: T, mut add: F) -> T {
        for (index, mut word) in self.0.words().iter().copied().enumerate() {
            while let Some(bit) = word.pop() {
                folded = add(folded, 64 * index + bit);
            }
        }
        folded
    }
}

impl Bits for u64 {
    const NONE: u64 = 0;

    fn from_words(words: WideBits<7>) -> u64 {
        words.0[0]
    }

    #[inline(always)]
    fn single(index: usize) -> u64 {
        1 << index
    }

    #[inline(always)]
    fn has(&self, index: usize) -> bool {
        self >> index & 1 != 0
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn first(self) -> usize {
        self.trailing_zeros() as usize % 64
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        if *self == 0 {
            return None;
        }
        let index = self.trailing_zeros() as usize;
        *self &= *self - 1;
        Some(index)
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }
}

/// A bitboard of `N` words, the lowest first.
#[derive(Clone, Copy, Debug, Eq)]
pub struct WideBits<const N: usize>(pub [u64; N]);

impl<const N: usize> Default for WideBits<N> {
    #[inline(always)]
    fn default() -> Self {
        Self::NONE
    }
}

/// Written out because the derived comparison would call `memcmp`.
impl<const N: usize> PartialEq for WideBits<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_none()
    }
}

impl<const N: usize> WideBits<N> {
    /// Shifts towards higher cells by `step` bits, from 1 to 63.
    #[inline(always)]
    pub fn shl(self, step: u32) -> Self {
        let mut result = [0; N];
        let mut carry = 0;
        for (result, word) in result.iter_mut().zip(self.0) {
            *result = word << step | carry;
            carry = word >> (64 - step);
        }
        WideBits(result)
    }

    /// Shifts towards lower cells by `step` bits, from 1 to 63.
    #[inline(always)]
    pub fn shr(self, step: u32) -> Self {
        let mut result = [0; N];
        let mut carry = 0;
        for index in (0..N).rev() {
            result[index] = self.0[index] >> step | carry;
            carry = self.0[index] << (64 - step);
        }
        WideBits(result)
    }
}

macro_rules! word_by_word {
    ($trait:ident, $method:ident, $assign:tt) => {
        impl<const N: usize> $trait for WideBits<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..N {
                    self.0[index] $assign other.0[index];
                }
                self
            }
        }
    };
}

word_by_word!(BitAnd, bitand, &=);
word_by_word!(BitOr, bitor, |=);
word_by_word!(BitXor, bitxor, ^=);

impl<const N: usize> Not for WideBits<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ WideBits([u64::MAX; N])
    }
}

impl<const N: usize> Bits for WideBits<N> {
    const NONE: Self = WideBits([0; N]);

    fn from_words(words: WideBits<7>) -> Self {
        WideBits(std::array::from_fn(|index| words.0[index]))
    }

    #[inline(always)]
    fn single(index: usize) -> Self {
        // The loop writes every word, since a store to just one would stall a later vector load of the whole bitboard.
        let mut words = [0; N];
        for (word_index, word) in words.iter_mut().enumerate() {
            *word = u64::from(word_index == index / 64) << (index % 64);
        }
        WideBits(words)
    }

    /// False for an index beyond the last word, so that a walk along a line may step off either end of the board.
    #[inline(always)]
    fn has(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let mut count = 0;
        for word in self.0 {
            count += word.count_ones();
        }
        count
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        for index in 0..N {
            if let Some(bit) = self.0[index].pop() {
                return Some(index * 64 + bit);
            }
        }
        None
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn is_none(self) -> bool {
        let mut any = 0;
        for word in self.0 {
            any |= word;
        }
        any == 0
    }
}
