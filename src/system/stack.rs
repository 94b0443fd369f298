//! A separate, large call stack for searches, so that they can be started from a thread with a small stack.

use std::io;

/// Enough for the deepest search on the largest board.
pub const STACK_BYTES: usize = 8 << 20;

/// A search's call stack, mapped at its first use and kept for later searches. Only the pages touched take memory.
#[derive(Default)]
pub struct SearchStack {
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
    mapped: Option<corosensei::stack::DefaultStack>,
}

impl SearchStack {
    /// Runs `work` on this stack, still on the calling thread.
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
    pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        let stack = match &mut self.mapped {
            Some(stack) => stack,
            unmapped => unmapped.insert(corosensei::stack::DefaultStack::new(STACK_BYTES)?),
        };
        Ok(corosensei::on_stack(stack, work))
    }

    /// This target cannot switch stacks, so `work` runs on the caller's.
    #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", unix))))]
    pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        Ok(work())
    }
}
