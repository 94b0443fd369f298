//! How a wrong reply is described.

use crate::app::conform::suite::TextMatcher;

/// A reply that contradicts the rules.
pub struct Mismatch {
    /// What a right reply would match.
    pub expected: TextMatcher,
    /// One line that says what is wrong, in the game's terms.
    pub summary: String,
}

impl Mismatch {
    pub fn pattern(source: String, summary: String) -> Mismatch {
        Mismatch { expected: TextMatcher::Pattern { source, negated: false }, summary }
    }
}
