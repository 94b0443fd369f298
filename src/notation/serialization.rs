//! Positions in serde's formats.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::GameKind;
use crate::game::Position;

const VERSION: u32 = 1;

/// The stored form of a position.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Position")]
struct Setup {
    version: u32,
    game: String,
    /// The cells and the side to move, as [`Position::parse`] reads them.
    board: String,
    /// The moves left in this turn, 1 or 2. In a Connect6 position that was set up, the stones alone do not tell.
    moves_left: u8,
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let moves_left = match self {
            Position::Reversi(_) => 1,
            Position::Connect6(position) => position.stones_allowed(),
        };
        Setup { version: VERSION, game: self.kind().to_string(), board: self.to_string(), moves_left }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        let Setup { version, game, board, moves_left } = Setup::deserialize(deserializer)?;
        if version != VERSION {
            return Err(Error::custom(format!("the position has version {version}, and this flipsix reads {VERSION}")));
        }
        let kind = GameKind::parse(&game).map_err(Error::custom)?;
        match (Position::parse(kind, &board).map_err(Error::custom)?, moves_left) {
            (position @ Position::Reversi(_), 1) => Ok(position),
            (Position::Connect6(position), 1 | 2) => Ok(Position::Connect6(position.with_stones_allowed(moves_left))),
            _ => Err(Error::custom(format!("a turn of {kind} cannot have {moves_left} moves left"))),
        }
    }
}
