//! Numbers for output.

/// Rounds to two decimals. The result is never a negative zero, which JSON would show as `-0.0`.
pub fn round_to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
