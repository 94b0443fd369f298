//! Pictures of positions.

pub mod svg;
pub mod text;
