//! Reversi games that reach what plain random ones seldom do, and moves that are nearly legal.

use std::cmp::Reverse;
use std::collections::HashSet;

use fastrand::Rng;

use super::geometry::{DIRECTIONS, Geometry};
use crate::base::{Colour, Move, Outcome, Point};
use crate::game::Position;

/// How many moves are weighed by what follows them.
const CANDIDATES: usize = 10;
/// A game takes far less time to write than to play on an engine.
const DRAFTS: usize = 6;

/// Something about a game that a wrong rule might turn on. Each is tried at the first chance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feature {
    Run { size: usize, direction: usize, length: usize },
    Directions { size: usize, count: usize },
    Pass { size: usize, side: Colour, is_repeated: bool },
    End { size: usize, outcome: Outcome, is_early: bool, is_wipe_out: bool },
}

#[derive(Clone, Copy)]
enum Style {
    Aimless,
    Edges,
    LongFlips,
    ManyDirections,
    /// Both sides work to leave this one without a move, for passes and early ends.
    Starve(Colour),
}

/// How many discs a move would flip in each direction, whether or not its cell is empty.
fn runs(position: &Position, from: Point, geometry: Geometry) -> [usize; 8] {
    let mover = position.side();
    DIRECTIONS.map(|direction| {
        let mut cells = geometry.ray(from, direction, position.size()).map(|point| position.cell(point)).enumerate();
        cells.find(|&(_, cell)| cell != Some(mover.opponent())).filter(|(_, end)| end.is_some()).map_or(0, |end| end.0)
    })
}

fn features(position: &Position, point: Point) -> impl Iterator<Item = Feature> + use<> {
    let (size, runs) = (position.size(), runs(position, point, Geometry::Plane));
    let each = runs.into_iter().enumerate().filter(|&(_, length)| length > 0);
    let directions = Feature::Directions { size, count: each.clone().count() };
    each.map(move |(direction, length)| Feature::Run { size, direction, length }).chain([directions])
}

fn cells(position: &Position) -> Vec<Point> {
    position.legal_moves().into_iter().filter_map(Move::point).collect()
}

impl Style {
    fn worth(self, position: &Position, point: Point) -> i64 {
        let Some(next) = position.after(&[Move::Place(point)]) else { return 0 };
        let best_reply = |measure: fn([usize; 8]) -> usize| {
            cells(&next).into_iter().map(|reply| measure(runs(&next, reply, Geometry::Plane))).max().unwrap_or(0) as i64
        };
        match self {
            Style::Aimless => 0,
            Style::Edges => {
                let from_edge = |line: u8| i64::from(line.min(position.size() as u8 - 1 - line));
                -from_edge(point.column).min(from_edge(point.row))
            }
            Style::LongFlips => best_reply(|runs| runs.into_iter().max().unwrap_or(0)),
            Style::ManyDirections => best_reply(|runs| runs.into_iter().filter(|&length| length > 0).count()),
            Style::Starve(victim) => {
                let replies = if next.side() == victim { cells(&next).len() } else { 0 };
                -((2 * replies + next.count(victim)) as i64)
            }
        }
    }
}

/// Of several games, the first with the most features that have not been tried.
pub fn whole_game(start: Position, tried: &mut HashSet<Feature>, random: &mut Rng) -> Vec<Move> {
    let draft = |_| {
        let mut tried = tried.clone();
        (moves(start, usize::MAX, &mut tried, random), tried)
    };
    let best;
    (best, *tried) = (0..DRAFTS).map(draft).min_by_key(|(_, tried)| Reverse(tried.len())).unwrap_or_default();
    best
}

/// Up to `most` moves of a game.
pub fn moves(mut position: Position, most: usize, tried: &mut HashSet<Feature>, random: &mut Rng) -> Vec<Move> {
    let starve = Style::Starve(Colour::BOTH[usize::from(random.bool())]);
    let styles =
        [Style::Aimless, Style::Edges, Style::LongFlips, Style::LongFlips, Style::ManyDirections, starve, starve];
    let (style, whim) = (random.choice(styles).unwrap_or(Style::Aimless), 0.25 * random.f64());
    let (size, mut moves) = (position.size(), Vec::new());
    while position.outcome().is_none() && moves.len() < most {
        let mut options = cells(&position);
        random.shuffle(&mut options);
        let style = if random.f64() < whim { Style::Aimless } else { style };
        let novel = options.iter().find(|&&point| features(&position, point).any(|feature| !tried.contains(&feature)));
        let chosen = novel.or_else(|| options.iter().take(CANDIDATES).max_by_key(|&&it| style.worth(&position, it)));
        tried.extend(chosen.into_iter().flat_map(|&point| features(&position, point)));
        let played = chosen.map_or(Move::Pass, |&point| Move::Place(point));
        let is_repeated = moves.iter().nth_back(1) == Some(&Move::Pass);
        tried.extend(chosen.is_none().then_some(Feature::Pass { size, side: position.side(), is_repeated }));
        position.play(played).expect("it is one of the legal moves");
        moves.push(played);
    }
    let (is_early, is_wipe_out) = (position.empties() > 0, Colour::BOTH.iter().any(|&side| position.count(side) == 0));
    tried.extend(position.outcome().map(|outcome| Feature::End { size, outcome, is_early, is_wipe_out }));
    moves
}

/// A cell that is no legal move, but would be under some wrong rule.
pub fn decoy(position: &Position, random: &mut Rng) -> Option<Point> {
    let (size, own, other) = (position.size(), Some(position.side()), Some(position.side().opponent()));
    let flips = |point, geometry| runs(position, point, geometry) != [0; 8];
    let any_line = |point, is_tempting: &dyn Fn(&[Option<Colour>]) -> bool| {
        DIRECTIONS.into_iter().any(|direction| {
            let mut line = Geometry::Plane.ray(point, direction, size).map(|it| position.cell(it)).peekable();
            line.peek().is_some_and(Option::is_some) && is_tempting(&line.collect::<Vec<_>>())
        })
    };
    let rule = random.u8(..8);
    let is_tempting = |point: Point| match (rule, position.cell(point)) {
        (0, cell) => cell.is_some() && flips(point, Geometry::Plane),
        (1, cell) => cell.is_some(),
        (_, Some(_)) => false,
        (2, _) => flips(point, Geometry::Torus),
        (3, _) => flips(point, Geometry::Spiral),
        // The edge closes the run, or a disc beyond a gap does, or the run is empty.
        (4, _) => any_line(point, &|line| line.iter().all(|&cell| cell == other)),
        (5, _) => any_line(point, &|line| line[0] == other && line.contains(&own)),
        (6, _) => any_line(point, &|line| line[0] == own),
        _ => any_line(point, &|line| line[0] == other),
    };
    let legal = cells(position);
    let mut illegal: Vec<Point> = Point::all(size).filter(|point| legal.binary_search(point).is_err()).collect();
    random.shuffle(&mut illegal);
    illegal.iter().copied().find(|&point| is_tempting(point)).or(illegal.first().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::GameKind;

    #[test]
    fn sixty_games_have_the_longest_flip_in_every_direction_and_every_kind_of_pass_and_end() {
        let (size, mut tried, mut random) = (8, HashSet::new(), Rng::with_seed(1));
        let start = Position::new(GameKind::Reversi, size).unwrap();
        for _ in 0..60 {
            assert!(start.after(&whole_game(start, &mut tried, &mut random)).unwrap().outcome().is_some());
        }
        assert!((0..8).all(|direction| tried.contains(&Feature::Run { size, direction, length: 6 })));
        assert!(tried.contains(&Feature::Directions { size, count: 7 }));
        assert!(tried.contains(&Feature::End { size, outcome: Outcome::Draw, is_early: false, is_wipe_out: false }));
        for side in Colour::BOTH {
            assert!(tried.contains(&Feature::Pass { size, side, is_repeated: true }));
            let outcome = Outcome::Win(side);
            assert!(tried.contains(&Feature::End { size, outcome, is_early: true, is_wipe_out: true }));
        }
    }
}
