//! Finds moves that lead to a given position, for engines that cannot be sent a position.

use std::collections::HashSet;

use crate::base::{Colour, GameKind, Move, Point};
use crate::game::{Game, Position};

/// The Reversi search gives up after visiting this many positions.
const MAX_POSITIONS: usize = 30_000;
/// The most discs in a Reversi target, so that a set of them fits a `u32`. Moves that lead to a fuller board would
/// seldom be found within `MAX_POSITIONS` anyway.
const MAX_DISCS: usize = 32;

/// A game from `start` that ends in `target`, if one is found.
pub fn find(start: &Game, target: &Position) -> Option<Game> {
    let moves = match target.kind() {
        GameKind::Connect6 => interleave(*start.position(), target)?,
        GameKind::Reversi => RouteSearch::new(target)?.search(*start.position())?.into_iter().rev().collect(),
    };
    let mut game = start.clone();
    game.play_all(&moves).ok()?;
    (game.position() == target).then_some(game)
}

/// Places the stones of a Connect6 `target` turn by turn. Stones are never moved or flipped, so any order will do.
fn interleave(mut position: Position, target: &Position) -> Option<Vec<Move>> {
    let stones = |colour| Point::all(target.size()).filter(move |&point| target.cell(point) == Some(colour));
    let mut stones = Colour::BOTH.map(stones);
    let mut moves = Vec::new();
    while position.empties() > target.empties() {
        let played = Move::Place(stones[position.side().index()].next()?);
        position.play(played).ok()?;
        moves.push(played);
    }
    Some(moves)
}

/// A depth-first search for moves that lead to a Reversi position. It plays only on `cells`, the cells that are
/// occupied in the target. Each `u32` is a set of these, in which bit `i` stands for `cells[i]`.
struct RouteSearch<'a> {
    target: &'a Position,
    cells: Vec<Point>,
    /// For each of `cells`, the cells where a move could flip its disc.
    flippers: Vec<u32>,
    /// The positions visited, as empty cells, discs of the wrong colour, and the side to move.
    seen: HashSet<(u32, u32, Colour)>,
}

impl<'a> RouteSearch<'a> {
    fn new(target: &'a Position) -> Option<RouteSearch<'a>> {
        let cells: Vec<Point> = Point::all(target.size()).filter(|&point| target.cell(point).is_some()).collect();
        if cells.len() > MAX_DISCS {
            return None;
        }
        let ray = |from: Point, (right, down): (i8, i8)| {
            let step = |at: &Point| Point::new(at.column.wrapping_add_signed(right), at.row.wrapping_add_signed(down));
            let beyond = std::iter::successors(Some(from), |at| Some(step(at))).skip(1);
            beyond.map_while(|at| cells.binary_search(&at).ok()).fold(0, |set, index| set | 1 << index)
        };
        let flippers = |&cell: &Point| {
            let lines = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(x, y)| (ray(cell, (x, y)), ray(cell, (-x, -y))));
            lines.iter().filter(|&&(one, other)| one != 0 && other != 0).fold(0, |set, (one, other)| set | one | other)
        };
        Some(RouteSearch { target, flippers: cells.iter().map(flippers).collect(), cells, seen: HashSet::new() })
    }

    fn cells_where(&self, test: impl Fn(Point) -> bool) -> u32 {
        self.cells.iter().enumerate().fold(0, |set, (index, &cell)| set | u32::from(test(cell)) << index)
    }

    /// The moves from `position` to the target, in reverse order.
    fn search(&mut self, position: Position) -> Option<Vec<Move>> {
        if position == *self.target {
            return Some(Vec::new());
        }
        let empty = self.cells_where(|cell| position.cell(cell).is_none());
        let wrong = self.cells_where(|cell| position.cell(cell) != self.target.cell(cell)) & !empty;
        // Prune if a disc of the wrong colour has no empty cell left from which it could be flipped.
        let is_stuck = self.flippers.iter().enumerate().any(|(index, by)| wrong >> index & 1 != 0 && by & empty == 0);
        if is_stuck || self.seen.len() == MAX_POSITIONS || !self.seen.insert((empty, wrong, position.side())) {
            return None;
        }
        let target = self.target;
        let is_wanted = |played: &Move| played.point().is_none_or(|point| target.cell(point).is_some());
        position.legal_moves().into_iter().filter(is_wanted).find_map(|played| {
            let mut moves = self.search(position.after(&[played])?)?;
            moves.push(played);
            Some(moves)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_positions_of_short_games_are_reached() {
        let mut random = fastrand::Rng::with_seed(1);
        for (kind, size, plies) in [(GameKind::Reversi, 8, 14), (GameKind::Reversi, 4, 9), (GameKind::Connect6, 19, 41)]
        {
            let start = Game::new(kind, size).unwrap();
            for _ in 0..50 {
                let mut game = start.clone();
                while let Some(played) = random.choice(game.legal_moves()).filter(|_| game.history().len() < plies) {
                    game.play(played).unwrap();
                }
                assert_eq!(find(&start, game.position()).as_ref().map(Game::position), Some(game.position()), "{game}");
            }
        }
    }

    #[test]
    fn an_impossible_position_is_not_reached() {
        for (kind, cells) in [(GameKind::Reversi, "XO".to_owned()), (GameKind::Connect6, "XXX".to_owned())] {
            let target = crate::notation::parse_board(kind, &format!("{cells:-<36}"), "X").unwrap();
            assert_eq!(find(&Game::new(kind, 6).unwrap(), &target), None);
        }
    }
}
