//! The notation of moves and positions, which the library, the protocol, the terminal and the tools share.

mod board;
mod coordinates;
mod lower_case;
mod methods;
mod moves;
mod serialization;
mod split;

pub use board::{BoardError, format_board, format_setup, parse_board, parse_setup};
pub use coordinates::{Coordinates, Notation};
pub use lower_case::check_capitals;
pub use methods::MoveError;
pub use moves::{NotationError, format_move, format_moves, parse_from_bottom, parse_move};
pub use split::split_moves;
