//! A fixed-length array on the heap that is aligned to a cache line, or to a huge page if it fills one.

use std::ops::{Deref, DerefMut};

use crate::system::memory::{HUGE_PAGE, prefer_huge_pages};

const CACHE_LINE: usize = 64;

pub struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// An array of `length` items: `values`, padded with `filler`.
    pub fn new(values: &[T], filler: T, length: usize) -> Aligned<T> {
        let bytes = length * size_of::<T>();
        let alignment = if bytes >= HUGE_PAGE { HUGE_PAGE } else { CACHE_LINE };
        let mut storage = Vec::<T>::with_capacity(length + alignment / size_of::<T>());
        let start = storage.as_ptr().addr().wrapping_neg() % alignment / size_of::<T>();
        prefer_huge_pages(storage.as_ptr().wrapping_add(start).cast(), bytes);
        storage.resize(start, T::default());
        storage.extend_from_slice(&values[..length.min(values.len())]);
        storage.resize(start + length, filler);
        Aligned { storage, start }
    }

    pub fn zeroed(length: usize) -> Aligned<T> {
        Aligned::new(&[], T::default(), length)
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Aligned<T> {
        Aligned::new(self, T::default(), self.len())
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `new` fills the storage up to `start`, and it never shrinks.
        unsafe { self.storage.get_unchecked(self.start..) }
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}
