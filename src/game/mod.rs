//! Positions and games of either kind, behind one type each.

mod bitboard;
mod history;
mod position;

pub use bitboard::Bitboard;
pub use history::Game;
pub(crate) use history::Ply;
pub use position::Position;
