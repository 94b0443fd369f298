//! A turn as Botzone writes it, in JSON or as bare numbers.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::base::{GameKind, Move, Point};
use crate::game::{Game, Position};
use crate::protocol::failure::Failure;

/// Both coordinates of a pass, or of a stone that is not played.
const NOWHERE: (i64, i64) = (-1, -1);

/// `x` is the column and `y` the row, from 0 at the top left.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(remote = "Self", untagged, expecting = "a move needs the whole numbers x and y, or x0, y0, x1 and y1")]
pub enum Turn {
    Connect6 { x0: i64, y0: i64, x1: i64, y1: i64 },
    Reversi { x: i64, y: i64 },
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Turn::serialize(self, serializer)
    }
}

/// The judge also takes a string that holds the object, and a history repeats a response as it was given.
impl<'de> Deserialize<'de> for Turn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Turn, D::Error> {
        let value = match Value::deserialize(deserializer)? {
            Value::String(text) => serde_json::from_str(&text).unwrap_or_default(),
            value => value,
        };
        Turn::deserialize(value).map_err(D::Error::custom)
    }
}

impl Turn {
    pub fn new(kind: GameKind, moves: &[Move]) -> Turn {
        let pair = |index: usize| {
            let point = moves.get(index).and_then(|played| played.point());
            point.map_or(NOWHERE, |point| (point.column.into(), point.row.into()))
        };
        let ((x0, y0), (x1, y1)) = (pair(0), pair(1));
        match kind {
            GameKind::Reversi => Turn::Reversi { x: x0, y: y0 },
            GameKind::Connect6 => Turn::Connect6 { x0, y0, x1, y1 },
        }
    }

    pub fn from_words(words: &[&str]) -> Option<Turn> {
        match words.iter().map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?[..] {
            [x, y] => Some(Turn::Reversi { x, y }),
            [x0, y0, x1, y1] => Some(Turn::Connect6 { x0, y0, x1, y1 }),
            _ => None,
        }
    }

    pub fn words(self) -> String {
        self.pairs().iter().map(|(x, y)| format!("{x} {y}")).collect::<Vec<_>>().join(" ")
    }

    pub fn kind(self) -> GameKind {
        match self {
            Turn::Reversi { .. } => GameKind::Reversi,
            Turn::Connect6 { .. } => GameKind::Connect6,
        }
    }

    pub fn is_empty(self) -> bool {
        self.pairs().iter().all(|&pair| pair == NOWHERE)
    }

    /// Its moves, if it is a turn of this game and on its board.
    pub fn moves(self, game: &Game) -> Option<Vec<Move>> {
        let place = |(x, y): (i64, i64)| {
            let point = Point::new(x.try_into().ok()?, y.try_into().ok()?);
            point.is_on_board(game.size()).then_some(Move::Place(point))
        };
        match self.pairs()[..] {
            _ if self.kind() != game.kind() => None,
            [NOWHERE] => Some(vec![Move::Pass]),
            [first, NOWHERE] => Some(vec![place(first)?]),
            ref pairs => pairs.iter().copied().map(place).collect(),
        }
    }

    fn pairs(self) -> Vec<(i64, i64)> {
        match self {
            Turn::Reversi { x, y } => vec![(x, y)],
            Turn::Connect6 { x0, y0, x1, y1 } => vec![(x0, y0), (x1, y1)],
        }
    }

    /// Plays the whole turn. A failure may leave half of it on the board.
    pub(super) fn play(self, game: &mut Game) -> Result<(), Failure> {
        let refuse = |reason: &dyn std::fmt::Display| Failure::illegal_move(&self.words(), reason);
        if self.kind() != game.kind() {
            return Err(refuse(&format!("is not a turn of {}", game.kind().title())));
        }
        if self.is_empty() && self.kind() == GameKind::Reversi {
            pass(game);
            return Ok(());
        }
        let (mover, due) = (game.position().side(), game.position().moves_left_in_turn());
        let stones: Vec<_> = self.pairs().into_iter().filter(|&pair| pair != NOWHERE).collect();
        for &(x, y) in &stones {
            let [column, row] = [x, y].map(|line| u8::try_from(line).unwrap_or(u8::MAX));
            game.play_as(Some(mover), Move::Place(Point::new(column, row))).map_err(|reason| refuse(&reason))?;
            if game.outcome().is_some() {
                return Ok(());
            }
        }
        if stones.len() == due { Ok(()) } else { Err(refuse(&"is not a whole turn")) }
    }
}

/// A needless pass loses on the site. botzone-local's referee lets it stand, and so must we.
fn pass(game: &mut Game) {
    if game.play(Move::Pass).is_err() && game.outcome().is_none() {
        let cells: Vec<_> = Point::all(game.size()).map(|point| game.cell(point)).collect();
        if let Ok(passed) = Position::from_cells(game.kind(), game.size(), &cells, game.position().side().opponent()) {
            *game = Game::from_position(passed);
        }
    }
}
