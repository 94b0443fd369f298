//! Numbers for output.

/// Rounds to two decimals. Adding `0.0` turns a negative zero, which JSON would show as `-0.0`, into a plain zero.
pub fn round_to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
