//! Threads for a search.

use std::thread;

use super::{STACK_BYTES, memory};

/// Lets the npm package's JavaScript host deliver input, such as `stop`, during a search. That build has no thread that
/// reads input. Does nothing in other builds.
#[inline]
pub fn poll_host_input() {
    #[cfg(all(target_family = "wasm", feature = "npm"))]
    super::host::poll_input_if_due();
}

/// Runs `main` on this thread and `helper(1)` to `helper(threads - 1)` on new ones, or as many helpers as the system
/// allows. Returns when all have finished.
pub fn with_threads<T>(threads: usize, helper: impl Fn(usize) + Sync, main: impl FnOnce() -> T) -> T {
    if threads <= 1 || cfg!(target_family = "wasm") {
        return main();
    }
    // Each thread needs one share of memory (`SHARE_BYTES`), and its allocator arena is never given back. So leave one
    // more share free, for a transposition table that is allocated later.
    let affordable = memory::free_shares(threads + 1).saturating_sub(1);
    if affordable < threads {
        log::warn!("there is no memory for {threads} threads; searching on {}", affordable.max(1));
    }
    thread::scope(|scope| {
        let helper = &helper;
        for index in 1..affordable {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) = builder.spawn_scoped(scope, move || helper(index)) {
                log::warn!("searching on {index} of {threads} threads: {error}");
                break;
            }
        }
        main()
    })
}
