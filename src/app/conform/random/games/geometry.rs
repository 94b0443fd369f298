//! Lines of cells, right and wrong.

use crate::base::Point;

/// The ways in which a program's lines may leave the board.
#[derive(Clone, Copy)]
pub enum Geometry {
    /// They end, as they should.
    Plane,
    /// They come back at the far edge, as with negative indices.
    Torus,
    /// They come back in the next row, as in one flat array.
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
