//! What the caller knows about records that do not name their game or size.

use crate::base::GameKind;
use crate::notation::Coordinates;

/// The game and size to assume for records that do not name their own. By default they are inferred from the moves.
///
/// ```
/// use flipsix::record::{Hint, Reader};
///
/// let mut hint = Hint::default();
/// hint.size = Some(12);
/// assert_eq!(Reader::from_text("f5", hint).game(1)?.game().size(), 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// Reversi or Connect6.
    pub kind: Option<GameKind>,
    /// The number of rows.
    pub size: Option<usize>,
    /// How a transcript names Connect6 cells.
    pub(crate) coordinates: Coordinates,
}
