//! Stopping a search from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Ends a search from another thread. Clones share the flag, which stays set, so make a new token
/// for each search.
///
/// ```
/// let token = flipsix::StopToken::default();
/// token.clone().stop();
/// assert!(token.is_stopped());
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopToken(Arc<AtomicBool>);

impl StopToken {
    /// Asks the search to end. It does so within about a millisecond.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether this token or a clone has been stopped.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}
