//! One opening that was read from a file.

use super::route;
use crate::base::Move;
use crate::engine::openings::replay;
use crate::game::{Game, Position};

/// An opening, kept as moves because a `Game` takes ten times the memory.
pub struct ListedOpening {
    /// From 1, for messages: the line in a list of openings, or the number of the game in a file of records.
    pub number: usize,
    /// The position that `moves` start from. `None` for the standard starting position.
    pub position: Option<Box<Position>>,
    pub moves: Vec<Move>,
}

impl ListedOpening {
    /// The opening from the position that the file gives, or else from `start`, the standard starting position.
    pub fn as_written(&self, start: &Game) -> Game {
        replay(
            &self.position.as_deref().map_or_else(|| start.clone(), |&set_up| Game::from_position(set_up)),
            &self.moves,
        )
    }

    /// The game to give the engines. If the file gives a set-up position, this searches for moves from `start` that
    /// reach it and prefers those, since every protocol takes moves but few take positions.
    pub fn game(&self, start: &Game) -> Game {
        let game = self.as_written(start);
        self.position.as_ref().and_then(|_| route::find(start, game.position())).unwrap_or(game)
    }
}
