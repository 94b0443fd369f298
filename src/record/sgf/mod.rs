//! SGF, in the dialects of Quarry, Edax, GoGui, Little Golem and the Connect6 programs.

mod branches;
mod coordinates;
mod markup;
mod read;
mod setup;
mod tags;
mod write;

pub(super) use read::read;
pub(super) use write::write;
pub use write::{Annotation, to_annotated_sgf, to_sgf};
