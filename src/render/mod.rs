//! Positions drawn as plain text, SVG or PNG.

#[cfg(feature = "cli")]
pub mod png;
pub mod svg;
pub mod text;
pub mod xml;
