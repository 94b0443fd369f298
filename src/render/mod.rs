//! Pictures of positions.

mod diagram;
#[cfg(feature = "cli")]
pub mod png;
pub mod svg;
pub mod text;
pub mod xml;
