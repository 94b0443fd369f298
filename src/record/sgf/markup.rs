//! Reads and writes the marks of an SGF node: `CR`, `SQ`, `TR`, `MA` and `AR`.

use super::coordinates::{SgfBoard, push_cell};
use crate::base::Point;
use crate::game::Game;
use crate::record::markup::{BoardMark, MAX_MARKS, Markup};
use crate::record::property_tree::Property;

pub fn is_mark(property: &Property<'_>) -> bool {
    matches!(&property.name, b"CR" | b"SQ" | b"TR" | b"MA" | b"AR")
}

/// Reads the marks of one game, up to [`MAX_MARKS`].
pub struct MarkReader {
    board: SgfBoard,
    room: usize,
    /// Whether a mark was malformed, off the board or past the limit.
    pub has_dropped: bool,
}

impl MarkReader {
    pub fn new(board: SgfBoard) -> MarkReader {
        MarkReader { board, room: MAX_MARKS, has_dropped: false }
    }

    /// The marks among the properties of one node.
    pub fn read(&mut self, node: &[Property<'_>]) -> Markup {
        let mut markup = Markup::new();
        for property in node.iter().filter(|property| is_mark(property) && !property.value.trim().is_empty()) {
            let marks = if self.room > 0 { self.parse(property) } else { None }.unwrap_or_default();
            let kept = marks.len().min(self.room);
            self.has_dropped |= marks.is_empty() || kept < marks.len();
            self.room -= kept;
            markup.extend(&marks[..kept]);
        }
        markup
    }

    fn parse(&self, property: &Property<'_>) -> Option<Vec<BoardMark>> {
        let value = property.value.trim();
        let shape: fn(Point) -> BoardMark = match &property.name {
            b"CR" => BoardMark::Circle,
            b"SQ" => BoardMark::Square,
            b"TR" => BoardMark::Triangle,
            b"MA" => BoardMark::Cross,
            _ => {
                let (from, to) = self.board.ends(value)?;
                return (from != to).then(|| vec![BoardMark::Arrow(from, to)]);
            }
        };
        Some(self.board.area(value)?.map(shape).collect())
    }
}

/// Writes each shape's property once, with all its values. `Markup` is sorted by shape.
pub fn push_marks(game: &Game, markup: &Markup, out: &mut String) {
    let mut previous = "";
    for &mark in markup {
        let (tag, at, to) = match mark {
            BoardMark::Circle(at) => ("CR", at, None),
            BoardMark::Square(at) => ("SQ", at, None),
            BoardMark::Triangle(at) => ("TR", at, None),
            BoardMark::Cross(at) => ("MA", at, None),
            BoardMark::Arrow(from, to) => ("AR", from, Some(to)),
        };
        out.extend([if tag == previous { "" } else { tag }, "["]);
        push_cell(game, at, out);
        if let Some(to) = to {
            out.push(':');
            push_cell(game, to, out);
        }
        out.push(']');
        previous = tag;
    }
}
