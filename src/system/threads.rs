//! Threads.

/// Room for the deepest search on the largest board.
pub const STACK_BYTES: usize = 8 << 20;
