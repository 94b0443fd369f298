//! The threads of an engine's searches, and what each of them keeps from one search to the next.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::time_manager::TimeManager;
use crate::system::threads::ThreadPool;

/// One thread's caches between searches. Their type depends on the game, the board and the CPU path.
#[derive(Default)]
pub struct CacheStore(Option<(usize, Box<dyn Any + Send + Sync>)>);

impl CacheStore {
    /// Takes out the caches, if they are of this type and were kept for this board size. Any others are dropped.
    pub fn take<T: Any>(&mut self, size: usize) -> Option<T> {
        let (_, caches) = self.0.take().filter(|&(kept_size, _)| kept_size == size)?;
        caches.downcast().ok().map(|caches| *caches)
    }

    pub fn keep<T: Any + Send + Sync>(&mut self, size: usize, caches: T) {
        self.0 = Some((size, Box::new(caches)));
    }
}

/// The caches hold results of earlier searches, as the transposition table does. So whoever clears that table, or
/// changes the weights, replaces this too.
#[derive(Default)]
pub struct Workers {
    main: CacheStore,
    helpers: ThreadPool<CacheStore>,
}

// An `Engine` replaces its workers after a panic, so nobody sees them in a broken state.
impl UnwindSafe for Workers {}
impl RefUnwindSafe for Workers {}

impl Workers {
    /// Runs `main` on this thread, and gives it a function that starts `helper` on `threads - 1` others. When `main`
    /// returns, the search is ended and the helpers are waited for.
    pub fn run<T>(
        &mut self,
        threads: usize,
        time_manager: &TimeManager,
        helper: impl Fn(&mut CacheStore) + Sync,
        main: impl FnOnce(&mut CacheStore, &mut dyn FnMut()) -> T,
    ) -> T {
        /// Ends the search even if `main` panics. Otherwise the helpers would never finish.
        struct EndOnDrop<'a>(&'a TimeManager);
        impl Drop for EndOnDrop<'_> {
            fn drop(&mut self) {
                self.0.end();
            }
        }

        self.helpers.run(threads, &helper, |wake_helpers| {
            let _guard = EndOnDrop(time_manager);
            main(&mut self.main, wake_helpers)
        })
    }

    /// Ends the helper threads, which gives back their stacks and caches.
    pub fn release_helpers(&mut self) {
        self.helpers.release();
    }
}
