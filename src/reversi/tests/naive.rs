//! The rules, cell by cell, with no thought for speed.

use crate::base::{Colour, Point};
use crate::reversi::Position;

/// A step across and a step down.
pub type Direction = (i8, i8);

pub const DIRECTIONS: [Direction; 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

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

    pub fn cell(&self, point: Point) -> Option<Colour> {
        self.cells[point.index(self.size)]
    }

    pub fn step(&self, from: Point, (across, down): Direction) -> Option<Point> {
        let to = Point::new(from.column.wrapping_add_signed(across), from.row.wrapping_add_signed(down));
        to.is_on_board(self.size).then_some(to)
    }

    /// Each direction in which a move on `point` flips, with the flipped discs, the nearest first.
    pub fn runs(&self, point: Point) -> impl Iterator<Item = (Direction, Vec<Point>)> {
        DIRECTIONS.into_iter().filter(move |_| self.cell(point).is_none()).filter_map(move |direction| {
            let (mut run, mut at) = (Vec::new(), self.step(point, direction)?);
            while self.cell(at)? != self.side {
                run.push(at);
                at = self.step(at, direction)?;
            }
            (!run.is_empty()).then_some((direction, run))
        })
    }

    pub fn flips(&self, point: Point) -> Vec<Point> {
        let mut flips: Vec<_> = self.runs(point).flat_map(|(_, run)| run).collect();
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
