//! The parts into which a text file is cut.

/// What a chunk holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkKind {
    /// SGF or GGF.
    Tree,
    Pgn,
    Championship,
    Json,
    /// An object or a string inside a wrapper: a JSON object that is too long to parse at once.
    Member,
    /// The closing brace of a wrapper.
    WrapperEnd,
    /// A line, or the part of one before a game.
    Plain,
}

/// A game or a plain line, not yet decoded, with the number of the line on which it starts.
pub struct Chunk<'s> {
    pub kind: ChunkKind,
    pub line: usize,
    pub bytes: &'s [u8],
}
