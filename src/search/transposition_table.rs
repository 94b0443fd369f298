//! The transposition table, which all threads share without locks.
//!
//! A slot is two atomic words: the data, and the key XOR the data (lockless hashing), so that a slot torn by two
//! writers matches no key. A hit must match 76 key bits (64 in the XOR word, 12 in the data) besides those that chose
//! the bucket, which makes a false hit less likely than a hardware fault even in a week-long solve.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::simd::prefetch;
use crate::system::memory::{self, HUGE_PAGE, OWN_PAGES};

/// The entries in a bucket, which fills one cache line.
const SLOTS: usize = 4;

// The data word, from the lowest bit: payload, depth, age, and 12 check bits of the key.
const DEPTH_SHIFT: u32 = TableEntry::PAYLOAD_BITS;
const AGE_SHIFT: u32 = DEPTH_SHIFT + 8;
const CHECK_SHIFT: u32 = AGE_SHIFT + 4;
const AGES: u64 = 1 << (CHECK_SHIFT - AGE_SHIFT);

/// Two independent, well-mixed hashes of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HashKey(pub u64, pub u64);

/// What the transposition table holds for one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableEntry {
    /// The game's own data, in the low [`TableEntry::PAYLOAD_BITS`] bits.
    pub payload: u64,
    /// How costly the entry is to recompute. Shallow and old entries are replaced first.
    pub depth: u8,
}

impl TableEntry {
    pub const PAYLOAD_BITS: u32 = 40;
}

/// There is not enough memory for the hash table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot allocate a hash table of {mib} MiB")]
pub struct OutOfMemory {
    /// The size that was asked for.
    pub mib: usize,
}

#[repr(C, align(64))]
struct Bucket([[AtomicU64; 2]; SLOTS]);

pub struct TranspositionTable {
    allocation: NonNull<u8>,
    layout: Layout,
    buckets: NonNull<Bucket>,
    /// The number of buckets allocated.
    capacity: usize,
    /// The number of buckets in use; see `reserve`.
    length: usize,
    /// The number of buckets that `prefault` has touched.
    prefaulted: usize,
    age: u64,
    is_used: bool,
}

// SAFETY: the table owns its allocation, and shares nothing but atomics.
unsafe impl Send for TranspositionTable {}
// SAFETY: a shared reference reaches the allocation only through atomics.
unsafe impl Sync for TranspositionTable {}

impl TranspositionTable {
    /// An empty table. The system supplies its pages as they are first used.
    pub fn new(mib: usize) -> Result<TranspositionTable, OutOfMemory> {
        let error = OutOfMemory { mib };
        let bytes = mib.max(1).checked_mul(1 << 20).ok_or(error)?;
        // Allocate `HUGE_PAGE` extra and align by hand. Asked for a large alignment, the allocator would zero the
        // memory itself, and so touch every page.
        let layout = Layout::from_size_align(bytes.max(OWN_PAGES).saturating_add(HUGE_PAGE), 8).map_err(|_| error)?;
        // SAFETY: the layout is not empty.
        let allocation = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or(error)?;
        // SAFETY: the offset is under HUGE_PAGE, which was added to the size.
        let start = unsafe { allocation.add(allocation.addr().get().wrapping_neg() % HUGE_PAGE) };
        memory::prefer_huge_pages(start.as_ptr(), bytes);
        let capacity = bytes / size_of::<Bucket>();
        let table = TranspositionTable {
            allocation,
            layout,
            buckets: start.cast(),
            capacity,
            length: capacity,
            prefaulted: 0,
            age: 0,
            is_used: false,
        };
        if memory::free_shares(1) == 1 { Ok(table) } else { Err(error) }
    }

    /// Sets how much of the table the next search uses, since a short search is quicker with fewer pages to fault in.
    /// The first call limits the table to about `bytes`. A later call that asks for over twice the size in use, or for
    /// all of it, grows the table to its full capacity. Growing loses the entries, so there are no steps in between.
    pub fn reserve(&mut self, bytes: usize) {
        let wanted = (bytes / size_of::<Bucket>()).clamp(1, self.capacity);
        if !std::mem::replace(&mut self.is_used, true) {
            self.length = wanted;
        } else if wanted > 2 * self.length || wanted == self.capacity {
            self.length = self.capacity;
        }
    }

    /// Makes the system supply the pages of the first `bytes` now. On a virtual machine, a huge page can take
    /// milliseconds.
    pub fn prefault(&mut self, bytes: usize) {
        const BUCKETS_PER_PAGE: usize = 4096 / size_of::<Bucket>();
        let end = (bytes / size_of::<Bucket>()).min(self.capacity).max(self.prefaulted);
        for index in (std::mem::replace(&mut self.prefaulted, end)..end).step_by(BUCKETS_PER_PAGE) {
            // SAFETY: the index is under `capacity`, and zeroed memory is a valid bucket.
            let word = &unsafe { self.buckets.add(index).as_ref() }.0[0][0];
            word.store(word.load(Relaxed), Relaxed);
        }
    }

    /// Makes the table as new, at a cost that grows only with the part that [`TranspositionTable::reserve`] has given
    /// out.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_used) {
            // SAFETY: the first `length` buckets are allocated, zeroed memory is a valid bucket, and `&mut self` rules
            // out other threads.
            unsafe { self.buckets.write_bytes(0, self.length) };
        }
        self.age = 0;
    }

    /// Divides the capacity of a new table. The rest is never touched, so the caller may spend that memory.
    pub fn shrink(&mut self, divisor: usize) {
        self.capacity /= divisor;
        self.length = self.capacity;
    }

    /// Marks all entries as older than those stored from now on.
    pub fn next_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn bucket(&self, key: HashKey) -> &Bucket {
        let index = ((u128::from(key.1) * self.length as u128) >> 64) as usize;
        // SAFETY: the index is under `length`, and zeroed memory is a valid bucket.
        unsafe { self.buckets.add(index).as_ref() }
    }

    /// Starts to fetch the key's bucket into the cache.
    #[inline(always)]
    pub fn prefetch(&self, key: HashKey) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: HashKey) -> Option<TableEntry> {
        for [xor_key, data] in &self.bucket(key).0 {
            let data = data.load(Relaxed);
            if xor_key.load(Relaxed) ^ data == key.0 && data >> CHECK_SHIFT == check_bits(key) {
                return Some(TableEntry {
                    payload: data & ((1 << TableEntry::PAYLOAD_BITS) - 1),
                    depth: (data >> DEPTH_SHIFT) as u8,
                });
            }
        }
        None
    }

    /// Replacement policy: overwrites the key's own entry, else an empty slot, else the entry with the least
    /// `depth - 4 * age`, where age counts the searches since it was stored. Reversi's `TranspositionEntry::store`
    /// checks first, and keeps an entry for the same key that is deeper, or as deep and less selective.
    #[inline(always)]
    pub fn store(&self, key: HashKey, entry: TableEntry) {
        debug_assert!(entry.payload >> TableEntry::PAYLOAD_BITS == 0);
        let slots = &self.bucket(key).0;
        let mut victim = i64::MAX;
        for (index, [xor_key, data]) in slots.iter().enumerate() {
            let data = data.load(Relaxed);
            let searches_ago = self.age.wrapping_sub(data >> AGE_SHIFT) % AGES;
            let priority = i64::from((data >> DEPTH_SHIFT) as u8) - 4 * searches_ago as i64;
            let priority = if data == 0 { -500 } else { priority };
            let priority = if xor_key.load(Relaxed) ^ data == key.0 { -1000 } else { priority };
            victim = victim.min(priority * SLOTS as i64 + index as i64);
        }
        let data = entry.payload
            | u64::from(entry.depth) << DEPTH_SHIFT
            | self.age << AGE_SHIFT
            | check_bits(key) << CHECK_SHIFT;
        let slot = &slots[victim as usize % SLOTS];
        slot[0].store(key.0 ^ data, Relaxed);
        slot[1].store(data, Relaxed);
    }
}

#[inline(always)]
fn check_bits(key: HashKey) -> u64 {
    key.1 & (u64::MAX >> CHECK_SHIFT)
}

impl Drop for TranspositionTable {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout.
        unsafe { alloc::dealloc(self.allocation.as_ptr(), self.layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_only_the_whole_key() {
        let table = TranspositionTable::new(1).unwrap();
        let entry = TableEntry { payload: (1 << 40) - 1, depth: 255 };
        table.store(HashKey(7, 9), entry);
        assert_eq!(table.probe(HashKey(7, 9)), Some(entry));
        assert_eq!(table.probe(HashKey(8, 9)), None);
        assert_eq!(table.probe(HashKey(7, 10)), None);
    }

    #[test]
    fn prefaulting_keeps_the_entries() {
        let (mut table, entry) = (TranspositionTable::new(1).unwrap(), TableEntry { payload: 5, depth: 3 });
        table.store(HashKey(7, 9), entry);
        table.prefault(usize::MAX);
        assert_eq!(table.probe(HashKey(7, 9)), Some(entry));
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 8), (4, 7), (5, 1)] {
            table.store(HashKey(key, 1), TableEntry { payload: key, depth });
        }
        let kept: Vec<_> = (1..=5).filter(|&key| table.probe(HashKey(key, 1)).is_some()).collect();
        assert_eq!(kept, [1, 3, 4, 5]);
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(TranspositionTable::new(usize::MAX >> 21).is_err());
    }
}
