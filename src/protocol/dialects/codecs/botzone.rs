//! A turn as Botzone writes it, in JSON or as bare numbers.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::base::{GameKind, Move, Point};
use crate::game::Game;

/// The line with which a bot asks to stay running until its next turn.
pub const KEEP_RUNNING: &str = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<";
/// Both coordinates of a pass, or of a stone that is not played.
const NO_MOVE: (i64, i64) = (-1, -1);

/// `x` is the column and `y` the row, from 0 at the top left.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(remote = "Self", untagged, expecting = "a move needs the whole numbers x and y, or x0, y0, x1 and y1")]
pub enum BotzoneTurn {
    Connect6 { x0: i64, y0: i64, x1: i64, y1: i64 },
    Reversi { x: i64, y: i64 },
}

impl Serialize for BotzoneTurn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BotzoneTurn::serialize(self, serializer)
    }
}

/// Also reads a JSON string that holds the object. Botzone accepts a response in that form, and repeats it unchanged in
/// later requests.
impl<'de> Deserialize<'de> for BotzoneTurn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<BotzoneTurn, D::Error> {
        let value = match Value::deserialize(deserializer)? {
            Value::String(text) => serde_json::from_str(&text).unwrap_or_default(),
            value => value,
        };
        BotzoneTurn::deserialize(value).map_err(D::Error::custom)
    }
}

impl BotzoneTurn {
    pub fn new(kind: GameKind, moves: &[Move]) -> BotzoneTurn {
        let pair = |index: usize| {
            let point = moves.get(index).and_then(|played| played.point());
            point.map_or(NO_MOVE, |point| (point.column.into(), point.row.into()))
        };
        let ((x0, y0), (x1, y1)) = (pair(0), pair(1));
        match kind {
            GameKind::Reversi => BotzoneTurn::Reversi { x: x0, y: y0 },
            GameKind::Connect6 => BotzoneTurn::Connect6 { x0, y0, x1, y1 },
        }
    }

    /// Reads the simple form: two numbers for Reversi, or four for Connect6.
    pub fn from_words(words: &[&str]) -> Option<BotzoneTurn> {
        match words.iter().map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?[..] {
            [x, y] => Some(BotzoneTurn::Reversi { x, y }),
            [x0, y0, x1, y1] => Some(BotzoneTurn::Connect6 { x0, y0, x1, y1 }),
            _ => None,
        }
    }

    /// The turn in the simple form.
    pub fn words(self) -> String {
        self.pairs().iter().map(|(x, y)| format!("{x} {y}")).collect::<Vec<_>>().join(" ")
    }

    pub fn kind(self) -> GameKind {
        match self {
            BotzoneTurn::Reversi { .. } => GameKind::Reversi,
            BotzoneTurn::Connect6 { .. } => GameKind::Connect6,
        }
    }

    pub fn is_empty(self) -> bool {
        self.pairs().iter().all(|&pair| pair == NO_MOVE)
    }

    /// The turn's moves. `None` if it belongs to the other game, or is off the board.
    pub fn moves(self, game: &Game) -> Option<Vec<Move>> {
        let place = |(x, y): (i64, i64)| {
            let point = Point::new(x.try_into().ok()?, y.try_into().ok()?);
            point.is_on_board(game.size()).then_some(Move::Place(point))
        };
        match self.pairs()[..] {
            _ if self.kind() != game.kind() => None,
            [NO_MOVE] => Some(vec![Move::Pass]),
            [first, NO_MOVE] => Some(vec![place(first)?]),
            ref pairs => pairs.iter().copied().map(place).collect(),
        }
    }

    /// The cells that the turn plays on. A coordinate that is negative or too large gives a point that is off every
    /// board.
    pub fn points(self) -> Vec<Point> {
        let line = |coordinate| u8::try_from(coordinate).unwrap_or(u8::MAX);
        self.pairs().into_iter().filter(|&pair| pair != NO_MOVE).map(|(x, y)| Point::new(line(x), line(y))).collect()
    }

    fn pairs(self) -> Vec<(i64, i64)> {
        match self {
            BotzoneTurn::Reversi { x, y } => vec![(x, y)],
            BotzoneTurn::Connect6 { x0, y0, x1, y1 } => vec![(x0, y0), (x1, y1)],
        }
    }
}
