//! Encodings of a turn that both ends of a dialect need: the engine, and the arena when it drives another engine.

pub mod botzone;
pub mod four_letters;
