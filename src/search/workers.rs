//! Helper threads for one search.

use super::time_manager::TimeManager;
use crate::system::threads;

/// Runs `main` here and `helper(1)` to `helper(threads - 1)` beside it. When `main` returns, the
/// time manager ends and the helpers are joined.
pub fn with_helpers<T>(
    threads: usize,
    time_manager: &TimeManager,
    helper: impl Fn(usize) + Sync,
    main: impl FnOnce() -> T,
) -> T {
    /// Ends the time manager even when `main` unwinds, or the helpers would be awaited for ever.
    struct EndOnDrop<'a>(&'a TimeManager);
    impl Drop for EndOnDrop<'_> {
        fn drop(&mut self) {
            self.0.end();
        }
    }

    threads::beside(threads, helper, || {
        let _guard = EndOnDrop(time_manager);
        main()
    })
}
