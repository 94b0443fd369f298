//! Keeps large allocations from using up a capped address space (as under `ulimit -v`). A large allocation can be
//! refused with an error, but a small one that fails, or a thread that cannot finish starting, aborts the process.

use std::collections::TryReserveError;
use std::hint::black_box;

use crate::base::datafile::DataError;

/// The unit in which free memory is tested, called a share: enough for one thread's stack and allocator arena, or for
/// the weights and a search's working data.
const SHARE_BYTES: usize = 80 << 20;
/// The memory that must stay free while games are loaded: enough to read the longest game record, and to reply.
const SPARE_BYTES: usize = 40 << 20;
/// Allocations below this size are not checked one by one, since [`SPARE_BYTES`] leaves room for them.
const UNCHECKED_BYTES: usize = 1 << 20;
/// The assumed bookkeeping overhead of the allocator, in bytes for each allocation.
const ALLOCATION_OVERHEAD: usize = 32;

/// How many blocks of `SHARE_BYTES`, up to `wanted`, could be allocated now. The trial touches no page.
pub fn free_shares(wanted: usize) -> usize {
    if cfg!(target_family = "wasm") {
        // Skip the trial: WebAssembly memory never shrinks, so a trial allocation would keep it for good.
        return wanted;
    }
    // Hold all the blocks at once, or the same free memory would be counted again for each.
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

impl From<NoMemory> for DataError {
    fn from(_: NoMemory) -> DataError {
        DataError::OutOfMemory
    }
}

/// Checks that `bytes` are free now, before work whose allocations would abort the process if they failed.
pub fn check_free(bytes: usize) -> Result<(), NoMemory> {
    // WebAssembly skips the trial: its memory never shrinks, so a trial allocation would keep it for good.
    if bytes < UNCHECKED_BYTES || cfg!(target_family = "wasm") { Ok(()) } else { hold(bytes).map(drop) }
}

/// Checks that `bytes` could be allocated with `SPARE_BYTES` still free.
pub fn check_spare(bytes: usize) -> Result<(), NoMemory> {
    check_free(bytes.saturating_add(SPARE_BYTES))
}

/// Adds up many small allocations, and calls [`check_spare`] once for each MiB of them rather than for each one.
#[derive(Clone, Default)]
pub struct MemoryMeter {
    unchecked: usize,
}

impl MemoryMeter {
    /// Counts an allocation that is about to be made, or has just been. After each MiB counted it checks the free
    /// memory, and fails unless `bytes` plus `SPARE_BYTES` could still be allocated.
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

/// The size from which an allocation is sure to get its own mapping, whose pages cost nothing until used and go back to
/// the system when freed. glibc may take a smaller one from its heap, zero all of it, and never give it back.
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

/// Makes all threads share one allocator arena if the address space is capped. glibc otherwise reserves 64 MiB for each
/// thread's arena, which could leave no room for the transposition table. Call this before any thread starts.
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
