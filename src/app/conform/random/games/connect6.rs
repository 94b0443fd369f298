//! Generates Connect6 games that aim at edge cases: sixes and overlines along the edges, lines that nearly win, and
//! full boards.

use fastrand::Rng;

use super::geometry::{DIRECTIONS, Geometry, empty_cells};
use crate::base::{Colour, Move, Outcome, Point};
use crate::game::Position;

/// The longest possible winning line: two runs of five, and the stone that joins them.
const LONGEST_LINE: usize = 11;

/// The stones that a generated game aims to place.
#[derive(Default)]
struct StonePlan {
    /// For each colour, the stones still to place; the last is played first.
    wanted: [Vec<Point>; 2],
    /// The winner and the winning stone, which is played after all of `wanted`.
    winning: Option<(Colour, Point)>,
    /// The cells of the planned lines. Filler stones, the random ones between planned stones, avoid these cells while
    /// they can.
    reserved: Vec<Point>,
    fills_board: bool,
}

/// A random line of `length` cells outside `taken`, which usually starts on an edge. Unless `geometry` is `Plane`, the
/// line wraps across an edge.
fn line(size: usize, length: usize, geometry: Geometry, taken: &[Point], random: &mut Rng) -> Option<Vec<Point>> {
    let last = size as u8 - 1;
    let direction = random.choice(DIRECTIONS)?;
    (0..50).find_map(|_| {
        let mut coordinate = || [0, last, random.u8(..=last), random.u8(..=last)][usize::from(random.u8(..4))];
        let from = Point::new(coordinate(), coordinate());
        let cells: Vec<Point> = std::iter::once(from).chain(geometry.ray(from, direction, size)).take(length).collect();
        let stays_on_board = Geometry::Plane.ray(from, direction, size).count() + 1 >= length;
        let is_as_meant = cells.len() == length && stays_on_board == matches!(geometry, Geometry::Plane);
        (is_as_meant && !cells.iter().any(|cell| taken.contains(cell))).then_some(cells)
    })
}

impl StonePlan {
    fn new(size: usize, is_short: bool, random: &mut Rng) -> StonePlan {
        let mut plan = StonePlan { fills_board: !is_short && random.usize(..size * size) < 12, ..StonePlan::default() };
        // Turns go B, WW, BB, …, so stone number n is Black's if n % 4 is 0 or 1.
        let last_mover = if size * size % 4 < 2 { Colour::Black } else { Colour::White };
        let winner = if plan.fills_board { last_mover } else { Colour::BOTH[usize::from(random.bool())] };
        if !plan.fills_board || random.bool() {
            plan.add_win(size, winner, random);
        }
        for _ in 0..random.u8(..if is_short { 2 } else { 4 }) {
            plan.add_near_miss(size, random);
        }
        plan
    }

    fn add_win(&mut self, size: usize, winner: Colour, random: &mut Rng) {
        let length = if random.u8(..5) < 3 { 6 } else { random.usize(6..=size.min(LONGEST_LINE)) };
        let Some(mut cells) = line(size, length, Geometry::Plane, &self.reserved, random) else { return };
        self.reserved.extend(&cells);
        // The winning stone is taken from where it leaves at most five stones on each side, so that there is no six
        // before it.
        self.winning = Some((winner, cells.remove(random.usize(length - 6..6))));
        random.shuffle(&mut cells);
        self.wanted[winner.index()].extend(cells);
    }

    /// Plans a line that a buggy engine might take for a win: five stones, six that wrap across an edge, or six with a
    /// gap or an opposing stone among them.
    fn add_near_miss(&mut self, size: usize, random: &mut Rng) {
        let shapes =
            [(5, Geometry::Plane), (6, Geometry::Torus), (6, Geometry::Spiral), (7.min(size), Geometry::Plane)];
        let (shape, owner) = (random.usize(..shapes.len()), usize::from(random.bool()));
        let Some(mut cells) = line(size, shapes[shape].0, shapes[shape].1, &self.reserved, random) else { return };
        self.reserved.extend(&cells);
        if shape == shapes.len() - 1 {
            let hole = cells.remove(random.usize(1..cells.len() - 1));
            self.wanted[1 - owner].extend(random.bool().then_some(hole));
        }
        random.shuffle(&mut cells);
        self.wanted[owner].extend(cells);
    }

    /// The next stone. With the probability `noise` it is a filler stone even if a planned one is waiting.
    fn next(&mut self, position: &Position, noise: f64, random: &mut Rng) -> Option<Point> {
        let mover = position.side();
        let does_not_win = |point: &Point| {
            position.after(&[Move::Place(*point)]).is_some_and(|next| next.outcome() != Some(Outcome::Win(mover)))
        };
        self.wanted[mover.index()].retain(does_not_win);
        let is_win_due = self.wanted.iter().all(Vec::is_empty) && !self.fills_board;
        let winning = self.winning.filter(|&(winner, point)| winner == mover && position.cell(point).is_none());
        if random.f64() >= noise
            && let Some(point) = self.wanted[mover.index()].pop().or(winning.filter(|_| is_win_due).map(|it| it.1))
        {
            return Some(point);
        }
        let mut cells = empty_cells(position);
        random.shuffle(&mut cells);
        // Colouring the cells as a chequerboard of 2×1 dominoes gives no three in a line. So a game that mostly follows
        // that colouring fills the board without a six.
        let is_in_pattern = |point: &Point| usize::from(point.column / 2 + point.row) % 2 == mover.index();
        cells.sort_by_key(|point| (self.reserved.contains(point), self.fills_board && !is_in_pattern(point)));
        let is_free = |point: &Point| self.winning.is_none_or(|it| it.1 != *point);
        // Once all planned stones are placed and no winning stone is left to play, stones are random until one makes
        // six by chance.
        let is_plan_over = is_win_due && self.winning.is_none_or(|it| position.cell(it.1).is_some());
        cells
            .iter()
            .copied()
            .find(|point| is_free(point) && (is_plan_over || does_not_win(point)))
            .or(cells.first().copied())
    }
}

/// Up to `max_moves` stones of a game.
pub fn moves(mut position: Position, max_moves: usize, random: &mut Rng) -> Vec<Move> {
    let is_short = max_moves < position.empties();
    let mut plan = StonePlan::new(position.size(), is_short, random);
    let noise = if is_short && random.bool() { 0.0 } else { 0.3 * random.f64() };
    let mut moves = Vec::new();
    while position.outcome().is_none() && moves.len() < max_moves {
        let Some(played) = plan.next(&position, noise, random).map(Move::Place) else { break };
        position.play(played).expect("the cell is empty");
        moves.push(played);
    }
    moves
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::GameKind;

    #[test]
    fn games_end_in_every_way() {
        let (start, mut random) = (Position::new(GameKind::Connect6, 8).unwrap(), Rng::with_seed(1));
        let mut endings = HashSet::new();
        for _ in 0..200 {
            let moves = moves(start, usize::MAX, &mut random);
            let Some(Position::Connect6(end)) = start.after(&moves) else { panic!("an illegal game") };
            endings.insert(match (end.winning_line(), end.empties()) {
                (None, _) => "draw".to_owned(),
                (_, 0) => "a six on the last cell".to_owned(),
                (Some(line), _) if line.len() > 6 => "overline".to_owned(),
                (Some(line), _) => {
                    let step = (line[1].column.cmp(&line[0].column), line[1].row.cmp(&line[0].row));
                    format!("{step:?} by stone {} of four", moves.len() % 4)
                }
            });
        }
        assert_eq!(endings.len(), 3 + 4 * 4, "{endings:?}");
    }
}
