//! Helper threads for one search.

use super::time_manager::TimeManager;
use crate::system::threads;

/// Runs `main` on this thread, and `helper(1)` to `helper(threads - 1)` on other threads. When `main` returns, the
/// search is ended and the helpers are joined.
pub fn with_helpers<T>(
    threads: usize,
    time_manager: &TimeManager,
    helper: impl Fn(usize) + Sync,
    main: impl FnOnce() -> T,
) -> T {
    /// Ends the search even if `main` panics. Otherwise the helpers would never finish.
    struct EndOnDrop<'a>(&'a TimeManager);
    impl Drop for EndOnDrop<'_> {
        fn drop(&mut self) {
            self.0.end();
        }
    }

    threads::with_threads(threads, helper, || {
        let _guard = EndOnDrop(time_manager);
        main()
    })
}
