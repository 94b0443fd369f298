//! Helper threads for one search.

use super::Watch;
use crate::system::threads;

/// Runs `main` here and `helper(1)` to `helper(threads - 1)` beside it. When `main` returns, the
/// watch ends and the helpers are joined.
pub fn with_helpers<T>(threads: usize, watch: &Watch, helper: impl Fn(usize) + Sync, main: impl FnOnce() -> T) -> T {
    /// Ends the watch even when `main` unwinds, or the helpers would be awaited for ever.
    struct EndOnDrop<'a>(&'a Watch);
    impl Drop for EndOnDrop<'_> {
        fn drop(&mut self) {
            self.0.end();
        }
    }

    threads::beside(threads, helper, || {
        let _guard = EndOnDrop(watch);
        main()
    })
}
