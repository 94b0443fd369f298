//! Keeps the large allocations from taking the last of a capped address space. Those can be refused
//! politely, but a small one that fails, or a thread that cannot finish starting, aborts the process.

use std::hint::black_box;

/// Enough for a thread's stack and allocator arena, or for the weights and a search's own data.
const SHARE_BYTES: usize = 80 << 20;

/// How many shares of memory, up to `wanted`, could be had now. No page is touched.
pub fn free_shares(wanted: usize) -> usize {
    let reserve = |_| {
        let mut share = Vec::<u8>::new();
        share.try_reserve_exact(SHARE_BYTES).ok().map(|()| black_box(share))
    };
    // They are all held at once, so that each is counted only once.
    let held: Vec<_> = (0..wanted).map_while(reserve).collect();
    held.len()
}
