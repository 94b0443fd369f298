//! Opening books for the boards up to 8×8.

pub mod edax;
mod file;
mod index;

pub use file::{Book, BookKey, BookMove};
pub use index::BookIndex;
