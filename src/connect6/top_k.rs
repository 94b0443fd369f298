//! Top-k selection without allocation.

use arrayvec::ArrayVec;

pub const MAX_WIDTH: usize = 48;

/// The `width` highest-scoring items offered so far, each with its score, best first.
pub struct TopK<T> {
    pub items: ArrayVec<(i32, T), MAX_WIDTH>,
    pub width: usize,
}

impl<T: Copy> TopK<T> {
    pub fn new(width: usize) -> TopK<T> {
        TopK { items: ArrayVec::new(), width: width.clamp(1, MAX_WIDTH) }
    }

    /// The score that an item must beat to get in.
    #[inline(always)]
    pub fn threshold(&self) -> i32 {
        self.items.get(self.width - 1).map_or(i32::MIN, |last| last.0)
    }

    #[inline]
    pub fn offer(&mut self, score: i32, item: T) {
        if score <= self.threshold() {
            return;
        } else if self.items.len() < self.width {
            self.items.push((score, item));
        }
        let mut index = self.items.len() - 1;
        while index > 0 && self.items[index - 1].0 < score {
            self.items[index] = self.items[index - 1];
            index -= 1;
        }
        self.items[index] = (score, item);
    }
}
