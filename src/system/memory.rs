//! Keeps the large allocations from taking the last of a capped address space. Those can be refused
//! politely, but a small one that fails, or a thread that cannot finish starting, aborts the process.

use std::collections::TryReserveError;
use std::hint::black_box;

use crate::base::datafile::DataError;

/// A share of memory: enough for a thread's stack and allocator arena, or for the weights and a search's own data.
const SHARE_BYTES: usize = 80 << 20;
/// The memory that stored games must leave free: enough to read the longest record, and to reply.
const SPARE_BYTES: usize = 40 << 20;
/// Smaller allocations are not checked. They come out of [`SPARE_BYTES`].
const UNCHECKED_BYTES: usize = 1 << 20;
/// The allocator's own bytes for each allocation.
const ALLOCATION_OVERHEAD: usize = 32;

/// How many shares of memory, up to `wanted`, could be had now. No page is touched.
pub fn free_shares(wanted: usize) -> usize {
    if cfg!(target_family = "wasm") {
        // A module's memory never shrinks, so a trial allocation would take the memory for good.
        return wanted;
    }
    // They are all held at once, so that each is counted only once.
    let held: Vec<_> = (0..wanted).map_while(|_| hold(SHARE_BYTES).ok()).collect();
    held.len()
}

fn hold(bytes: usize) -> Result<Vec<u8>, NoMemory> {
    let mut held = Vec::new();
    held.try_reserve_exact(bytes)?;
    Ok(black_box(held))
}

/// Work was refused because the memory would not hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of memory")]
pub struct NoMemory;

impl From<TryReserveError> for NoMemory {
    fn from(_: TryReserveError) -> NoMemory {
        NoMemory
    }
}

/// Checks that `bytes` are free now, before work whose allocations would abort the process if they failed.
pub fn check_free(bytes: usize) -> Result<(), NoMemory> {
    // A module's memory never shrinks, so a trial allocation would take the memory for good.
    if bytes < UNCHECKED_BYTES || cfg!(target_family = "wasm") { Ok(()) } else { hold(bytes).map(drop) }
}

/// Checks that `bytes` could be kept, with enough to spare for the process to go on.
pub fn check_spare(bytes: usize) -> Result<(), NoMemory> {
    check_free(bytes.saturating_add(SPARE_BYTES))
}

/// Counts the bytes stored from an input, so that [`check_spare`] is called only once a MiB.
#[derive(Clone, Default)]
pub struct MemoryMeter {
    unchecked: usize,
}

impl MemoryMeter {
    /// Counts an allocation that is about to be made, or that has just been.
    pub fn add(&mut self, bytes: usize) -> Result<(), NoMemory> {
        self.unchecked += bytes + ALLOCATION_OVERHEAD;
        if self.unchecked >= UNCHECKED_BYTES {
            check_spare(bytes)?;
            self.unchecked = 0;
        }
        Ok(())
    }

    /// Makes room for `more` items. A list grows by an eighth, since doubling would waste half of a capped memory.
    pub fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), NoMemory> {
        if list.capacity() - list.len() < more {
            let more = more.max(list.len() / 8).max(4);
            self.add(more * size_of::<T>())?;
            list.try_reserve_exact(more)?;
        }
        Ok(())
    }

    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), NoMemory> {
        self.reserve(list, 1).map(|()| list.push(item))
    }
}

/// Returns the `loaded` book or weights, unless they have left too little memory for a search.
pub fn with_room_to_spare<T>(loaded: T) -> Result<T, DataError> {
    if free_shares(1) == 1 { Ok(loaded) } else { Err(DataError::OutOfMemory) }
}

pub const HUGE_PAGE: usize = 2 << 20;

/// An allocation of this size has pages of its own, which cost nothing until they are used and go back
/// to the system when it is freed. glibc may take a smaller one from its heap, write it all, and keep it.
pub const OWN_PAGES: usize = if cfg!(all(target_os = "linux", target_env = "gnu")) { 32 << 20 } else { 0 };

/// Asks for huge pages, which spare the transposition table's random reads most of their TLB misses.
/// `start` must be a multiple of [`HUGE_PAGE`] if the range holds any.
#[cfg_attr(target_os = "linux", allow(unsafe_code))]
pub fn prefer_huge_pages(_start: *const u8, _bytes: usize) {
    #[cfg(target_os = "linux")]
    if _bytes >= HUGE_PAGE {
        // SAFETY: the advice changes no contents, and the system refuses a range that is not ours.
        unsafe { libc::madvise(_start.cast_mut().cast(), _bytes, libc::MADV_HUGEPAGE) };
    }
}

/// glibc reserves 64 MiB of address space for each thread's arena, which under a cap leaves none for
/// the hash table. Call this before any thread starts.
#[cfg(feature = "cli")]
#[cfg_attr(target_os = "linux", allow(unsafe_code))]
pub fn share_one_arena_if_capped() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the pointer is valid for the call, and `mallopt` takes plain integers.
    unsafe {
        let mut cap = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        if libc::getrlimit(libc::RLIMIT_AS, &raw mut cap) == 0 && cap.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
