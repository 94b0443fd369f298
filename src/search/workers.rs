//! Helper threads for one search.

use std::thread;

use super::Watch;
use crate::system::memory;
use crate::system::threads::STACK_BYTES;

/// Runs `main` here and `helper(1)` to `helper(threads - 1)` beside it. When `main` returns, the
/// watch ends and the helpers are joined.
pub fn with_helpers<T>(threads: usize, watch: &Watch, helper: impl Fn(usize) + Sync, main: impl FnOnce() -> T) -> T {
    /// Ends the watch even when `main` unwinds, or the scope would wait for ever.
    struct EndOnDrop<'a>(&'a Watch);
    impl Drop for EndOnDrop<'_> {
        fn drop(&mut self) {
            self.0.end();
        }
    }

    // A thread's allocator arena is never given back, so one share is left over for later tables.
    let affordable = if threads > 1 { memory::free_shares(threads + 1).saturating_sub(1) } else { threads };
    if affordable < threads {
        log::warn!("there is no memory for {threads} threads; searching on {}", affordable.max(1));
    }
    thread::scope(|scope| {
        let _guard = EndOnDrop(watch);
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
