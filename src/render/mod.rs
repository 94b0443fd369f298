//! Positions drawn as plain text, SVG or PNG.

mod methods;
#[cfg(feature = "cli")]
pub mod png;
pub mod svg;
pub mod text;
pub mod xml;
