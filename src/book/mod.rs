//! Opening books of both games: their contents, their files, and the engine's choice of a book move.
//!
//! A book lists some moves of each of its positions. A *link* leads to another position of the book, and takes its
//! score from there by negamax. A *leaf* leaves the book: it is the best move that a search found besides the links.

mod choice;
mod drop_out;
mod error;
mod file;
mod formats;
mod key;
mod layers;
mod merge;
mod moves;
mod negamax;
mod prune;
mod table;
#[cfg(test)]
mod tests;

pub use drop_out::{Extent, Levels, Route};
pub use error::BookError;
pub use file::BookFile;
pub use formats::edax::EdaxHeader;
pub use formats::{BookFormat, is_book};
pub use key::{Canonical, Key, Scope, StoredTurn, Turn};
pub use layers::{BookSummary, Books};
pub use moves::{BookMove, Step};
pub use table::{Book, KeyMap};
