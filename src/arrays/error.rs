//! Why a call on arrays is refused.

use crate::base::RuleError;
use crate::engine::SearchError;
use crate::system::memory::NoMemory;

/// Why a call on arrays failed. Indices count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ArrayError {
    /// An action cannot be played.
    #[error("game {index}: action {action} {cause}")]
    Action {
        /// The game's index.
        index: usize,
        /// The action.
        action: i64,
        /// Why it is illegal.
        cause: RuleError,
    },
    /// The arguments do not fit the rules or each other. The text tells why.
    #[error("{0}")]
    Unsuitable(String),
    /// The memory would not hold the result.
    #[error("{NoMemory}")]
    Memory,
    /// The stop token ended the work, so the result is incomplete.
    #[error("stopped")]
    Stopped,
    /// A search failed.
    #[error(transparent)]
    Search(#[from] SearchError),
}

impl From<RuleError> for ArrayError {
    fn from(error: RuleError) -> ArrayError {
        ArrayError::Unsuitable(error.to_string())
    }
}

impl From<NoMemory> for ArrayError {
    fn from(_: NoMemory) -> ArrayError {
        ArrayError::Memory
    }
}

/// Checks that the array called `name` has `length` values.
#[inline]
pub fn check_length<T>(name: &str, array: &[T], length: usize) -> Result<(), ArrayError> {
    if array.len() == length {
        return Ok(());
    }
    Err(ArrayError::Unsuitable(format!("expected {length} {name}, not {}", array.len())))
}
