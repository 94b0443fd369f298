//! Sets of cells: one word for small boards, several for wide ones.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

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
    /// The low words of a set that fits them.
    fn from_words(words: Words<7>) -> Self;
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

    /// The cells that are also in `preferred`, or all of them if none is.
    #[inline(always)]
    fn prefer(self, preferred: Self) -> Self {
        std::hint::select_unpredictable((self & preferred).is_none(), self, self & preferred)
    }

    /// The cells, lowest first.
    #[inline(always)]
    fn cells(self) -> Cells<Self> {
        Cells(self)
    }
}

pub struct Cells<B>(B);

impl<B: Bits> Iterator for Cells<B> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.0.pop()
    }

    /// Word by word, where `next` would start from the first word each time.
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

    fn from_words(words: Words<7>) -> u64 {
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

#[derive(Clone, Copy, Debug, Eq)]
pub struct Words<const N: usize>(pub [u64; N]);

impl<const N: usize> Default for Words<N> {
    #[inline(always)]
    fn default() -> Self {
        Self::NONE
    }
}

/// The derived one would call `memcmp`.
impl<const N: usize> PartialEq for Words<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_none()
    }
}

impl<const N: usize> Words<N> {
    /// Moves every cell up by `step`, from 1 to 63.
    #[inline(always)]
    pub fn up(self, step: u32) -> Self {
        let mut result = [0; N];
        let mut carry = 0;
        for (result, word) in result.iter_mut().zip(self.0) {
            *result = word << step | carry;
            carry = word >> (64 - step);
        }
        Words(result)
    }

    /// Moves every cell down by `step`, from 1 to 63.
    #[inline(always)]
    pub fn down(self, step: u32) -> Self {
        let mut result = [0; N];
        let mut carry = 0;
        for index in (0..N).rev() {
            result[index] = self.0[index] >> step | carry;
            carry = self.0[index] << (64 - step);
        }
        Words(result)
    }
}

macro_rules! word_by_word {
    ($trait:ident, $method:ident, $assign:tt) => {
        impl<const N: usize> $trait for Words<N> {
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

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Words([u64::MAX; N])
    }
}

impl<const N: usize> Bits for Words<N> {
    const NONE: Self = Words([0; N]);

    fn from_words(words: Words<7>) -> Self {
        Words(std::array::from_fn(|index| words.0[index]))
    }

    #[inline(always)]
    fn single(index: usize) -> Self {
        // One word written alone would stall the vector that reads them all.
        let mut words = [0; N];
        for (place, word) in words.iter_mut().enumerate() {
            *word = u64::from(place == index / 64) << (index % 64);
        }
        Words(words)
    }

    /// False for any index beyond the words, so that a ray may walk off either end.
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
