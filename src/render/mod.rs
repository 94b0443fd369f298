//! Pictures of positions.

pub mod svg;
pub mod text;
pub mod xml;
