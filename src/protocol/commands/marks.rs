//! The marks of a tree's node as JSON.

use serde::{Deserialize, Serialize};

use crate::base::Move;
use crate::protocol::failure::echo;
use crate::protocol::vertex::MoveFormat;
use crate::record::BoardMark;

#[derive(Serialize, Deserialize)]
pub struct MarkJson {
    shape: Shape,
    at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Circle,
    Square,
    Triangle,
    Cross,
    Arrow,
}

impl MarkJson {
    pub fn of(mark: BoardMark, move_format: MoveFormat) -> MarkJson {
        let (shape, at, to) = match mark {
            BoardMark::Circle(at) => (Shape::Circle, at, None),
            BoardMark::Square(at) => (Shape::Square, at, None),
            BoardMark::Triangle(at) => (Shape::Triangle, at, None),
            BoardMark::Cross(at) => (Shape::Cross, at, None),
            BoardMark::Arrow(from, to) => (Shape::Arrow, from, Some(to)),
        };
        let name = |point| move_format.format(Move::Place(point));
        MarkJson { shape, at: name(at), to: to.map(name) }
    }

    pub fn to_mark(&self, move_format: MoveFormat) -> Result<BoardMark, String> {
        let cell = |name: &str| {
            let played = move_format.parse(name).map_err(|error| format!("the mark at {} {error}", echo(name)))?;
            played.point().ok_or_else(|| "a mark is on a cell, not on a pass".to_owned())
        };
        let at = cell(&self.at)?;
        match (self.shape, self.to.as_deref().map(cell).transpose()?) {
            (Shape::Circle, None) => Ok(BoardMark::Circle(at)),
            (Shape::Square, None) => Ok(BoardMark::Square(at)),
            (Shape::Triangle, None) => Ok(BoardMark::Triangle(at)),
            (Shape::Cross, None) => Ok(BoardMark::Cross(at)),
            (Shape::Arrow, Some(to)) if to != at => Ok(BoardMark::Arrow(at, to)),
            (Shape::Arrow, _) => Err(format!("the arrow at {} needs another cell as its \"to\"", echo(&self.at))),
            (_, Some(_)) => Err(format!("the mark at {} has a \"to\", but is no arrow", echo(&self.at))),
        }
    }
}
