//! Exit statuses.

/// The status that a shell reports for a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;
/// The status that a shell reports for a program that wrote to a closed pipe.
pub const CLOSED_PIPE: u8 = 141;
