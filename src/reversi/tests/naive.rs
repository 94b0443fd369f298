//! The rules, cell by cell, with no thought for speed.

use crate::base::{Colour, Point};
use crate::reversi::Position;

#[derive(Clone)]
pub struct Naive {
    pub size: usize,
    pub cells: Vec<Option<Colour>>,
    pub side: Colour,
}

impl Naive {
    pub fn of(position: &Position) -> Naive {
        Naive { size: position.size(), cells: super::cells_of(position), side: position.side() }
    }

    pub fn flips(&self, point: Point) -> Vec<Point> {
        let mut flips = Vec::new();
        if self.cells[point.index(self.size)].is_some() {
            return flips;
        }
        for (across, down) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
            let (mut run, mut at) = (Vec::new(), point);
            loop {
                at = Point::new(at.column.wrapping_add_signed(across), at.row.wrapping_add_signed(down));
                match at.is_on_board(self.size).then(|| self.cells[at.index(self.size)]).flatten() {
                    Some(colour) if colour == self.side => break flips.append(&mut run),
                    Some(_) => run.push(at),
                    None => break,
                }
            }
        }
        flips.sort();
        flips
    }

    pub fn moves(&self) -> Vec<Point> {
        Point::all(self.size).filter(|&point| !self.flips(point).is_empty()).collect()
    }

    pub fn after(&self, point: Option<Point>) -> Naive {
        let mut next = Naive { side: self.side.opponent(), ..self.clone() };
        for changed in point.into_iter().flat_map(|point| self.flips(point).into_iter().chain([point])) {
            next.cells[changed.index(self.size)] = Some(self.side);
        }
        next
    }

    /// The mover's score after perfect play, by plain minimax.
    pub fn solve(&self) -> i32 {
        if let Some(best) = self.moves().into_iter().map(|point| -self.after(Some(point)).solve()).max() {
            return best;
        }
        if !self.after(None).moves().is_empty() {
            return -self.after(None).solve();
        }
        let count = |cell| self.cells.iter().filter(|&&other| other == cell).count() as i32;
        let lead = count(Some(self.side)) - count(Some(self.side.opponent()));
        lead + lead.signum() * count(None)
    }
}
