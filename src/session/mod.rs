//! A game with its options and clocks.

mod flags;
mod options;

pub use flags::EngineFlags;
