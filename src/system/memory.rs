//! Keeps the large allocations from taking the last of a capped address space. Those can be refused
//! politely, but a small one that fails, or a thread that cannot finish starting, aborts the process.

use std::hint::black_box;

use crate::base::datafile::DataError;

/// Enough for a thread's stack and allocator arena, or for the weights and a search's own data.
const SHARE_BYTES: usize = 80 << 20;

/// How many shares of memory, up to `wanted`, could be had now. No page is touched.
pub fn free_shares(wanted: usize) -> usize {
    if cfg!(target_family = "wasm") {
        // A module's memory never shrinks, so the question would cost what it asks about.
        return wanted;
    }
    let reserve = |_| {
        let mut share = Vec::<u8>::new();
        share.try_reserve_exact(SHARE_BYTES).ok().map(|()| black_box(share))
    };
    // They are all held at once, so that each is counted only once.
    let held: Vec<_> = (0..wanted).map_while(reserve).collect();
    held.len()
}

/// Passes on what a file was read into, unless that has left too little memory to carry on.
pub fn with_room_to_spare<T>(loaded: T) -> Result<T, DataError> {
    if free_shares(1) == 1 { Ok(loaded) } else { Err(DataError::OutOfMemory) }
}

pub const HUGE_PAGE: usize = 2 << 20;

/// An allocation of this size has pages of its own, which cost nothing until they are used and go back
/// to the system when it is freed. glibc may take a smaller one from its heap, write it all, and keep it.
pub const OWN_PAGES: usize = if cfg!(all(target_os = "linux", target_env = "gnu")) { 32 << 20 } else { 0 };

/// Asks for large pages, which spare a table's random reads most of their address translations.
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
