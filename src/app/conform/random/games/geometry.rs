//! Lines of cells, by the rules and as common indexing bugs would extend them.

use crate::base::Point;
use crate::game::Position;

/// What happens to a line at the edge of the board.
#[derive(Clone, Copy)]
pub enum Geometry {
    /// The line ends, as the rules say.
    Plane,
    /// The line wraps round to the opposite edge, as with Python's negative indices.
    Torus,
    /// The line wraps into the adjacent row, as in a flat array without a check on the column.
    Spiral,
}

impl Geometry {
    /// The cells after `from` in one direction.
    pub fn ray(self, from: Point, (right, down): (i32, i32), size: usize) -> impl Iterator<Item = Point> {
        let side = size as i32;
        (1..side).map_while(move |steps| {
            let (column, row) = (i32::from(from.column) + right * steps, i32::from(from.row) + down * steps);
            let (column, row) = match self {
                Geometry::Plane => (column, row),
                Geometry::Torus => (column.rem_euclid(side), row.rem_euclid(side)),
                Geometry::Spiral => (column.rem_euclid(side), row + column.div_euclid(side)),
            };
            ((0..side).contains(&column) && (0..side).contains(&row)).then(|| Point::new(column as u8, row as u8))
        })
    }
}

pub const DIRECTIONS: [(i32, i32); 8] = [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)];

pub fn empty_cells(position: &Position) -> Vec<Point> {
    Point::all(position.size()).filter(|&point| position.cell(point).is_none()).collect()
}
